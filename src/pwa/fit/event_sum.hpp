#pragma once

#include "device/communicator.hpp"
#include "graph/stages.hpp"
#include "pwa/event_kernel.hpp"
#include "pwa/fit/derivatives.hpp"

namespace ampforge::pwa {

/// The sum over a sample of each event's weight times a term, with exact derivatives. Whatever no varying
/// variable enters is computed once and kept where the kernels run. The result does not depend on the number
/// of threads.
class EventSum {
 public:
  EventSum(const Model& model, std::size_t particles, backend::Target target,
           std::span<const std::size_t> varying, const std::function<Real(const Point&)>& term,
           std::shared_ptr<device::Communicator> ranks = device::alone());

  /// All ranks add the same events, and each keeps its share.
  void add(const Events& events);
  void clear();
  /// Collective.
  [[nodiscard]] Derivatives at(std::span<const double> values, bool with_hessian);

 private:
  /// A kernel whose output i is summed into place `places[i]` of its result. The other places are exact
  /// zeros.
  struct Summand {
    std::shared_ptr<const backend::Program> program;
    std::vector<std::size_t> places;
  };

  void stage_pending();
  [[nodiscard]] Summand compile_summand(bool is_second_order) const;
  void accumulate(const Summand& summand, const backend::Batch& staged, std::span<const double> parameters,
                  Workspace& space, std::span<double> sums);

  std::shared_ptr<device::Communicator> ranks_;
  backend::Target target_;
  std::size_t count_;  ///< Of varying variables.
  graph::Stages stages_;
  std::shared_ptr<const backend::Program> first_stage_;
  /// The value and the gradient; and the Hessian times a direction that follows the values among the
  /// parameters.
  Summand slope_, curvature_;
  Workspaces workspaces_;
  Events pending_;
  std::vector<std::optional<backend::Batch>> staged_;
  /// On a GPU: adds runs of each output column, so that little is copied back.
  std::shared_ptr<const backend::Program> fold_;
  std::optional<backend::Batch> folded_;
};

}  // namespace ampforge::pwa
