#pragma once

#include <map>

#include "amplitude/helicity_blocks.hpp"
#include "amplitude/options.hpp"
#include "amplitude/plan.hpp"
#include "amplitude/task_values.hpp"

namespace ampforge::amplitude {

/// What currents are made from: momenta, external states, propagators and couplings. Each is added to the
/// schedule once.
class KinematicTasks {
 public:
  KinematicTasks(const model::Model& model, const process::Recursion& recursion, const Plan& plan,
                 const Options& options, const HelicityBlocks& helicities, graph::Schedule& schedule);

  [[nodiscard]] graph::Type type() const { return options_.current_type(); }

  /// The sum of the legs' outgoing momenta. This and the next three have the currents' type.
  Bundle momentum(Subset subset);
  /// All states of a blocked leg, or the one in `block` of another.
  Bundle external(int leg, int block) const;
  /// One over the denominator, then the `mass_term` of `apply_numerator`.
  Bundle propagator(const PlannedCurrent& current);
  /// Of VertexRules::couplings.
  Bundle coupling(int index);
  /// What the sum of squared amplitudes lacks: the states' norms, the power of g_s, and the averages.
  Bundle weight();

  /// By how much cancellations may magnify the currents' rounding errors.
  Bundle condition();

  /// The values of the kernel's parameters, in the model given.
  [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }

 private:
  /// Only which of the values are zero enters the kernel.
  Bundle parameter(const std::vector<int>& name, const std::vector<double>& values);
  Bundle precise_momentum(Subset subset);
  Bundle precise_coupling(int index);
  Bundle narrowed(Bundle bundle);
  Bundle strong_coupling();
  void add_leg(int leg);

  const model::Model& model_;
  const process::Recursion& recursion_;
  const Plan& plan_;
  const Options& options_;
  const HelicityBlocks& helicities_;
  graph::Schedule& schedule_;
  std::vector<double> parameters_;
  std::map<std::vector<int>, Bundle> known_;
  std::vector<std::vector<Bundle>> states_;
  std::vector<Bundle> weights_;
};

}  // namespace ampforge::amplitude
