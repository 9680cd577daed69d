#include "pme/owned_atoms.hpp"

#include <algorithm>

#include "device/simd.hpp"
#include "pme/checks.hpp"
#include "pme/mesh_view.hpp"

namespace ampforge::pme {

template <class Real>
OwnedAtoms<Real>::OwnedAtoms(Team team, const Decomposition& decomposition, const MeshOptions& options)
    : team_(std::move(team)),
      decomposition_(decomposition),
      options_(options),
      routes_(team_.ranks->size() > 1),
      uploads_(options.device != Device::cpu && (routes_ || !options.atoms_on_device)),
      router_(*team_.ranks) {}

template <class Real>
Atoms<Real> OwnedAtoms<Real>::fetch(const Cell& cell, const Atoms<Real>& held) {
  if (!routes_ && !uploads_) return held;
  const bool wanted_here = !held.potentials.empty() || !held.potentials_b.empty();
  wants_potentials_ =
      std::ranges::max(device::from_each_rank(*team_.ranks, static_cast<int>(wanted_here))) != 0;
  count_ = held.charges.size();
  if (routes_) route(cell, held.positions);

  Atoms<Real> owned;
  owned.positions = fetch_input(held.positions, 3, positions_);
  owned.charges = fetch_input(held.charges, 1, charges_);
  if (options_.two_states) owned.charges_b = fetch_input(held.charges_b, 1, charges_b_);
  if (options_.dispersion_beta != 0) owned.dispersion = fetch_input(held.dispersion, 1, dispersion_);
  owned.forces = make_output(3, forces_);
  if (wants_potentials_) owned.potentials = make_output(1, potentials_);
  if (wants_potentials_ && options_.two_states) owned.potentials_b = make_output(1, potentials_b_);
  return owned;
}

template <class Real>
void OwnedAtoms<Real>::deliver(const Atoms<Real>& held) {
  if (!routes_ && !uploads_) return;
  deliver_output(held.forces, 3, forces_);
  if (wants_potentials_) deliver_output(held.potentials, 1, potentials_);
  if (wants_potentials_ && options_.two_states) deliver_output(held.potentials_b, 1, potentials_b_);
}

template <class Real>
void OwnedAtoms<Real>::check_values(const Cell& cell, const Atoms<Real>& held) {
  check_positions<Real>(cell, {on_host(held.positions, positions_), held.positions.size()});
  for (const std::span<const Real> coefficients : {held.charges, held.charges_b, held.dispersion}) {
    check_coefficients<Real>({on_host(coefficients, charges_), coefficients.size()});
  }
}

template <class Real>
const Real* OwnedAtoms<Real>::on_host(std::span<const Real> held, Copies& copies) {
  if (!options_.atoms_on_device) return held.data();
  copies.held.resize(held.size());
  team_.queue->copy(copies.held.data(), held.data(), held.size_bytes());
  team_.queue->wait();
  return copies.held.data();
}

template <class Real>
std::span<Real> OwnedAtoms<Real>::device_array(int width, Copies& copies) {
  const std::size_t size = count_ * width;
  return {static_cast<Real*>(copies.on_device.at_least(*team_.queue, size * sizeof(Real))), size};
}

template <class Real>
void OwnedAtoms<Real>::route(const Cell& cell, std::span<const Real> held_positions) {
  const Index3& points = decomposition_.points;
  const MeshView<Real> whole = view_of<Real>(cell, points, {{}, points});
  const Real* positions = on_host(held_positions, positions_);
  std::array<std::vector<int>, 2> along;
  for (int x = 0; x < points[0]; ++x)
    along[0].push_back(decomposition_.owner(x, 0) - decomposition_.owner(0, 0));
  for (int y = 0; y < points[1]; ++y) along[1].push_back(decomposition_.owner(0, y));
  owners_.resize(count_);
  device::run_vectorised([whole, positions, owners = owners_.data(), count = std::ssize(owners_)] {
    const MeshView<Real> mesh = whole;
    for (std::ptrdiff_t atom = 0; atom < count; ++atom) {
      const Site<Real> site = locate(mesh, positions + 3 * atom);
      owners[atom] = site.cell[0] * max_axis_points + site.cell[1];
    }
  });
  // In a loop of its own, because look-ups would keep the one above from being vectorised.
  for (int& owner : owners_) owner = along[0][owner / max_axis_points] + along[1][owner % max_axis_points];
  router_.plan(owners_);
  count_ = router_.owned_count();
}

template <class Real>
std::span<const Real> OwnedAtoms<Real>::fetch_input(std::span<const Real> held, int width, Copies& copies) {
  std::span<const Real> owned = held;
  if (routes_) {
    copies.owned.resize(count_ * width);
    router_.to_owners(on_host(held, copies), copies.owned.data(), width);
    owned = copies.owned;
  }
  if (!uploads_) return owned;
  const std::span<Real> uploaded = device_array(width, copies);
  team_.queue->copy(uploaded.data(), owned.data(), owned.size_bytes());
  return uploaded;
}

template <class Real>
std::span<Real> OwnedAtoms<Real>::make_output(int width, Copies& copies) {
  if (routes_) copies.owned.resize(count_ * width);
  return uploads_ ? device_array(width, copies) : copies.owned;
}

template <class Real>
void OwnedAtoms<Real>::deliver_output(std::span<Real> held, int width, Copies& copies) {
  Queue& queue = *team_.queue;
  if (!routes_) return queue.copy(held.data(), copies.on_device.data(), held.size_bytes());
  if (uploads_) {
    queue.copy(copies.owned.data(), copies.on_device.data(), copies.owned.size() * sizeof(Real));
    queue.wait();
  }
  if (!options_.atoms_on_device) return router_.to_holders(copies.owned.data(), held, width);
  copies.held.resize(held.size());
  router_.to_holders(copies.owned.data(), copies.held, width);
  queue.copy(held.data(), copies.held.data(), held.size_bytes());
}

template class OwnedAtoms<float>;
template class OwnedAtoms<double>;

}  // namespace ampforge::pme
