#include "pme/real_space.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "device/simd.hpp"
#include "device/threads.hpp"
#include "pme/approximation.hpp"
#include "pme/neighbours.hpp"
#include "pme/split.hpp"

namespace ampforge::pme {
namespace {

constexpr double same_place_squared = 1e-18;  // [nm^2]

/// The mesh's share of 1/r and its derivative by r^2, from piecewise polynomials that are good to rounding
/// errors.
class LongRangeTable {
 public:
  explicit LongRangeTable(const Split& split) : pieces_per_area_(pieces / (split.range() * split.range())) {
    for (int piece = 0; piece < pieces; ++piece) {
      const std::vector<double> polynomial = fit_polynomial(
          [&](double place) { return split.long_range(std::sqrt((piece + 0.5 + place) / pieces_per_area_)); },
          degree);
      coefficients_.insert(coefficients_.end(), polynomial.begin(), polynomial.end());
    }
  }

  [[nodiscard]] Sloped at(double r_squared) const {
    const double scaled = r_squared * pieces_per_area_;
    if (scaled >= pieces) return bare(r_squared);
    const auto piece = static_cast<std::ptrdiff_t>(scaled);
    const Sloped result = evaluate_polynomial(&coefficients_[piece * (degree + 1)], degree,
                                              scaled - static_cast<double>(piece) - 0.5);
    return {result.value, result.slope * pieces_per_area_};
  }

  [[nodiscard]] static Sloped bare(double r_squared) {
    const double inverse = 1 / std::sqrt(r_squared);
    return {inverse, -0.5 * inverse * inverse * inverse};
  }

 private:
  static constexpr int pieces = 256;
  static constexpr int degree = 6;
  double pieces_per_area_;
  std::vector<double> coefficients_;
};

/// What the neighbours of one atom add up to, without its own charge and the Coulomb constant.
struct Surroundings {
  double potential = 0;
  Vector3 field{};
  Matrix3 stress{};  ///< The sum of offset times field, in the upper triangle.

