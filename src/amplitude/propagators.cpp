#include "amplitude/propagators.hpp"

#include <algorithm>

#include "amplitude/contraction.hpp"
#include "amplitude/dirac.hpp"
#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

using Four = std::array<Complex, 4>;

Four components_of(const FourVector& p) { return {p.e, p.x, p.y, p.z}; }

Complex minkowski(std::span<const Complex> a, const Four& b) {
  Complex sum;
  for (int mu = 0; mu < 4; ++mu) sum = multiply_add(a[mu], b[mu] * dirac::metric(mu), sum);
  return sum;
}

Four times_inverse_c(std::span<const Complex> spinor) {
  Four result;
  for (int row = 0; row < 4; ++row) result[row] = spinor[row ^ 1] * dirac::conjugation(row ^ 1, row);
  return result;
}

void apply_spinor_numerator(const Four& p, const Complex& mass, std::span<Complex> current) {
  const Four source = times_inverse_c(current);
  for (int row = 0; row < 4; ++row) {
    current[row] = source[row] * mass;
    for (const int column : dirac::summing_order) {
      Complex slash;
      for (int mu = 0; mu < 4; ++mu)
        slash += Complex(dirac::gamma(mu, row, column)) * (p[mu] * dirac::metric(mu));
      current[row] = multiply_add(-slash, source[column], current[row]);
    }
  }
}

void apply_vector_numerator(const Four& p, const Complex& mass_term, std::span<Complex> current) {
  if (mass_term.is_zero()) return;
  const Complex along = minkowski(current, p) * -mass_term;
  for (int mu = 0; mu < 4; ++mu) current[mu] = multiply_add(along, p[mu], current[mu]);
}

/// With G = g - p p / M^2, the symmetric part S becomes G S G - G tr(G S) / 3, or S - g tr(S) / 2 if
/// massless.
void apply_tensor_numerator(const Four& p, const Complex& mass_term, std::span<Complex> current) {
  std::array<Four, 4> source;
  Four row_along;
  Complex trace;
  for (int mu = 0; mu < 4; ++mu) {
    for (int nu = 0; nu < 4; ++nu) source[mu][nu] = (current[4 * mu + nu] + current[4 * nu + mu]) * 0.5;
    row_along[mu] = minkowski(source[mu], p) * mass_term;
    trace += source[mu][mu] * dirac::metric(mu);
  }
  const Complex both_along = minkowski(row_along, p);
  const Complex scalar = (trace - both_along) * (mass_term.is_zero() ? 0.5 : 1.0 / 3);
  const Complex of_momenta = (both_along + scalar) * mass_term;
  for (int mu = 0; mu < 4; ++mu) row_along[mu] = multiply_add(of_momenta * -0.5, p[mu], row_along[mu]);
  for (int mu = 0; mu < 4; ++mu) {
    for (int nu = 0; nu <= mu; ++nu) {
      const Complex sum =
          multiply_add(-row_along[mu], p[nu], multiply_add(-row_along[nu], p[mu], source[mu][nu]));
      current[4 * mu + nu] = current[4 * nu + mu] = mu == nu ? sum - scalar * dirac::metric(mu) : sum;
    }
  }
}

/// The direction of flight; the z axis at rest.
Four unit_vector(const FourVector& p) {
  const Real z = select(spatial_dot(p, p) > 0, p.z, 1);
  const Real scale = 1 / sqrt(pt_squared(p) + z * z);
  return {0.0, p.x * scale, p.y * scale, z * scale};
}

/// As in MadGraph, the states are those of a particle whose mass is that of its decay products.
Four polarised_vector(int helicity, const FourVector& p, const Complex& mass_term, const Four& source) {
  const Four n = unit_vector(p);
  Four result;
  if (helicity == 0 || helicity == process::auxiliary_helicity) {
    const Four along =
        helicity == 0 ? Four{sqrt(spatial_dot(p, p)), n[1] * p.e, n[2] * p.e, n[3] * p.e} : components_of(p);
    const Complex inverse = 1 / mass_squared(p);
    const Complex factor = minkowski(source, along) * (helicity == 0 ? -inverse : inverse - mass_term);
    for (int mu = 0; mu < 4; ++mu) result[mu] = factor * along[mu];
    return result;
  }
  for (int i = 1; i < 4; ++i) {
    const int j = i % 3 + 1;
    const int k = j % 3 + 1;
    const Complex turned = times_i(n[j] * source[k] - n[k] * source[j]) * static_cast<double>(helicity);
    result[i] = (source[i] + minkowski(source, n) * n[i] - turned) * 0.5;
  }
  return result;
}

