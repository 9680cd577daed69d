#pragma once

#include "generator/team.hpp"
#include "generator/weighing.hpp"

namespace ampforge::generator {

/// What one pass of adaptation saw of one integrand: sums over all trials, and a row for each of a sample.
struct Survey {
  /// The sampler's cells follow, and then the point and the features if they were asked for.
  enum Column : std::uint8_t { weight, copies, factor, singular_pole, cells };

  struct Request {
    Integrand::Trials trials;
    /// A smaller weight is kept only with the chance of their ratio, and then stands for more `copies`.
    double floor = 0;
    bool with_point = false;
    bool with_features = false;
  };

  double trials = 0;
  WeightSums sums;
  std::size_t point_column = 0, feature_column = 0, width = 0;
  std::vector<Numbers> lots;  ///< Whole rows.

  template <class Use>
  void for_each_row(const Use& use) const {
    for (const Numbers& lot : lots) {
      for (std::size_t start = 0; start < lot.size(); start += width)
        use(std::span(lot).subspan(start, width));
    }
  }
  [[nodiscard]] double mean_size() const { return sums.sizes / trials; }
};

/// Collective. Runs one pass, with a request for each integrand.
[[nodiscard]] std::vector<Survey> survey(Integrands& integrands, Team& team,
                                         std::span<const Survey::Request> requests);

}  // namespace ampforge::generator
