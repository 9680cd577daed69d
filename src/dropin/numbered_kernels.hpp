#pragma once

#include <span>

#include "backend/program.hpp"
#include "dropin/numbering.hpp"

namespace ampforge::dropin {

/// A matrix element with the shares of a client's channels, which draws helicities, colours and channels in
/// the client's order. So equal random numbers give the same choices as the client's own code. It serves one
/// thread.
class NumberedKernels {
 public:
  /// Strides in doubles.
  struct Momenta {
    const double* first;
    std::size_t event, leg, component;
  };

  /// What one event needs besides its momenta.
  struct Request {
    double alpha_s = 0;
    double helicity_random = 0.5, flow_random = 0.5, channel_random = 0.5;
    int channel = -1;       ///< An index into Numbering::channels, or -1 to draw one.
    int flow_channel = -1;  ///< The one whose flows are allowed, if that is another.
  };

  struct Result {
    double value;  ///< The whole squared matrix element.
    double share;  ///< The channel's part in the sum of all channels' squared amplitudes.
    int helicity, flow, channel;
  };

  NumberedKernels(const interop::Evaluator& subprocess, const Description& description);

  /// The most events in one `run`.
  [[nodiscard]] std::size_t capacity() const { return points_.capacity(); }
  /// The helicity configurations that do not vanish identically.
  [[nodiscard]] int possible_helicities() const { return helicity_weights_.columns(); }

  [[nodiscard]] std::span<const Result> run(const Momenta& momenta, std::span<const Request> requests);
  /// After `run`: for each channel, its share in each event.
  [[nodiscard]] std::vector<std::span<const double>> all_shares();

 private:
  NumberedKernels(const interop::Evaluator& subprocess, const Numbering& numbering,
                  const amplitude::MatrixElementKernel& kernel);

  std::vector<int> places_;
  std::vector<double> parameters_;
  backend::Queue queue_;
  std::shared_ptr<const backend::Program> weights_program_, draw_program_;
  backend::Batch points_, values_, helicity_weights_, flow_weights_, diagram_weights_, shares_,
      allowed_flows_;
  std::vector<Result> results_;
};

}  // namespace ampforge::dropin
