#include "generator/cuts.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "generator/partonic_frame.hpp"
#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

using graph::Mask;
using graph::Real;
using kinematics::FourVector;

/// Whether `value / unit` lies in the cut's window, once `rising` has mapped the limits to the same measure.
template <class Map>
Mask inside(const Real& value, const Cut& cut, const Map& rising, const Real& unit = 1) {
  Mask result = true;
  if (cut.min > 0) result &= value >= rising(cut.min) * unit;
  if (cut.max < Cut::unlimited) result &= value <= rising(cut.max) * unit;
  return result;
}

double itself(double limit) { return limit; }
double its_square(double limit) { return limit * limit; }
/// Capped where no double can reach, so that it stays finite.
double its_boost(double rapidity) { return std::exp(2 * std::min(rapidity, 100.0)); }

/// acos(1 - u)^2, which is -acosh(1 - u)^2 for negative u, to rounding for |u| <= limit < 2.
Real angle_squared(const Real& u, double limit) {
  std::vector<double> terms{2};
  for (double n = 1; terms.back() * std::pow(limit, n - 1) > 1e-14; ++n) {
    terms.push_back(terms.back() * n * n / ((n + 1) * (2 * n + 1)));
  }
  Real sum = 0;
  for (; !terms.empty(); terms.pop_back()) sum = (sum + terms.back()) * u;
  return sum;
}

/// Decides single cuts for one event. The graph shares what several of them compute.
class Judge {
 public:
  Judge(std::span<const FourVector> momenta, std::span<const double> masses) : p_(momenta), masses_(masses) {}

  Mask operator()(const Cut& cut) const {
    const std::vector<int> members = members_of(cut.members);
    switch (cut.observable) {
      case Observable::pt: return inside(pt_squared(summed(p_, cut.members)), cut, its_square);
      case Observable::mass: return inside(mass_squared(summed(p_, cut.members)), cut, its_square);
      case Observable::mass_veto: return !inside(mass_squared(summed(p_, cut.members)), cut, its_square);
      case Observable::energy: return inside(PartonicFrame(p_).energy(p_[members[0]]), cut, itself);
      case Observable::rapidity:
        return inside(square(light_cone(members[0])), cut, its_boost, mt_squared(members[0]));
      case Observable::delta_r: return inside(delta_r_squared(members[0], members[1], cut), cut, its_square);
      case Observable::kt: return inside(kt_squared(p_[members[0]], p_[members[1]]), cut, its_square);
      case Observable::durham: return inside(durham_squared(members[0], members[1]), cut, its_square);
      case Observable::ranked_pt:
      case Observable::ranked_pt_or: return inside(by_pt(members)[cut.rank - 1].pt_squared, cut, its_square);
      case Observable::summed_pt: return inside(summed_pt(members, cut.rank), cut, itself);
      case Observable::tag_rapidity:
      case Observable::tag_gap: return tags_pass(by_pt(members), cut);
      case Observable::impossible: break;
    }
    return false;
  }

 private:
  struct Ranked {
    Real pt_squared, pz;
    Real boost;  ///< exp(2 |y|)
  };

  [[nodiscard]] Real mt_squared(int i) const { return pt_squared(p_[i]) + masses_[i] * masses_[i]; }
  /// mT exp(|y|), which unlike E - |pz| loses no digits.
  [[nodiscard]] Real light_cone(int i) const { return p_[i].e + abs(p_[i].z); }

  [[nodiscard]] Real rapidity(int i) const {
    const Real size = 0.5 * log(square(light_cone(i)) / mt_squared(i));
    return select(p_[i].z < 0, -size, size);
  }

  /// Exact up to the cut's limits, and beyond them wherever the true value is.
  [[nodiscard]] Real delta_r_squared(int i, int j, const Cut& cut) const {
    const FourVector& a = p_[i];
    const FourVector& b = p_[j];
    const Real along = a.x * b.x + a.y * b.y;
    const double reach = cut.max < Cut::unlimited ? std::max(cut.min, cut.max) : cut.min;
    if (reach > 1) return square(rapidity(i) - rapidity(j)) + square(atan2(a.x * b.y - a.y * b.x, along));
    // Small distances need neither logarithm nor arc tangent: a short series inverts cos and cosh.
    const double limit = 1.01 * (std::cosh(reach) - 1) + 1e-9;
    const Real cos_dphi = along * (1 / sqrt(pt_squared(a))) * (1 / sqrt(pt_squared(b)));
    const Real cosh_dy = (a.e * b.e - a.z * b.z) * (1 / sqrt(mt_squared(i))) * (1 / sqrt(mt_squared(j)));
    return angle_squared(min(1 - cos_dphi, limit), limit) - angle_squared(max(1 - cosh_dy, -limit), limit);
  }

