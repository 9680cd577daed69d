#include "amplitude/colour_matrix.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "amplitude/colour_overlaps.hpp"
#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

using SignedIndex = ColourMatrix::SignedIndex;
using Symmetry = std::vector<SignedIndex>;
constexpr int legs = process::max_legs;

/// How a renaming of the legs, with or without reversal, acts on the basis, if it only permutes it up to
/// signs.
std::optional<Symmetry> action(const ColourBasis& basis, const std::vector<int>& names, bool reverse) {
  Symmetry symmetry;
  for (const ColourTensor& vector : basis.vectors()) {
    ColourTensor image;
    for (const auto& [flow, value] : vector) image[(reverse ? flow.reversed() : flow).renamed(names)] = value;
    const std::map<int, Number> coordinates = basis.coordinates(image);
    if (coordinates.size() != 1) return std::nullopt;
    const auto [index, sign] = *coordinates.begin();
    for (auto& entry : image) entry.second *= sign;
    if ((sign != 1.0 && sign != -1.0) || image != basis.vectors()[index]) return std::nullopt;
    symmetry.push_back({index, sign == 1.0 ? 1 : -1});
  }
  return symmetry;
}

SignedIndex apply(const Symmetry& symmetry, const SignedIndex& element) {
  return {symmetry[element.index].index, symmetry[element.index].sign * element.sign};
}

bool commute(const Symmetry& a, const Symmetry& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const SignedIndex ab = apply(a, b[i]);
    const SignedIndex ba = apply(b, a[i]);
    if (ab.index != ba.index || ab.sign != ba.sign) return false;
  }
  return true;
}

std::vector<Symmetry> commuting_symmetries(const ColourBasis& basis) {
  if (!is_plain(basis)) return {};
  const Flow& sample = basis.vectors().front().begin()->first;
  std::vector<int> gluons;
  std::vector<int> identity(legs);
  std::iota(identity.begin(), identity.end(), 0);
  std::vector<int> conjugation = identity;
  for (int leg = 0; leg < legs; ++leg) {
    if (sample.representation(leg) == 8) gluons.push_back(leg);
    if (!sample.starts_string(leg)) continue;
    int partner = leg;
    while (sample.next[partner] >= 0) partner = sample.next[partner];
    std::swap(conjugation[leg], conjugation[partner]);
  }

  std::vector<Symmetry> found;
  const auto consider = [&](const std::vector<int>& names, bool reverse) {
    // Halving blocks smaller than this saves less than the sums and differences cost.
    constexpr std::size_t smallest_split = 5;
    if (basis.vectors().size() >> found.size() < smallest_split) return false;
    const auto symmetry = action(basis, names, reverse);
    const auto commutes = [&](const Symmetry& other) { return commute(*symmetry, other); };
    if (!symmetry || !std::ranges::all_of(found, commutes)) return false;
    found.push_back(*symmetry);
    return true;
  };
  // A basis of gluons alone singles out the first two, which reversal exchanges.
  if (!consider(conjugation, true) && gluons.size() > 2) {
    std::swap(conjugation[gluons[0]], conjugation[gluons[1]]);
    consider(conjugation, true);
  }
  for (; gluons.size() >= 2; gluons.resize(gluons.size() - 2)) {
    std::vector<int> swap = identity;
    std::swap(swap[gluons.back()], swap[gluons[gluons.size() - 2]]);
    consider(swap, false);
  }
  return found;
}

