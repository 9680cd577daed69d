#include "pme/split.hpp"

#include "core/error.hpp"
#include "pme/approximation.hpp"

namespace ampforge::pme {
namespace {

double checked_beta(double beta) {
  constexpr double min_beta = 1e-6;
  constexpr double max_beta = 1e4;
  if (!(beta >= min_beta && beta <= max_beta)) {
    throw InputError("beta is {}, but must be {:g} to {:g} per nm", beta, min_beta, max_beta);
  }
  return beta;
}

}  // namespace

Split::Split(const Parameters& parameters)
    : beta_(checked_beta(parameters.beta)), cutoff_(parameters.cutoff) {
  if (parameters.split == SplitShape::gaussian) return;
  const double bandwidth = split_bandwidth(beta_, cutoff_);
  if (!(cutoff_ > 0 && bandwidth >= Prolate::min_bandwidth && bandwidth <= Prolate::max_bandwidth)) {
    throw InputError("beta times the cutoff is {:g}, but the prolate split needs {:.2f} to {:.2f}",
                     beta_ * cutoff_, std::sqrt(Prolate::min_bandwidth / 2),
                     std::sqrt(Prolate::max_bandwidth / 2));
  }
  prolate_.emplace(bandwidth);
}

double Split::long_range(double r) const {
  if (prolate_) return r < cutoff_ ? 2 * prolate_->mean_up_to(r / cutoff_) / cutoff_ : 1 / r;
  return r == 0 ? 2 * beta_ / std::sqrt(pi) : std::erf(beta_ * r) / r;
}

double Split::range() const { return prolate_ ? cutoff_ : 6 / beta_; }

double Split::short_range_integral() const {
  return prolate_ ? 2 * pi * cutoff_ * cutoff_ * prolate_->second_moment() : pi / (beta_ * beta_);
}

Interaction Split::interaction() const {
  if (!prolate_) return {Interaction::Kind::gaussian_coulomb, pi * pi / (beta_ * beta_)};
  const double scale = 2 * pi * cutoff_ / split_bandwidth(beta_, cutoff_);
  const Prolate& prolate = *prolate_;
  const double centre = prolate(0);
  return {Interaction::Kind::prolate_coulomb, scale * scale,
          fit_series([&](double x) { return prolate(std::sqrt(x)) / centre; })};
}

Interaction dispersion_interaction(double beta) {
  return {Interaction::Kind::dispersion, pi * pi / (checked_beta(beta) * beta)};
}

}  // namespace ampforge::pme