Four polarised_spinor(int helicity, const FourVector& p, const Complex& mass, Four source) {
  const Real size = sqrt(mass_squared(p));
  apply_spinor_numerator(components_of(p), select(mass.re < 0, -size, size), source);
  // The column spinor of an outgoing particle has the opposite spin.
  const Four n = unit_vector(p);
  Four result;
  for (int row = 0; row < 4; ++row) {
    result[row] = source[row] * 0.5;
    for (int i = 1; i < 4; ++i) {
      for (const int column : {0, 1}) {
        const Complex pauli = dirac::gamma(i, row % 2, 2 + column);
        result[row] += pauli * n[i] * source[row - row % 2 + column] * (-0.5 * helicity);
      }
    }
  }
  return result;
}

void apply_polarised(const model::Particle& particle, const process::Polarisation& helicities,
                     const FourVector& p, std::span<const Complex> factors, std::span<Complex> current) {
  if (particle.propagator != model::standard_propagator || (particle.spin != 2 && particle.spin != 3))
    throw InputError("only vectors and fermions with the standard propagator can be polarised and decay");
  const Four source{current[0], current[1], current[2], current[3]};
  std::ranges::fill(current, Complex{});
  for (const int helicity : helicities) {
    const Four part = particle.spin == 2 ? polarised_spinor(helicity, p, factors[1], source)
                                         : polarised_vector(helicity, p, factors[1], source);
    for (int i = 0; i < 4; ++i) current[i] = multiply_add(part[i], factors[0], current[i]);
  }
}

/// The numerator is read as a vertex of two legs. A fermion enters on the side that its arrow asks for.
void apply_custom(const model::Propagator& propagator, const model::Particle& particle, const FourVector& p,
                  std::span<const Complex> factors, std::span<std::vector<Complex>> currents) {
  constexpr int second_index = 50;
  const bool fermion = particle.spin == 2;
  const bool against_arrow = fermion && particle.pdg < 0;
  const int open_leg = against_arrow ? 0 : 1;
  const std::array spins{particle.spin, particle.spin};
  const std::array momenta{fermion && !against_arrow ? p : -p};

  std::vector<std::vector<Complex>> sources(currents.begin(), currents.end());
  std::vector<Contraction::Site> sites;
  for (std::size_t i = 0; i < currents.size(); ++i) {
    if (fermion) std::ranges::copy(times_inverse_c(sources[i]), sources[i].begin());
    std::ranges::fill(currents[i], Complex{});
    sites.push_back({currents[i], {sources[i]}});
  }
  for (std::size_t i = 0; i < propagator.terms.size(); ++i) {
    for (const model::TensorProduct& term : propagator.terms[i].tensor) {
      LorentzProduct product = with_momenta(term, 1, -1);
      for (model::TensorFactor& factor : product.factors) {
        for (int& index : factor.indices) {
          if (particle.spin == 5 && index > 0)
            index = index % second_index + (1 + index / second_index) * tensor_index_offset;
        }
      }
      // The plan holds -i for a vector.
      const double sign = particle.spin == 3 || (fermion && !against_arrow) ? -1 : 1;
      Contraction(product, spins, open_leg).add_to(sites, factors[i] * (sign * term.coefficient), momenta);
    }
  }
  for (std::vector<Complex>& current : currents) {
    if (fermion) std::ranges::copy(times_inverse_c(current), current.begin());
  }
}

}  // namespace

void apply_numerator(int spin, const FourVector& p, const Complex& mass_term, std::span<Complex> current) {
  if (spin == 2) apply_spinor_numerator(components_of(p), mass_term, current);
  if (spin == 3) apply_vector_numerator(components_of(p), mass_term, current);
  if (spin == 5) apply_tensor_numerator(components_of(p), mass_term, current);
}

std::vector<Complex> propagator_matrix(const model::Model& model, const model::Particle& particle,
                                       const process::Polarisation& helicities, const FourVector& p,
                                       std::span<const Complex> factors) {
  const std::size_t width = components(particle.spin);
  std::vector columns(width, std::vector<Complex>(width));
  for (std::size_t i = 0; i < width; ++i) columns[i][i] = 1.0;
  try {
    if (helicities.empty()) {
      apply_custom(model.propagators[particle.propagator], particle, p, factors, columns);
    } else {
      for (std::vector<Complex>& column : columns) apply_polarised(particle, helicities, p, factors, column);
    }
  } catch (const InputError& error) {
    throw InputError("the process needs the propagator of {} in the model {}, but {}", particle.name,
                     model.name, error.what());
  }
  std::vector<Complex> matrix;
  for (std::size_t row = 0; row < width; ++row) {
    for (const std::vector<Complex>& column : columns) matrix.push_back(column[row]);
  }
  return matrix;
}

}  // namespace ampforge::amplitude
