#pragma once

#include "process/recursion.hpp"

namespace ampforge::process {

/// A number for each particle whose sum over outgoing particles vanishes, modulo a prime, at every vertex.
/// It is a generic mix of all that the model conserves: charge, flavours, lepton number.
class ConservedNumber {
 public:
  explicit ConservedNumber(const model::Model& model);

  [[nodiscard]] std::int64_t of(std::span<const Leg> legs) const;

 private:
  std::vector<std::int64_t> numbers_;
};

/// The ways to give particles to the labels of a production or decay, in MadGraph's order. Each final state
/// comes once, and only if conservation laws allow it. Throws InputError if there are too many.
[[nodiscard]] std::vector<std::vector<Leg>> assignments(const model::Model& model,
                                                        const Definition& definition,
                                                        const ConservedNumber& conserved);

/// Throws InputError if a process has too many subprocesses.
void check_subprocess_count(std::size_t count);

/// The particles as if all were outgoing, sorted: equal for processes that are crossings of each other.
[[nodiscard]] std::vector<int> crossing_class(const model::Model& model, std::span<const Leg> legs);

}  // namespace ampforge::process
