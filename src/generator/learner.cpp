#include "generator/learner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ampforge::generator {
namespace {

/// No example counts for more than `most_importance` average ones.
void cap_importance(std::span<float> importance, float most_importance) {
  const double sum = std::accumulate(importance.begin(), importance.end(), 0.0);
  const auto mean = static_cast<float>(sum / static_cast<double>(importance.size()));
  for (float& value : importance) value = std::min(value / mean, most_importance);
}

/// Of rows of `width` values, keeps a few times the `fresh` newest, so that memory stays bounded.
template <class Value>
void forget_oldest(std::vector<Value>& rows, std::size_t width, std::size_t fresh) {
  const std::size_t kept = width * (4 * fresh + 20'000);
  if (rows.size() > kept) rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(kept));
}

/// The ratio above which the sieve would make only a small part of the overweight allowance.
double worst_of(std::span<const float> ratios, std::span<const float> importance) {
  const double allowed = 4e-4 * std::accumulate(importance.begin(), importance.end(), 0.0);
  std::vector<std::pair<float, float>> high;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    if (ratios[i] > 1.1F) high.emplace_back(ratios[i], importance[i]);
  }
  std::ranges::sort(high, std::greater{});
  double above = 0;
  double above_over_ratio = 0;
  for (const auto& [ratio, weight] : high) {
    if (above - ratio * above_over_ratio > allowed) return (above - allowed) / above_over_ratio;
    above += weight;
    above_over_ratio += weight / ratio;
  }
  return above > allowed ? std::max(1.1, (above - allowed) / above_over_ratio) : 1.1;
}

}  // namespace

void Learner::absorb(const Survey& survey) {
  if (survey.sums.sizes <= 0) return;
  if (survey.width > survey.feature_column) absorb_features(survey);
  if (survey.feature_column > survey.point_column) absorb_points(survey);
}

void Learner::absorb_features(const Survey& survey) {
  const std::size_t known = guide_examples_.size();
  std::vector<float> importance;
  survey.for_each_row([&](std::span<const double> row) {
    guide_examples_.insert(guide_examples_.end(),
                           row.begin() + static_cast<std::ptrdiff_t>(survey.feature_column), row.end());
    guide_examples_.push_back(
        static_cast<float>(std::log(std::abs(row[Survey::weight] / row[Survey::factor]))));
    importance.push_back(
        static_cast<float>(std::abs(row[Survey::weight]) * row[Survey::copies] / survey.sums.sizes));
  });
  if (const Guide& guide = integrand_->sampling().guide; guide.exists() && importance.size() >= 100) {
    cap_importance(importance, 30);
    worst_ratio_ = worst_of(guide.ratios(std::span(guide_examples_).subspan(known)), importance);
  }
  forget_oldest(guide_examples_, integrand_->feature_count() + 1, importance.size());
}

void Learner::absorb_points(const Survey& survey) {
  const std::size_t known = importance_.size();
  const std::size_t dimensions = (survey.feature_column - survey.point_column) / 2;
  survey.for_each_row([&](std::span<const double> row) {
    flow_examples_.add(static_cast<int>(row[Survey::cells]), row.subspan(survey.point_column, dimensions),
                       row.subspan(survey.point_column + dimensions, dimensions));
    importance_.push_back(static_cast<float>(
        std::pow(std::abs(row[Survey::weight]) / survey.mean_size(), sampling::Flow::moment) *
        row[Survey::copies]));
  });
  const std::size_t fresh = importance_.size() - known;
  cap_importance(std::span(importance_).subspan(known), 20);
  forget_oldest(importance_, 1, fresh);
  forget_oldest(flow_examples_.channels, 1, fresh);
  forget_oldest(flow_examples_.points, dimensions, fresh);
  forget_oldest(flow_examples_.densities, dimensions, fresh);
  forget_oldest(flow_examples_.logits, dimensions, fresh);
}

Sieve Learner::best_sieve(const Survey& survey, double common_weight) const {
  std::vector<Sieve> sieves{{}, {std::min(1.0, (survey.sums.passed + 1) / survey.trials)}};
  if (integrand_->sampling().guide.exists()) {
    const auto sieve_at = [&](double threshold) {
      Sieve sieve{1 / survey.trials, threshold};
      survey.for_each_row([&](std::span<const double> row) {
        sieve.survival +=
            row[Survey::copies] * std::min(1.0, std::abs(row[Survey::weight]) / threshold) / survey.trials;
      });
      return sieve;
    };
    // Fewer survivors than this would save little. They would leave adaptation too few examples, and cap the
    // efficiency at what one noisy pass has forecast.
    const Costs& costs = integrand_->costs();
    const double least_cost = 1.35 * costs.with({0, 1});
    Sieve guided = sieve_at(common_weight / worst_ratio_);
    for (int step = 0; step < 20 && costs.with(guided) < least_cost; ++step)
      guided = sieve_at(0.75 * guided.threshold);
    if (guided.is_used()) sieves.push_back(guided);
  }
  return std::ranges::min(sieves, {}, [&](const Sieve& sieve) { return integrand_->costs().with(sieve); });
}

int Learner::most_guide_steps() const {
  constexpr int epochs = 40;
  return epochs * static_cast<int>(guide_examples_.size() / (integrand_->feature_count() + 1) /
                                   sampling::Trainer::batch);
}

int Learner::most_flow_steps() const {
  constexpr int epochs = 6;
  return epochs * static_cast<int>(importance_.size() / sampling::Trainer::batch);
}

void Learner::prepare_guide(std::uint64_t seed) {
  Guide& guide = integrand_->sampling().guide;
  if (!guide.exists())
    guide = {integrand_->feature_count(), guide_examples_, integrand_->costs().matrix_element, seed};
}

Numbers Learner::trained_guide(int steps, std::uint64_t seed) const {
  Guide guide = integrand_->sampling().guide;
  guide.train(guide_examples_, steps, 0.02F, seed);
  return {guide.network.weights.begin(), guide.network.weights.end()};
}

Numbers Learner::trained_flow(int dimension, int steps, std::uint64_t seed) const {
  const auto [network, traits] = integrand_->sampling().flow.trained(
      dimension, flow_examples_,
      sampling::resample(importance_, std::size_t{sampling::Trainer::batch} * steps, seed), 0.012F);
  Numbers weights(network.weights.begin(), network.weights.end());
  weights.insert(weights.end(), traits.begin(), traits.end());
  return weights;
}

void Learner::take_guide(const Numbers& weights) {
  integrand_->sampling().guide.network.weights.assign(weights.begin(), weights.end());
}

void Learner::take_flow(int dimension, const Numbers& weights) {
  auto& [network, traits] = integrand_->sampling().flow.coordinates[dimension];
  const auto middle = weights.begin() + std::ssize(network.weights);
  network.weights.assign(weights.begin(), middle);
  traits.assign(middle, weights.end());
}

}  // namespace ampforge::generator
