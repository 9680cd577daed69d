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

  /// The sum of the legs' outgoing momenta. This and the next four have the currents' type.
  Bundle momentum(Subset subset);
  Bundle mass(int leg);
  /// All states of a blocked leg, or the one in `block` of another.
  Bundle external(int leg, int block) const;
  /// One over the denominator, then the `mass_term` of `apply_numerator`; or the `propagator_matrix`.
  Bundle propagator(const PlannedCurrent& current);
  /// Of VertexRules::couplings, at a vertex with these legs behind each of its own; none for the open one.
  Bundle coupling(int index, std::span<const Subset> branches);
  /// 0 if the resonance is within Options::bw_cutoff widths of its mass, else 1.
  Bundle off_shell(const process::Resonance& resonance);
  /// What the sum of squared amplitudes lacks: the states' norms, the power of g_s, and the averages.
  Bundle weight();

  /// The values of the kernel's parameters, in the model given.
  [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }

 private:
  /// Only which of the values are zero enters the kernel.
  Bundle parameter(const std::vector<int>& name, const std::vector<double>& values);
  /// The absolute value of a mass or width.
  Bundle size_of(int name);
  Bundle precise_momentum(Subset subset);
  Bundle precise_coupling(int index, std::span<const Subset> branches);
  /// Of Model::formulae. The momentum of an empty subset balances the others.
  Bundle formula(int index, std::span<const Subset> subsets, int width = model::no_parameter);
  [[nodiscard]] int width_of(const PlannedCurrent& current) const;
  /// M^2 and M Gamma, then the `mass_term`.
  Bundle pole(const PlannedCurrent& current);
  Bundle special_propagator(const PlannedCurrent& current);
  Bundle input(TaskKind kind, int column, double factor);
  Bundle narrowed(Bundle bundle);
  Bundle strong_coupling();
  void add_leg(int leg);

  const model::Model& model_;
  const process::Recursion& recursion_;
  const Plan& plan_;
  const Options& options_;
  const HelicityBlocks& helicities_;
  graph::Schedule& schedule_;
  Columns columns_;
  std::vector<double> parameters_;
  std::map<std::vector<int>, Bundle> known_;
  std::vector<std::vector<Bundle>> states_;
  std::vector<Bundle> weights_;
};

}  // namespace ampforge::amplitude
