#pragma once

#include <list>

#include "pwa/fit/event_sum.hpp"
#include "pwa/fit/integrals.hpp"

namespace ampforge::pwa {

/// One reaction's part of the extended -2 ln L, as AmpTools defines it.
class ReactionLikelihood {
 public:
  ReactionLikelihood(const Model& model, const Reaction& reaction, backend::Target target,
                     std::span<const std::size_t> varying, Warnings& warnings,
                     const std::shared_ptr<device::Communicator>& ranks);

  [[nodiscard]] Derivatives at(std::span<const double> values, bool with_hessian);
  /// Replaces the data and the background by samples drawn from them with replacement; a seed of 0 restores
  /// them.
  void resample(std::uint32_t seed);
  /// Throws InputError for an event of the data at which the starting intensity is not positive.
  void check_start() const;

  [[nodiscard]] const Reaction& reaction() const { return reaction_; }
  [[nodiscard]] Integrator& integrator() { return integrator_; }
  [[nodiscard]] const Events& data() const { return data_; }
  [[nodiscard]] const std::optional<Events>& background() const { return background_; }
  /// The data's weight less the background's.
  [[nodiscard]] double signal() const { return signal_; }

 private:
  const Model& model_;
  const Reaction& reaction_;
  Events data_;
  std::optional<Events> background_;
  Integrator integrator_;
  /// Of w ln I, with the background's weights negated.
  EventSum logarithms_;
  /// Gives the expected count of events.
  std::optional<EventSum> expectation_;
  double background_weight_ = 0;
  double signal_ = 0;
  double offset_ = 0;  ///< What AmpTools' division of I by the size of its sample adds to the logarithms.
};

/// -2 ln L of all reactions, with the penalties, as a function of the varying variables.
class Likelihood {
 public:
  /// Reads the samples. The variables that are not fixed vary, and `also_varying` too.
  /// The ranks share the events, must make the same calls, and get the same bits.
  Likelihood(const Model& model, backend::Target target, std::optional<std::size_t> also_varying = {},
             const std::shared_ptr<device::Communicator>& ranks = device::alone());

  [[nodiscard]] Derivatives at(std::span<const double> values, bool with_hessian = false);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<std::size_t>& varying() const { return varying_; }
  [[nodiscard]] std::list<ReactionLikelihood>& reactions() { return reactions_; }
  [[nodiscard]] Warnings& warnings() { return warnings_; }
  /// Between the values of the varying variables and those of all.
  [[nodiscard]] std::vector<double> varying_values(std::span<const double> all) const;
  [[nodiscard]] std::vector<double> all_values(std::span<const double> values) const;

  /// Called before each evaluation. It may throw to stop a fit.
  std::function<void()> poll = [] {};

 private:
  const Model& model_;
  std::vector<std::size_t> varying_;
  Warnings warnings_;
  std::list<ReactionLikelihood> reactions_;
  EventSum penalty_;
};

}  // namespace ampforge::pwa