/// The rows of the colour matrix for the first element of each orbit.
std::vector<std::vector<double>> leading_rows(const ColourBasis& basis,
                                              const std::vector<std::vector<SignedIndex>>& orbits) {
  std::map<Flow, std::vector<std::pair<std::size_t, double>>> users;
  for (std::size_t i = 0; i < basis.vectors().size(); ++i) {
    for (const auto& [flow, value] : basis.vectors()[i]) {
      AMPFORGE_EXPECT(value.imag() == 0);
      users[flow].emplace_back(i, value.real());
    }
  }
  Overlaps overlaps(is_plain(basis));
  std::vector<std::vector<double>> rows;
  for (const std::vector<SignedIndex>& orbit : orbits) {
    std::vector<double>& row = rows.emplace_back(basis.vectors().size());
    for (const auto& [first, first_value] : basis.vectors()[orbit.front().index]) {
      overlaps.set_first(first);
      for (const auto& [second, columns] : users) {
        const double overlap = first_value.real() * overlaps.with(second);
        for (const auto& [column, value] : columns) row[column] += overlap * value;
      }
    }
  }
  return rows;
}

/// Pivots, and drops the squares whose weight is zero: with three colours, long strings are not independent.
void factor(const Eigen::MatrixXd& matrix, ColourMatrix::Block& block) {
  const Eigen::LDLT<Eigen::MatrixXd> factors(matrix);
  for (Eigen::Index i = 0; i < matrix.rows(); ++i)
    std::swap(block.orbits[i], block.orbits[factors.transpositionsP()[i]]);
  for (Eigen::Index j = 0; j < matrix.rows(); ++j) {
    const double weight = factors.vectorD()[j];
    std::vector<double>& square = block.squares.emplace_back(matrix.rows() - j);
    if (weight <= 1e-11 * factors.vectorD()[0]) continue;
    square[0] = weight;
    for (Eigen::Index i = j + 1; i < matrix.rows(); ++i) {
      const double value = factors.matrixLDLT()(i, j);
      square[i - j] = std::abs(value) < 1e-14 ? 0 : snapped(value).real();
    }
  }
  while (!block.squares.empty() && block.squares.back()[0] == 0) block.squares.pop_back();
}

}  // namespace

ColourMatrix::ColourMatrix(const ColourBasis& basis) {
  const std::vector<Symmetry> symmetries = commuting_symmetries(basis);
  std::vector<bool> seen(basis.vectors().size());
  for (int first = 0; first < std::ssize(seen); ++first) {
    if (seen[first]) continue;
    std::vector<SignedIndex> orbit{{first, 1}};
    for (const Symmetry& symmetry : symmetries) {
      for (const SignedIndex& element : std::vector(orbit)) orbit.push_back(apply(symmetry, element));
    }
    for (const SignedIndex& element : orbit) seen[element.index] = true;
    orbits.push_back(std::move(orbit));
  }

  const std::vector<std::vector<double>> rows = leading_rows(basis, orbits);
  const unsigned order = 1U << symmetries.size();
  for (unsigned character = 0; character < order; ++character) {
    // The transform is the product with v = sum of sign(g) g e over the group, whose square is `order` times
    // e.v.
    const auto project = [&](int orbit, const auto& value) {
      double sum = 0;
      for (unsigned g = 0; g < order; ++g) {
        sum += (std::popcount(g & character) % 2 == 0 ? 1 : -1) * orbits[orbit][g].sign *
               value(orbits[orbit][g].index);
      }
      return sum;
    };
    Block block{static_cast<int>(character)};
    std::vector<double> own;
    for (int orbit = 0; orbit < std::ssize(orbits); ++orbit) {
      const double value =
          project(orbit, [&](int index) { return index == orbits[orbit][0].index ? 1.0 : 0.0; });
      if (value == 0) continue;
      block.orbits.push_back(orbit);
      own.push_back(value);
    }
    if (own.empty()) continue;
    Eigen::MatrixXd matrix(own.size(), own.size());
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
      for (Eigen::Index j = 0; j < matrix.rows(); ++j) {
        const auto entry = [&](int index) { return rows[block.orbits[i]][index]; };
        matrix(i, j) = project(block.orbits[j], entry) / (order * own[i] * own[j]);
      }
    }
    factor(matrix, block);
    blocks.push_back(std::move(block));
  }
}

}  // namespace ampforge::amplitude
