#include "pme/checks.hpp"

#include "core/error.hpp"
#include "pme/mesh_view.hpp"

namespace ampforge::pme {

template <class Real>
void check_lengths(const Atoms<Real>& atoms, const MeshOptions& options) {
  const std::size_t count = atoms.charges.size();
  if (count > max_atoms_per_rank) {
    throw InputError("a rank holds {} atoms, and the limit is {}", count, max_atoms_per_rank);
  }
  const auto require = [&](const char* name, std::size_t size, std::size_t expected) {
    if (size != expected) {
      throw InputError("`{}` has {} values, but {} charges and these options call for {}", name, size, count,
                       expected);
    }
  };
  const std::size_t count_b = options.two_states ? count : 0;
  require("positions", atoms.positions.size(), 3 * count);
  require("forces", atoms.forces.size(), 3 * count);
  require("charges_b", atoms.charges_b.size(), count_b);
  require("dispersion", atoms.dispersion.size(), options.dispersion_beta != 0 ? count : 0);
  if (!atoms.potentials.empty()) require("potentials", atoms.potentials.size(), count);
  if (!atoms.potentials_b.empty()) require("potentials_b", atoms.potentials_b.size(), count_b);
}

template <class Real>
void check_positions(const Cell& cell, std::span<const Real> positions) {
  const MeshView<Real> whole = view_of<Real>(cell, {1, 1, 1}, {{}, {1, 1, 1}});
  for (std::size_t atom = 0; atom < positions.size() / 3; ++atom) {
    const Real* r = &positions[3 * atom];
    if (locate(whole, r).invalid != 0) {
      throw InputError(
          "the atom at index {} lies at ({}, {}, {}) nm, but must be within {:g} cells of the origin", atom,
          r[0], r[1], r[2], max_cells_away);
    }
  }
}

template <class Real>
void check_coefficients(std::span<const Real> coefficients) {
  for (std::size_t atom = 0; atom < coefficients.size(); ++atom) {
    if (!valid_coefficient(coefficients[atom])) {
      throw InputError("the atom at index {} has the charge or coefficient {}, but it must lie within +-{:g}",
                       atom, coefficients[atom], max_coefficient);
    }
  }
}

void require_agreement(device::Communicator& ranks, std::string_view what, std::vector<double> values) {
  if (ranks.size() == 1) return;
  for (double& value : values) value += 0.0;  // Turns -0 into 0.
  const std::string_view bits(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  const std::vector<std::size_t> hashes = device::from_each_rank(ranks, std::hash<std::string_view>{}(bits));
  for (int rank = 1; rank < ranks.size(); ++rank) {
    if (hashes[rank] != hashes[0]) {
      throw InputError("ranks 0 and {} differ in {}; all ranks must pass the same", rank, what);
    }
  }
}

std::vector<double> numbers_of(const Step& step) {
  std::vector<double> numbers = as_numbers(step.lambda, step.virial);
  for (const Vector3& vector : step.cell.vectors) numbers.insert(numbers.end(), vector.begin(), vector.end());
  return numbers;
}

template void check_lengths(const Atoms<float>&, const MeshOptions&);
template void check_lengths(const Atoms<double>&, const MeshOptions&);
template void check_positions(const Cell&, std::span<const float>);
template void check_positions(const Cell&, std::span<const double>);
template void check_coefficients(std::span<const float>);
template void check_coefficients(std::span<const double>);

}  // namespace ampforge::pme
