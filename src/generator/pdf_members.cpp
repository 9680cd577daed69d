#include "generator/pdf_members.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "device/threads.hpp"

namespace ampforge::generator {

PdfMembers::PdfMembers(const PdfSet& first, std::span<const int> members, std::span<const int> pdgs)
    : pdgs_(pdgs.begin(), pdgs.end()),
      edges_(first, {}),
      x_axis_(first.x),
      q2_axis_(first.q2),
      x_knots_(first.x.size()),
      q2_knots_(first.q2.size()),
      cubic_(first.cubic),
      alpha_s_(members.size()),
      values_(pdgs.size() * q2_knots_ * x_knots_ * members.size()) {
  device::parallel_for(members.size(), [&](std::size_t i) {
    if (i == 0) return store(first, 0);
    const PdfSet set = read_pdf_set({first.folder, members[i]});
    if (set.x != first.x || set.q2 != first.q2) {
      throw InputError("members {} and {} of {} have different knots, which variation weights do not support",
                       first.member, set.member, set.name);
    }
    store(set, i);
  });
}

void PdfMembers::store(const PdfSet& set, std::size_t member) {
  alpha_s_[member] = set.alpha_s;
  for (std::size_t flavour = 0; flavour < pdgs_.size(); ++flavour) {
    const auto column =
        static_cast<std::size_t>(std::ranges::find(set.flavours, pdgs_[flavour]) - set.flavours.begin());
    for (std::size_t j = 0; column < set.flavours.size() && j < q2_knots_; ++j) {
      for (std::size_t i = 0; i < x_knots_; ++i) {
        values_[((flavour * q2_knots_ + j) * x_knots_ + i) * size() + member] =
            static_cast<float>(set.xf[j][i * set.flavours.size() + column]);
      }
    }
  }
}

void PdfMembers::interpolate(std::size_t flavour, double x, double q2, std::size_t first,
                             std::span<double> values) const {
  const PlainAxis::Stencil in_q2 = q2_axis_.stencil(q2, cubic_);
  const PlainAxis::Stencil in_x = x_axis_.stencil(x, cubic_ && !in_q2.alone);
  const std::size_t members = size();
  std::ranges::fill(values, 0);
  for (std::size_t j = 0; j < 4; ++j) {
    const float* const row = &values_[(flavour * q2_knots_ + in_q2.knots[j]) * x_knots_ * members + first];
    const auto term = [&](std::size_t i, std::size_t member) {
      return in_x.weights[i] * row[in_x.knots[i] * members + member];
    };
    for (std::size_t member = 0; member < values.size(); ++member)
      values[member] +=
          in_q2.weights[j] * (term(0, member) + term(1, member) + (term(2, member) + term(3, member)));
  }
}

void PdfMembers::xfx(int pdg, double x, double q2, std::span<double> values) const {
  const auto flavour = static_cast<std::size_t>(std::ranges::find(pdgs_, pdg) - pdgs_.begin());
  AMPFORGE_EXPECT(flavour < pdgs_.size() && values.size() == size());
  if (x_axis_.holds(x) && q2_axis_.holds(q2)) {
    interpolate(flavour, x, q2, 0, values);
    for (double& value : values) value = std::max(value, edges_.least());
    return;
  }
  for (std::size_t member = 0; member < values.size(); ++member) {
    const auto on_grid = [&](const graph::Real& at_x, const graph::Real& at_q2) {
      double value = 0;
      interpolate(flavour, at_x.literal(), at_q2.literal(), member, {&value, 1});
      return value;
    };
    values[member] = edges_.density(x, q2, on_grid).literal();
  }
}

double PlainAlphaS::operator()(double scale) const {
  const double q2 = scale * scale;
  if (q2 < knots_.q2[0]) return knots_.values[0] * std::pow(q2 / knots_.q2[0], knots_.exponent_below());
  const PlainAxis::Stencil stencil = axis_.stencil(q2, true);
  double value = 0;
  for (std::size_t k = 0; k < 4; ++k) value += stencil.weights[k] * knots_.values[stencil.knots[k]];
  return value;
}

}  // namespace ampforge::generator
