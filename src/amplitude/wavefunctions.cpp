#include "amplitude/wavefunctions.hpp"

#include <array>
#include <cmath>
#include <tuple>

namespace ampforge::amplitude {
namespace {

using State = std::vector<Complex>;
using TwoSpinor = std::array<Complex, 2>;

State stack(const Real& upper_factor, const TwoSpinor& upper, const Real& lower_factor,
            const TwoSpinor& lower) {
  return {upper[0] * upper_factor, upper[1] * upper_factor, lower[0] * lower_factor, lower[1] * lower_factor};
}

/// The partner of opposite spin. Made of the same parts, it lets the graph share amplitudes that parity
/// relates.
TwoSpinor flipped(const TwoSpinor& spinor) { return {-conj(spinor[1]), conj(spinor[0])}; }

/// A particle at rest is taken to move along z.
FourVector direction(const FourVector& p, const Real& mass) {
  if (mass.is_zero()) return p;
  const Real z = select(spatial_dot(p, p) > 0, p.z, 1);
  return {sqrt(pt_squared(p) + z * z), p.x, p.y, z};
}

/// Known while tracing: pz is the energy's own node, with a scale of 1 or -1.
bool is_massless_beam(const FourVector& n) { return !n.e.is_literal() && n.z.node == n.e.node; }

/// The two-spinor with its spin along the light-like `n`, and 2 n.e over its squared norm.
std::pair<TwoSpinor, Real> spinor_along(const FourVector& n) {
  if (is_massless_beam(n)) {
    return {n.z.scale > 0 ? TwoSpinor{1.0, 0.0} : TwoSpinor{0.0, 1.0}, 2 * n.e};
  }
  // E + pz without cancellation; it vanishes against the z axis.
  const Real larger = n.e + abs(n.z);
  const Real plus = select(n.z > 0, larger, pt_squared(n) / larger);
  const graph::Mask regular = plus > 0;
  return {{plus, {select(regular, n.x, larger), n.y}}, 1 / select(regular, plus, larger)};
}

SpinStates fermion_states(const FourVector& p, const Real& mass, bool incoming, bool any_basis) {
  const double sign = incoming ? 1 : -1;
  if (any_basis && !mass.is_zero()) {
    // (pslash + m) on a spinor at rest.
    const Real sum = p.e + mass;
    const TwoSpinor left{sum - p.z, -Complex{p.x, p.y}};
    const TwoSpinor right{sum + p.z, Complex{p.x, p.y}};
    return {{stack(1, left, sign, right), stack(1, flipped(right), sign, flipped(left))}, 1 / (2 * sum)};
  }
  const FourVector n = direction(p, mass);
  auto [up, weight] = spinor_along(n);
  const TwoSpinor down = flipped(up);
  Real small;  // Relative to the large chiral component: sqrt((E - |p|) / (E + |p|)).
  if (!mass.is_zero()) {
    const Real large = p.e + sqrt(spatial_dot(p, p));
    small = mass / large;
    weight *= large / (2 * n.e);
  }
  const State left_handed = stack(1, down, sign * small, down);
  const State right_handed = stack(small, up, sign, up);
  return {{incoming ? left_handed : right_handed, incoming ? right_handed : left_handed}, weight};
}

SpinStates vector_states(const FourVector& p, const Real& mass, bool incoming, bool any_basis) {
  const FourVector n = direction(p, mass);
  const Real inverse_size = 1 / n.e;
  // Both have the squared norm `across`, and (polar, azimuthal, n) is right-handed.
  Real x = 1;
  Real across = 1;
  const Real cos_theta = is_massless_beam(n) ? n.z.scale : n.z * inverse_size;
  if (!pt_squared(n).is_zero()) {
    x = select(pt_squared(n) > 0, n.x, 1);
    across = select(pt_squared(n) > 0, pt_squared(n), 1);
  }
  const State polar{0.0, cos_theta * x, cos_theta * n.y, -pt_squared(n) * inverse_size};
  const State azimuthal{0.0, -n.y, x, 0.0};

  SpinStates result{{polar, azimuthal}, 1 / across};
  if (!any_basis) {
    for (std::size_t mu = 0; mu < 4; ++mu) {
      result.states[incoming ? 1 : 0][mu] = polar[mu] + times_i(azimuthal[mu]);
      result.states[incoming ? 0 : 1][mu] = polar[mu] - times_i(azimuthal[mu]);
    }
    across *= 2;
    result.weight /= 2;
  }
  if (!mass.is_zero()) {
    const Real factor = sqrt(across) / mass;
    const Real along = factor * p.e * inverse_size;
    result.states.insert(result.states.begin() + 1,
                         {factor * sqrt(spatial_dot(p, p)), along * n.x, along * n.y, along * n.z});
  }
  return result;
}

/// The sum of factor (a b + b a) over the terms.
State symmetric_products(std::initializer_list<std::tuple<double, const State&, const State&>> terms) {
  State tensor(16);
  for (const auto& [factor, a, b] : terms) {
    for (std::size_t mu = 0; mu < 4; ++mu) {
      for (std::size_t nu = 0; nu <= mu; ++nu)
        tensor[4 * nu + mu] = tensor[4 * mu + nu] += (a[mu] * b[nu] + b[mu] * a[nu]) * factor;
    }
  }
  return tensor;
}

SpinStates tensor_states(const FourVector& p, const Real& mass, bool incoming, bool any_basis) {
  const SpinStates vectors = vector_states(p, mass, incoming, any_basis);
  const State& a = vectors.states.front();
  const State& b = vectors.states.back();
  const double half = std::sqrt(0.5);
  const double sixth = std::sqrt(1.0 / 6);
  SpinStates result{{any_basis ? symmetric_products({{half / 2, a, a}, {-half / 2, b, b}})
                               : symmetric_products({{0.5, a, a}})},
                    square(vectors.weight)};
  if (!mass.is_zero()) {
    const State& along = vectors.states[1];
    result.states.push_back(symmetric_products({{half, a, along}}));
    result.states.push_back(
        any_basis ? symmetric_products({{sixth, along, along}, {-sixth / 2, a, a}, {-sixth / 2, b, b}})
                  : symmetric_products({{sixth, along, along}, {-sixth, a, b}}));
    result.states.push_back(symmetric_products({{half, b, along}}));
  }
  result.states.push_back(any_basis ? symmetric_products({{half, a, b}}) : symmetric_products({{0.5, b, b}}));
  return result;
}

}  // namespace

std::vector<int> all_helicities(int spin, bool massive) {
  if (spin == 1) return {0};
  if (spin == 5) return massive ? std::vector{-2, -1, 0, 1, 2} : std::vector{-2, 2};
  return spin == 3 && massive ? std::vector{-1, 0, 1} : std::vector{-1, 1};
}

SpinStates spin_states(int spin, const FourVector& p, const Real& mass, bool incoming, bool any_basis) {
  switch (spin) {
    case 1: return {{{1.0}}};
    case 2: return fermion_states(p, mass, incoming, any_basis);
    case 3: return vector_states(p, mass, incoming, any_basis);
    default: return tensor_states(p, mass, incoming, any_basis);
  }
}

void apply_gamma5(SpinStates& spinors) {
  for (State& state : spinors.states) {
    for (const int row : {0, 1}) state[row] = -state[row];
  }
}

SpinStates gauge_states(int spin, const FourVector& p, bool incoming) {
  const State along{1.0, p.x / p.e, p.y / p.e, p.z / p.e};
  if (spin == 3) return {{along, along}};
  SpinStates result = vector_states(p, 0, incoming, true);
  for (State& state : result.states) state = symmetric_products({{1, state, along}});
  return result;
}

}  // namespace ampforge::amplitude