  [[nodiscard]] static Real kt_squared(const FourVector& a, const FourVector& b) {
    return min(pt_squared(a), pt_squared(b)) * kinematics::delta_r_squared(a, b);
  }

  [[nodiscard]] Real durham_squared(int i, int j) const {
    const PartonicFrame frame(p_);
    const FourVector a{frame.energy(p_[i]), p_[i].x, p_[i].y, frame.pz(p_[i])};
    const FourVector b{frame.energy(p_[j]), p_[j].x, p_[j].y, frame.pz(p_[j])};
    return 2 * square(min(a.e, b.e)) * (1 - spatial_dot(a, b) / sqrt(spatial_dot(a, a) * spatial_dot(b, b)));
  }

  /// By falling pT, through a sorting network.
  [[nodiscard]] std::vector<Ranked> by_pt(const std::vector<int>& members) const {
    std::vector<Ranked> sorted;
    for (const int i : members) {
      Ranked next{pt_squared(p_[i]), p_[i].z, square(light_cone(i)) / mt_squared(i)};
      for (Ranked& held : sorted) {
        const Mask swap = held.pt_squared < next.pt_squared;
        const Ranked harder{max(held.pt_squared, next.pt_squared), select(swap, next.pz, held.pz),
                            select(swap, next.boost, held.boost)};
        next = {min(held.pt_squared, next.pt_squared), select(swap, held.pz, next.pz),
                select(swap, held.boost, next.boost)};
        held = harder;
      }
      sorted.push_back(next);
    }
    return sorted;
  }

  [[nodiscard]] Real summed_pt(const std::vector<int>& members, int count) const {
    Real sum = 0;
    if (count == std::ssize(members)) {
      for (const int i : members) sum += sqrt(pt_squared(p_[i]));
    } else {
      const std::vector<Ranked> sorted = by_pt(members);
      for (int i = 0; i < count; ++i) sum += sqrt(sorted[i].pt_squared);
    }
    return sum;
  }

  static Mask tags_pass(const std::vector<Ranked>& jets, const Cut& cut) {
    const Real boost = cut.observable == Observable::tag_gap ? jets[0].boost * jets[1].boost
                                                             : min(jets[0].boost, jets[1].boost);
    return (jets[0].pz * jets[1].pz <= 0) & inside(boost, cut, its_boost);
  }

  std::span<const FourVector> p_;
  std::span<const double> masses_;
};

}  // namespace

Cuts::Cuts(const Settings& settings, const std::vector<FinalParticle>& particles,
           const std::vector<DecayedParticle>& decayed)
    : cuts_(list_cuts(settings, particles, decayed)),
      isolation_(settings, particles),
      lund_(settings, particles) {
  if (!settings.custom_cut.empty())
    custom_.emplace(settings.custom_cut, Expression::Kind::truth, settings.maxjetflavor, particles, decayed);
  for (const FinalParticle& particle : particles) masses_.push_back(std::abs(particle.mass));
}

Mask Cuts::pass(std::span<const FourVector> laboratory_final_momenta) const {
  AMPFORGE_EXPECT(laboratory_final_momenta.size() == masses_.size());
  const Judge judge(laboratory_final_momenta, masses_);
  Mask all = isolation_.pass(laboratory_final_momenta) & lund_.pass(laboratory_final_momenta);
  if (custom_) all &= custom_->truth(laboratory_final_momenta);
  Mask one = std::ranges::find(cuts_, Observable::ranked_pt_or, &Cut::observable) == cuts_.end();
  for (const Cut& cut : cuts_) {
    if (cut.observable == Observable::ranked_pt_or) {
      one |= judge(cut);
    } else {
      all &= judge(cut);
    }
  }
  return all & one;
}

}  // namespace ampforge::generator
