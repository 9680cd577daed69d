#include "amplitude/colour_charges.hpp"

#include "amplitude/colour_overlaps.hpp"

namespace ampforge::amplitude {

double casimir(int representation) {
  switch (std::abs(representation)) {
    case 3: return 4.0 / 3;
    case 6: return 10.0 / 3;
    case 8: return 3;
    default: return 0;
  }
}

std::vector<std::vector<double>> charge_matrices(const ColourBasis& basis,
                                                 std::span<const std::array<int, 2>> pairs) {
  const std::size_t size = basis.vectors().size();
  std::map<Flow, std::vector<std::pair<std::size_t, double>>> users;
  for (std::size_t i = 0; i < size; ++i) {
    for (const auto& [flow, value] : basis.vectors()[i]) users[flow].emplace_back(i, value.real());
  }

  Overlaps overlaps(is_plain(basis));
  std::map<Flow, std::vector<double>> projections;
  const auto on_basis = [&](const Flow& image) -> const std::vector<double>& {
    const auto [known, is_new] = projections.try_emplace(image, size);
    if (!is_new) return known->second;
    overlaps.set_first(image);
    for (const auto& [flow, vectors] : users) {
      const double overlap = overlaps.with(flow);
      for (const auto& [vector, value] : vectors) known->second[vector] += overlap * value;
    }
    return known->second;
  };

  std::vector<std::vector<double>> matrices;
  for (const auto& [leg, other] : pairs) {
    std::vector<double>& matrix = matrices.emplace_back(size * size);
    for (const auto& [flow, vectors] : users) {
      for (const auto& [image, factor] : exchange_gluon(flow, leg, other)) {
        const std::vector<double>& row = on_basis(image);
        for (const auto& [vector, value] : vectors) {
          for (std::size_t i = 0; i < size; ++i) matrix[vector * size + i] += value * factor.real() * row[i];
        }
      }
    }
  }
  return matrices;
}

}  // namespace ampforge::amplitude
