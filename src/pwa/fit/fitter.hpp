#pragma once

#include "pwa/fit/results.hpp"

namespace ampforge::pwa {

/// The values that `parScan PARAMETER LOW HIGH STEP` gives to a variable.
struct Scan {
  std::size_t variable = 0;
  std::vector<double> values;

  Scan(const Configuration& configuration, const std::string& parameter);
};

/// Minimises a likelihood. Points hold the values of all the configuration's variables.
class Fitter {
 public:
  Fitter(Likelihood& likelihood, int most_calls) : likelihood_(likelihood), most_calls_(most_calls) {}

  /// Throws InputError if the configuration's starting values give no finite likelihood.
  [[nodiscard]] Minimum at_start() const;
  [[nodiscard]] Minimum fit(const std::vector<double>& start, std::optional<std::size_t> held = {}) const;
  /// Each free V gets a uniform phase and a uniform share, up to a half, of the signal; each `parRange` is
  /// uniform.
  [[nodiscard]] std::vector<double> random_start(std::uint64_t seed, std::uint64_t index) const;
  /// A fit to resampled data and background. The likelihood has its own samples again afterwards.
  [[nodiscard]] Results bootstrap(const std::vector<double>& start, std::uint64_t seed,
                                  std::uint64_t index) const;
  /// The lower and upper MINOS errors of each varying variable.
  [[nodiscard]] std::vector<std::array<double, 2>> profile_errors(const Minimum& minimum) const;

  /// Why a minimum falls short of this error-matrix status; empty if it does not.
  [[nodiscard]] std::string fault(const Minimum& minimum, int least_status) const;

 private:
  [[nodiscard]] Problem problem(const std::vector<double>& start) const;

  Likelihood& likelihood_;
  int most_calls_;
};

}  // namespace ampforge::pwa
