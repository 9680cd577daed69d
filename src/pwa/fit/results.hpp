#pragma once

#include <string>
#include <vector>

#include "pwa/fit/likelihood.hpp"
#include "pwa/fit/minimiser.hpp"

namespace ampforge::pwa {

struct Estimate {
  double value = 0;
  double error = 0;               ///< From the whole covariance.
  double error_fixed_shapes = 0;  ///< With the integrals held constant, as AmpTools gives it.
};

/// Of all amplitudes, or of those that share a last name.
struct Yield {
  std::string name;
  Estimate corrected, detected, fraction;
};

/// arg V of one amplitude less that of the first in its sum [rad].
struct Phase {
  std::string amplitude, reference;
  Estimate difference;
};

/// A minimum and what follows from it, in terms of all the configuration's variables.
class Results {
 public:
  Results(Likelihood& likelihood, Minimum minimum);

  [[nodiscard]] const Minimum& minimum() const { return minimum_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  [[nodiscard]] double covariance(std::size_t one, std::size_t other) const;
  [[nodiscard]] double error(std::size_t variable) const;
  /// The names of a `.fit` file, each with its variable: both parts of every amplitude's V, then the
  /// parameters.
  [[nodiscard]] std::vector<std::pair<std::string, std::size_t>> names() const;

  /// The first is named "total".
  [[nodiscard]] std::vector<Yield> yields() const;
  [[nodiscard]] std::vector<Phase> phases() const;

  /// The contents of AmpTools' files.
  [[nodiscard]] std::string fit_file() const;
  [[nodiscard]] std::string seed_file() const;
  [[nodiscard]] std::string integral_file(std::size_t reaction) const;

 private:
  /// A number and its derivatives by all variables; those through the integrals are kept apart.
  struct Linearised {
    double value = 0;
    std::vector<double> direct, through_integrals;
  };

  struct ReactionResults {
    double likelihood = 0;
    std::vector<std::size_t> shapes;
    /// At the minimum, then with each shape variable a step up and a step down.
    std::vector<Integrals> integrals;
  };

  [[nodiscard]] double step(std::size_t variable) const { return 1e-3 * error(variable); }
  [[nodiscard]] Linearised yield(const std::string& last_name, Integrals::Matrix Integrals::*matrix) const;
  [[nodiscard]] Estimate estimate(const Linearised& quantity) const;

  const Configuration* configuration_;
  Minimum minimum_;
  std::vector<double> values_;
  std::vector<std::size_t> positions_;  ///< Of each variable among the varying ones; SIZE_MAX for the others.
  std::vector<ReactionResults> reactions_;
};

}  // namespace ampforge::pwa
