#pragma once

#include <array>
#include <memory>
#include <span>

#include "device/communicator.hpp"
#include "pme/cell.hpp"
#include "pme/parameters.hpp"
#include "pme/queue.hpp"
#include "pme/timers.hpp"

namespace ampforge::pme {

constexpr std::size_t max_atoms_per_rank = 500'000'000;

/// What a Mesh computes besides one set of charges, and where and how it runs.
struct MeshOptions {
  bool two_states = false;
  double dispersion_beta = 0;  ///< [1/nm] Above 0 for LJ-PME with geometric mixing.

  Device device = Device::cpu;
  bool fft_on_host = false;  ///< Mixed mode: the GPU spreads and gathers, and the CPU transforms and solves.
  bool atoms_on_device = false;  ///< Whether the arrays of `Atoms` lie in GPU memory.
  std::array<int, 2> ranks{};    ///< Px and Py; zeros leave the choice to the library.
  /// The same bits in every run, for any number of threads and any order of the atoms.
  bool reproducible = false;
  bool tune_fft = true;  ///< Pays over many steps. Never done in the reproducible mode.
  bool timers = false;
};

/// The atoms that this rank holds. They may lie anywhere, and a rank may hold none.
template <class Real>
struct Atoms {
  std::span<const Real> positions;  ///< [nm] x, y and z of each atom.
  std::span<const Real> charges;    ///< [e]
  std::span<Real> forces;           ///< [kJ/mol/nm] Overwritten.
  std::span<Real> potentials;       ///< [kJ/mol/e] dE_A/dq, or empty if not wanted.

  std::span<const Real> charges_b;   ///< With two states.
  std::span<Real> potentials_b;      ///< dE_B/dq, or empty if not wanted.
  std::span<const Real> dispersion;  ///< With LJ-PME: the square root of C6 [kJ/mol nm^6].
};

/// The same on all ranks.
struct Step {
  Cell cell;
  double lambda = 0;  ///< The weight of state B.
  bool virial = true;
};

/// Bare reciprocal terms [kJ/mol] of the whole system, the same on all ranks.
struct MeshResult {
  double energy =
      0;  ///< (1 - lambda) coulomb_a + lambda coulomb_b + dispersion; the forces are its gradient.
  double coulomb_a = 0;
  double coulomb_b = 0;
  double dispersion = 0;
  Matrix3 virial{};  ///< Half the energy's derivative by strain, or zero if the step did not ask for it.
};

/// The reciprocal part of particle-mesh Ewald, in float or double. All calls are collective.
/// Bad input on any rank throws InputError on all. The Mesh stays usable, and the outputs are undefined.
template <class Real>
class Mesh {
 public:
  explicit Mesh(const Parameters& parameters, const MeshOptions& options = {},
                std::shared_ptr<device::Communicator> ranks = device::alone());
  Mesh(Mesh&&) noexcept;
  Mesh& operator=(Mesh&&) noexcept;
  ~Mesh();

  MeshResult compute(const Step& step, const Atoms<Real>& atoms) {
    start(step, atoms);
    return finish();
  }

  /// `compute` in two halves. A single GPU works between them while the host is free. The arrays must stay.
  void start(const Step& step, const Atoms<Real>& atoms);
  MeshResult finish();

  /// The queue that reads and writes atoms on the device.
  [[nodiscard]] Queue& queue() const;
  [[nodiscard]] const Decomposition& decomposition() const;
  /// Summed over this rank's steps, if the options ask for timers.
  [[nodiscard]] const PhaseSeconds& seconds() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace ampforge::pme
