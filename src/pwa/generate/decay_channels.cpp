#include "pwa/generate/decay_channels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ampforge::pwa {
namespace {

using Node = DecayChannels::Node;
using Tree = DecayChannels::Tree;

constexpr int first_meson = 2;
constexpr std::size_t most_channels = 128;
/// A peak this wide [GeV] is flat.
constexpr double no_width = 100;
/// The adaptive grid finds wider peaks [GeV] in the mass of X by itself, which saves channels.
constexpr double narrow_width = 0.03;

std::size_t size_of(const Node& node) { return node.peak.particles.size(); }
/// A branch of k particles has 2 k - 1 nodes.
std::size_t second_daughter(const Tree& tree, std::size_t parent) {
  return parent + 2 * size_of(tree[parent + 1]);
}

/// A density 1 / (1 + |x|)^2 in x = (m - pole) / (width / 2). It has a Breit-Wigner's tails, and needs no
/// tangent.
class Peak {
 public:
  Peak(const Real& pole, const Real& width, const Real& low, const Real& high)
      : pole_(pole), half_width_(width / 2), start_(integral(low)), range_(integral(high) - start_) {}

  [[nodiscard]] Real draw(const Real& uniform) const {
    const Real y = start_ + uniform * range_;
    return pole_ + half_width_ * y / (1 - abs(y));
  }
  [[nodiscard]] Real inverse_density(const Real& m) const {
    return square(half_width_ + abs(m - pole_)) * range_ / half_width_;
  }

 private:
  [[nodiscard]] Real integral(const Real& m) const { return (m - pole_) / (half_width_ + abs(m - pole_)); }

  Real pole_, half_width_, start_, range_;
};

/// Draws for all channels whose trees have one shape. Each event takes its own channel's numbers.
class ShapeSampler {
 public:
  ShapeSampler(const std::vector<Tree>& trees, std::vector<int> members, const Real& channel,
               std::span<const Real> point)
      : trees_(trees),
        members_(std::move(members)),
        shape_(trees[members_[0]]),
        channel_(channel),
        point_(point) {}

  /// Overwrites the result's mass and mesons for the events of these channels.
  void draw(const Real& low, const Real& high, DecayChannels::Decayed& result) {
    const Real total = draw_mass(0, low, high);
    const std::vector<FourVector> leaves = decay(0, total);
    for (const int member : members_) {
      const Mask is_chosen = member == 0 ? Mask(true) : equal(channel_, member);
      result.mass = select(is_chosen, total, result.mass);
      auto leaf = leaves.begin();
      for (const Node& node : trees_[member]) {
        if (size_of(node) > 1) continue;
        FourVector& meson = result.mesons[node.peak.particles[0] - first_meson];
        meson = select(is_chosen, *leaf++, meson);
      }
    }
  }

 private:
  template <class Property>
  Real choose(std::size_t node, const Property& property) const {
    const double common = property(shape_[node]);
    Real value = common;
    for (const int member : members_) {
      const double own = property(trees_[member][node]);
      if (own != common) value = select(equal(channel_, member), own, value);
    }
    return value;
  }

  [[nodiscard]] Real threshold(std::size_t node) const {
    return choose(node, [](const Node& of) { return of.threshold; });
  }

  Real draw_mass(std::size_t node, const Real& low, const Real& high) {
    if (size_of(shape_[node]) == 1) return threshold(node);
    const Real pole = choose(node, [](const Node& of) { return of.peak.mass; });
    return Peak(pole, choose(node, [](const Node& of) { return of.peak.width; }), low, high)
        .draw(point_[next_mass_++]);
  }

  /// The node's particles in its rest frame.
  std::vector<FourVector> decay(std::size_t node, const Real& total) {
    if (size_of(shape_[node]) == 1) return {{total}};
    const std::array daughters{node + 1, second_daughter(shape_, node)};
    std::array<Real, 2> masses;
    masses[0] = draw_mass(daughters[0], threshold(daughters[0]), total - threshold(daughters[1]));
    masses[1] = draw_mass(daughters[1], threshold(daughters[1]), total - masses[0]);
    const Real q = kinematics::breakup_momentum(total, masses[0], masses[1]);
    const Real cosine = 2 * point_[next_angle_++] - 1;
    const Complex across = uniform_azimuth(point_[next_angle_++]) * (q * sqrt(abs(1 - square(cosine))));
    const Real energy = (total + (square(masses[0]) - square(masses[1])) / total) / 2;
    const FourVector first{energy, across.re, across.im, q * cosine};

    std::vector<FourVector> particles;
    for (int k = 0; k < 2; ++k) {
      const FourVector frame = k == 0 ? first : FourVector{total} - first;
      for (const FourVector& p : decay(daughters[k], masses[k])) {
        particles.push_back(size_of(shape_[daughters[k]]) == 1 ? frame
                                                               : boost_from_rest(p, frame, masses[k]));
      }
    }
    return particles;
  }

