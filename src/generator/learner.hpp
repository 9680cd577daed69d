#pragma once

#include "generator/survey.hpp"

namespace ampforge::generator {

/// The examples that one integrand's guide and flow learn from, and how good the guide has proved.
class Learner {
 public:
  explicit Learner(Integrand& integrand) : integrand_(&integrand) {}

  /// Keeps a pass's rows, after testing the guide on them.
  void absorb(const Survey& survey);
  /// The cheapest sieve, if trials like the survey's are to be unweighted at `common_weight`.
  [[nodiscard]] Sieve best_sieve(const Survey& survey, double common_weight) const;

  /// The most steps of training that the examples bear.
  [[nodiscard]] int most_guide_steps() const;
  [[nodiscard]] int most_flow_steps() const;

  /// Makes the guide if there is none.
  void prepare_guide(std::uint64_t seed);
  /// These return the new weights, for `take_guide` and `take_flow`, so that any rank may do the work.
  [[nodiscard]] Numbers trained_guide(int steps, std::uint64_t seed) const;
  [[nodiscard]] Numbers trained_flow(int dimension, int steps, std::uint64_t seed) const;
  void take_guide(const Numbers& weights);
  void take_flow(int dimension, const Numbers& weights);

 private:
  void absorb_features(const Survey& survey);
  void absorb_points(const Survey& survey);

  Integrand* integrand_;
  std::vector<float> guide_examples_;
  sampling::Flow::Examples flow_examples_;
  std::vector<float> importance_;  ///< Of each of those.
  /// The exact weight over the guess is hardly ever above this.
  double worst_ratio_ = 4;
};

}  // namespace ampforge::generator
