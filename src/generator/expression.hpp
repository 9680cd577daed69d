#pragma once

#include <span>
#include <string>

#include "generator/final_state.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::generator {

/// A user's cut or scale, such as "pt(j[1]) > 50 and m(l) < 120", bound to one final state.
/// docs/expressions.md gives the language.
class Expression {
 public:
  enum class Kind : std::uint8_t { number, truth };

  /// Throws InputError, with the cause alone, if the text is no expression of this kind.
  Expression(std::string_view text, Kind kind, int maxjetflavor,
             const std::vector<FinalParticle>& particles = {},
             const std::vector<DecayedParticle>& decayed = {});

  /// The momenta are those of the final particles in the laboratory.
  [[nodiscard]] graph::Real number(std::span<const kinematics::FourVector> momenta) const;
  [[nodiscard]] graph::Mask truth(std::span<const kinematics::FourVector> momenta) const;

  /// Whether turning an event round, so that the beams change places, may change it.
  [[nodiscard]] bool is_oriented() const { return oriented_; }

  /// Equal expressions trace the same code, whatever the flavours.
  bool operator==(const Expression&) const = default;

 private:
  std::string text_;
  /// For each list of particles in the text: the final particles that make up each of its entries.
  std::vector<std::vector<unsigned>> lists_;
  bool oriented_ = false;
};

}  // namespace ampforge::generator
