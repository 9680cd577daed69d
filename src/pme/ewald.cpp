#include "pme/ewald.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "pme/checks.hpp"

namespace ampforge::pme {
namespace {

template <class Real>
Coulomb::Terms mesh_terms(Mesh<Real>& mesh, const Cell& cell, const std::vector<Real>& positions,
                          const std::vector<Real>& charges) {
  std::vector<Real> forces(3 * charges.size());
  std::vector<Real> potentials(charges.size());
  const MeshResult result = mesh.compute({cell}, {positions, charges, forces, potentials});
  return {
      result.energy, result.virial, {forces.begin(), forces.end()}, {potentials.begin(), potentials.end()}};
}

/// Moved into the cell first, so that atoms far outside lose no digits.
std::vector<float> single_positions(const System& system) {
  std::vector<float> positions;
  const Matrix3 reciprocal = system.cell.reciprocal();
  for (std::size_t i = 0; i + 2 < system.positions.size(); i += 3) {
    const Vector3 r{system.positions[i], system.positions[i + 1], system.positions[i + 2]};
    const auto image = [&](int axis) { return std::floor(dot(reciprocal[axis], r)); };
    const Vector3 shift = system.cell.cartesian({image(0), image(1), image(2)});
    for (int k = 0; k < 3; ++k) positions.push_back(static_cast<float>(r[k] - shift[k]));
  }
  return positions;
}

void add_to(std::span<double> sums, std::span<const double> values) {
  std::ranges::transform(sums, values, sums.begin(), std::plus{});
}

}  // namespace

Ewald::Ewald(const Parameters& parameters, Precision precision, const MeshOptions& options,
             std::shared_ptr<device::Communicator> ranks)
    : parameters_(parameters), ranks_(std::move(ranks)) {
  device::fail_together(*ranks_, [&] {
    if (options.two_states || options.dispersion_beta != 0 || options.atoms_on_device) {
      throw InputError(
          "the whole Ewald sum takes one set of charges on the host; use the mesh alone for the rest");
    }
  });
  if (precision == Precision::f32) {
    single_.emplace(parameters, options, ranks_);
  } else {
    double_.emplace(parameters, options, ranks_);
  }
}

Coulomb::Terms Ewald::reciprocal(const System& held) {
  if (double_) return mesh_terms(*double_, held.cell, held.positions, held.charges);
  return mesh_terms(*single_, held.cell, single_positions(held), {held.charges.begin(), held.charges.end()});
}

Coulomb Ewald::compute(const System& held) {
  const RealSpace rest = real_space_of_held(held, parameters_, *ranks_);
  const Coulomb::Terms mesh = reciprocal(held);
  Coulomb sum{mesh, mesh, rest.pairs, rest.excluded, rest.self, rest.background};
  sum.total.energy += rest.energy();
  for (int row = 0; row < 3; ++row) add_to(sum.total.virial[row], rest.virial[row]);
  add_to(sum.total.forces, rest.forces);
  add_to(sum.total.potentials, rest.potentials);
  return sum;
}

const Decomposition& Ewald::decomposition() const {
  return double_ ? double_->decomposition() : single_->decomposition();
}

const PhaseSeconds& Ewald::seconds() const { return double_ ? double_->seconds() : single_->seconds(); }

RealSpace real_space_of_held(const System& held, const Parameters& parameters, device::Communicator& ranks) {
  require_agreement(ranks, "beta, the cutoff or the split",
                    as_numbers(parameters.beta, parameters.cutoff, parameters.split));
  const System whole = whole_system(held, ranks);
  const std::vector<int> counts = device::from_each_rank(ranks, static_cast<int>(held.charges.size()));
  std::vector<int> atoms(held.charges.size());
  std::iota(atoms.begin(), atoms.end(), std::accumulate(counts.begin(), counts.begin() + ranks.rank(), 0));
  RealSpace sum;
  device::fail_together(ranks, [&] { sum = real_space(whole, parameters, atoms); });
  for (double* energy : {&sum.pairs, &sum.excluded, &sum.self, &sum.background})
    device::sum_over_ranks(ranks, {energy, 1});
  for (Vector3& row : sum.virial) device::sum_over_ranks(ranks, row);
  return sum;
}

}  // namespace ampforge::pme
