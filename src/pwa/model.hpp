#pragma once

#include <span>
#include <vector>

#include "graph/kernel.hpp"
#include "pwa/amplitudes/factor.hpp"

namespace ampforge::pwa {

/// One event and the model's variables, each traced or a plain number.
struct Point {
  std::vector<FourVector> momenta;
  std::vector<Real> variables;
  std::optional<graph::Table> table;  ///< Holds Model::table() if the momenta are traced.
};

/// A configuration bound to its amplitudes' code. Tracing is for one thread at a time.
class Model {
 public:
  /// Throws InputError unless every factor accepts its arguments.
  Model(Configuration configuration, Classes classes);

  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return notes_.warnings.messages(); }
  /// The histograms that factors look values up in.
  [[nodiscard]] std::span<const double> table() const { return notes_.table; }
  /// The peaks of each amplitude in each ordering.
  [[nodiscard]] std::vector<std::vector<Resonance>> resonances(const Reaction& reaction) const;

  /// Momenta from batch 0, as E, px, py and pz of each particle, and the table at binding 0. Variable
  /// `varying[i]` is launch parameter i, and the others are their starting values.
  [[nodiscard]] Point traced_point(graph::Trace& trace, std::size_t particles,
                                   std::span<const std::size_t> varying = {}) const;

  /// Symmetrised, without V and scale.
  [[nodiscard]] std::vector<Complex> amplitudes(const Reaction& reaction, const Point& point) const;
  [[nodiscard]] Real intensity(const Reaction& reaction, const Point& point) const;
  /// What Gaussian parameters and neg2LnLikContrib lines add to -2 ln L.
  [[nodiscard]] Real penalty(std::span<const Real> variables) const;

  /// Throws the InputError for an event on which a kernel gave no finite result.
  [[noreturn]] void explain_failure(const Reaction& reaction, const Point& point,
                                    const std::string& event) const;

 private:
  [[nodiscard]] Complex factor(const Reaction& reaction, const Line& line, const Point& point,
                               const Ordering& ordering, std::vector<Resonance>* resonances = nullptr) const;

  Configuration configuration_;
  Classes classes_;
  mutable FactorNotes notes_;
};

/// The scale times V.
[[nodiscard]] Complex production_coefficient(const Amplitude& amplitude, std::span<const Real> variables);

}  // namespace ampforge::pwa