  void add(const Neighbour& neighbour, double charge, const Sloped& pair) {
    potential += charge * pair.value;
    AMPFORGE_UNROLL
    for (int a = 0; a < 3; ++a) {
      const double component = -2 * charge * pair.slope * neighbour.offset[a];
      field[a] += component;
      AMPFORGE_UNROLL
      for (int b = a; b < 3; ++b) stress[a][b] += component * neighbour.offset[b];
    }
  }
};

/// Each pair in both directions, sorted, and once.
std::vector<Exclusion> directed(const std::vector<Exclusion>& exclusions) {
  std::vector<Exclusion> pairs = exclusions;
  for (const auto& [first, second] : exclusions) pairs.push_back({second, first});
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

class PairSum {
 public:
  PairSum(const System& system, const Split& split, double cutoff)
      : charges_(system.charges),
        exclusions_(directed(system.exclusions)),
        search_(system.cell, system.positions, std::min(cutoff, split.range())),
        long_range_(split),
        self_potential_(-split.long_range(0)),
        background_potential_(-std::accumulate(charges_.begin(), charges_.end(), 0.0) *
                              split.short_range_integral() / system.cell.volume()) {}

  /// Appends the atom's force and potential, and adds its share of the rest.
  void add_atom(int atom, RealSpace& sum, std::vector<Neighbour>& storage) const {
    std::span<Neighbour> neighbours = search_.near(atom, storage);
    Surroundings around;
    for (auto pair = std::ranges::lower_bound(exclusions_, Exclusion{atom, 0});
         pair != exclusions_.end() && (*pair)[0] == atom; ++pair) {
      const Neighbour excluded = search_.nearest(atom, (*pair)[1]);
      around.add(excluded, -charges_[excluded.atom], long_range_.at(excluded.distance_squared));
      neighbours = without(neighbours, excluded);
    }
    const double excluded_potential = around.potential;
    device::run_vectorised([&] { around = with_pairs(around, atom, neighbours); });

    const double charge = coulomb_constant * charges_[atom];
    const double background = 0.5 * charge * background_potential_;
    sum.pairs += 0.5 * charge * (around.potential - excluded_potential);
    sum.excluded += 0.5 * charge * excluded_potential;
    sum.self += 0.5 * charge * charges_[atom] * self_potential_;
    sum.background += background;
    sum.potentials.push_back(coulomb_constant * (around.potential + background_potential_) +
                             charge * self_potential_);
    for (int a = 0; a < 3; ++a) {
      sum.forces.push_back(charge * around.field[a]);
      sum.virial[a][a] -= 0.5 * background;
      for (int b = 0; b < 3; ++b)
        sum.virial[a][b] -= 0.25 * charge * around.stress[std::min(a, b)][std::max(a, b)];
    }
  }

 private:
  static std::span<Neighbour> without(std::span<Neighbour> neighbours, const Neighbour& image) {
    const auto found = std::ranges::find_if(neighbours, [&](const Neighbour& other) {
      const auto apart = [&](int k) { return other.offset[k] - image.offset[k]; };
      return other.atom == image.atom &&
             std::hypot(apart(0), apart(1), apart(2)) < std::sqrt(same_place_squared);
    });
    if (found == neighbours.end()) return neighbours;
    *found = neighbours.back();
    return neighbours.first(neighbours.size() - 1);
  }

  [[nodiscard]] Surroundings with_pairs(Surroundings around, int atom,
                                        std::span<const Neighbour> neighbours) const {
    for (const Neighbour& neighbour : neighbours) {
      if (neighbour.distance_squared < same_place_squared) {
        refuse_two_charges(atom, neighbour.atom);
        continue;
      }
      const Sloped whole = LongRangeTable::bare(neighbour.distance_squared);
      const Sloped on_mesh = long_range_.at(neighbour.distance_squared);
      around.add(neighbour, charges_[neighbour.atom],
                 {whole.value - on_mesh.value, whole.slope - on_mesh.slope});
    }
    return around;
  }

  [[gnu::noinline]] void refuse_two_charges(int atom, int other) const {
    if (charges_[atom] * charges_[other] == 0) return;
    throw InputError(
        "the charges at indices {} and {} lie at one place; move one of them, or exclude the pair",
        std::min(atom, other), std::max(atom, other));
  }

  const std::vector<double>& charges_;
  std::vector<Exclusion> exclusions_;
  NeighbourSearch search_;
  LongRangeTable long_range_;
  double self_potential_;
  double background_potential_;
};

}  // namespace

RealSpace real_space(const System& whole, const Parameters& parameters, std::span<const int> atoms) {
  const Split split(parameters);
  if (!(parameters.cutoff > 0))
    throw InputError("the cutoff is {} nm, but must be positive", parameters.cutoff);
  const PairSum pair_sum(whole, split, parameters.cutoff);

  constexpr std::size_t atoms_per_part = 128;
  std::vector<RealSpace> parts((atoms.size() + atoms_per_part - 1) / atoms_per_part);
  device::parallel_for(parts.size(), [&](std::size_t part) {
    std::vector<Neighbour> storage;
    const std::span<const int> rest = atoms.subspan(part * atoms_per_part);
    for (const int atom : rest.first(std::min(rest.size(), atoms_per_part)))
      pair_sum.add_atom(atom, parts[part], storage);
  });

  RealSpace sum;
  for (const RealSpace& part : parts) {
    sum.pairs += part.pairs;
    sum.excluded += part.excluded;
    sum.self += part.self;
    sum.background += part.background;
    for (int k = 0; k < 9; ++k) sum.virial[k / 3][k % 3] += part.virial[k / 3][k % 3];
    sum.forces.insert(sum.forces.end(), part.forces.begin(), part.forces.end());
    sum.potentials.insert(sum.potentials.end(), part.potentials.begin(), part.potentials.end());
  }
  return sum;
}

}  // namespace ampforge::pme
