#pragma once

#include <complex>

#include "pwa/event_kernel.hpp"

namespace ampforge::pwa {

/// The sums of w A_a conj(A_b) over a reaction's Monte Carlo, over the count of generated events. Each matrix
/// is stored by rows, and is zero between coherent sums.
struct Integrals {
  using Matrix = std::vector<std::complex<double>>;

  double generated_events = 0;
  double accepted_weight = 0;
  Matrix generated, accepted;
};

/// The variables among `varying` that factors of the reaction depend on.
[[nodiscard]] std::vector<std::size_t> shape_variables(const Configuration& configuration,
                                                       const Reaction& reaction,
                                                       std::span<const std::size_t> varying);

/// Gives a reaction's integrals by streaming its samples, or from its `normintfile ... input`.
class Integrator {
 public:
  Integrator(const Model& model, const Reaction& reaction, std::vector<std::size_t> shapes);

  [[nodiscard]] const std::vector<std::size_t>& shapes() const { return shapes_; }
  /// The integrals at the starting values.
  [[nodiscard]] const Integrals& initial() const { return initial_; }
  /// For each set of values of all variables, in one pass over the files.
  [[nodiscard]] std::vector<Integrals> at(std::span<const std::vector<double>> points);

 private:
  [[nodiscard]] std::vector<Integrals> integrate(std::span<const std::vector<double>> points);

  const Reaction& reaction_;
  std::vector<std::size_t> shapes_;
  std::optional<EventKernel> amplitudes_;
  Integrals initial_;
};

/// The reader line of data, bkgnd, genmc or accmc. Throws InputError if the reaction has none.
[[nodiscard]] const Line& sample_of(const Reaction& reaction, const std::string& keyword);

/// The content of a `.ni` file.
[[nodiscard]] std::string format_integrals(const Reaction& reaction, const Integrals& integrals);

}  // namespace ampforge::pwa