  const std::vector<Tree>& trees_;
  std::vector<int> members_;
  const Tree& shape_;
  Real channel_;
  std::span<const Real> point_;
  std::size_t next_mass_ = 0;
  std::size_t next_angle_ = point_.size() / 3;
};

/// Phase space over the density with which this tree draws the decay.
Real inverse_density(const Tree& tree, const DecayChannels::Decayed& decayed, const Real& low,
                     const Real& high) {
  const auto mass_of = [&](std::size_t node) -> Real {
    if (node == 0) return decayed.mass;
    if (size_of(tree[node]) == 1) return tree[node].threshold;
    FourVector sum;
    for (const int particle : tree[node].peak.particles) sum += decayed.mesons[particle - first_meson];
    return mass(sum);
  };
  const auto of_mass = [&](std::size_t node, const Real& from, const Real& to) -> Real {
    if (size_of(tree[node]) == 1) return 1;
    return Peak(tree[node].peak.mass, tree[node].peak.width, from, to).inverse_density(mass_of(node));
  };
  Real result = 1;
  for (std::size_t node = tree.size(); node-- > 0;) {
    if (size_of(tree[node]) == 1) continue;
    const std::size_t first = node + 1;
    const std::size_t second = second_daughter(tree, node);
    result *= kinematics::breakup_momentum(mass_of(node), mass_of(first), mass_of(second));
    result *= of_mass(first, tree[first].threshold, mass_of(node) - tree[second].threshold) *
              of_mass(second, tree[second].threshold, mass_of(node) - mass_of(first));
  }
  return abs(result * of_mass(0, low, high));
}

}  // namespace

// The series for a quarter of the angle, squared twice, is exact to rounding and cheaper than two library
// calls.
Complex uniform_azimuth(const Real& uniform) {
  const Real quarter = with_unit_scale((uniform - 0.5) * (std::numbers::pi / 2));
  Real cosine;
  Real sine;
  for (int k = 8; k >= 0; --k) {
    cosine = cosine * square(quarter) + minus_one_to(k) / std::tgamma(2 * k + 1);
    sine = sine * square(quarter) + minus_one_to(k) / std::tgamma(2 * k + 2);
  }
  const Complex half = Complex(cosine, sine * quarter) * Complex(cosine, sine * quarter);
  return half * half;
}

DecayChannels::DecayChannels(std::vector<double> masses, std::span<const std::vector<Resonance>> resonances)
    : masses_(std::move(masses)) {
  std::vector<int> all(masses_.size());
  std::iota(all.begin(), all.end(), first_meson);
  grow(channels_.emplace_back(), all, {});
  for (const std::vector<Resonance>& set : resonances) {
    Tree tree;
    grow(tree, all, set);
    if (channels_.size() < most_channels && std::ranges::find(channels_, tree) == channels_.end())
      channels_.push_back(tree);
  }
}

void DecayChannels::grow(Tree& tree, const std::vector<int>& particles,
                         const std::vector<Resonance>& resonances) const {
  Node node{{particles, 0, no_width}};
  for (const int particle : particles) node.threshold += masses_[particle - first_meson];
  std::vector<int> first;
  for (const Resonance& resonance : resonances) {
    if (resonance.particles.size() < 2 || !std::ranges::includes(particles, resonance.particles)) continue;
    if (resonance.particles == particles) {
      if (resonance.width < node.peak.width && (!tree.empty() || resonance.width < narrow_width))
        node.peak = resonance;
    } else if (resonance.particles.size() > first.size()) {
      first = resonance.particles;
    }
  }
  tree.push_back(node);
  if (particles.size() == 1) return;
  if (first.empty()) first.assign(particles.begin(), particles.end() - 1);
  std::vector<int> second;
  std::ranges::set_difference(particles, first, std::back_inserter(second));
  if (second.size() > first.size()) first.swap(second);
  grow(tree, first, resonances);
  grow(tree, second, resonances);
}

DecayChannels::Decayed DecayChannels::decay(const Real& channel, std::span<const Real> point, const Real& low,
                                            const Real& high) const {
  // The shape of channel 0 comes first, since the others overwrite its results.
  std::map<std::vector<std::size_t>, std::vector<int>, std::greater<>> by_shape;
  for (int index = 0; index < size(); ++index) {
    std::vector<std::size_t> sizes;
    for (const Node& node : channels_[index]) sizes.push_back(size_of(node));
    by_shape[sizes].push_back(index);
  }
  Decayed result{{}, std::vector<FourVector>(masses_.size())};
  for (const auto& shape : by_shape)
    ShapeSampler(channels_, shape.second, channel, point).draw(low, high, result);
  Real density;
  for (const Tree& tree : channels_) density += 1 / inverse_density(tree, result, low, high);
  result.weight = 1 / density;
  return result;
}

}  // namespace ampforge::pwa
