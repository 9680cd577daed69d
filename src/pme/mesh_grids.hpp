#pragma once

#include <memory>
#include <span>

#include "pme/mesh.hpp"
#include "pme/mesh_kernels.hpp"
#include "pme/pencil_fft.hpp"
#include "pme/redistribution.hpp"
#include "pme/timers.hpp"

namespace ampforge::pme {

/// One interaction on the mesh, and this rank's share of its latest sums.
struct MeshTerm {
  Interaction interaction;
  Buffer influence;
  Buffer energies;  ///< Partial sums, on the host.
  Buffer virials;
  int partial_sums = 0;

  [[nodiscard]] double energy() const;
  [[nodiscard]] double virial(int component) const;
};

/// A rank's grids, and the phases of a step that work on them. All but `sort` are collective.
///
/// Atoms are spread on a grid with halos on all three axes, so that no stencil wraps. One redistribution then
/// both adds the halos to their owners and converts to the FFT's array, and its transpose leads back.
template <class Real>
class MeshGrids {
 public:
  /// Does not communicate.
  MeshGrids(const Team& team, const Decomposition& decomposition, const Parameters& parameters,
            const MeshOptions& options);

  [[nodiscard]] MeshTerm make_term(const Interaction& interaction) const;

  /// The task for these atoms, without coefficients and outputs.
  [[nodiscard]] AtomTask<Real> sort(const Cell& cell, std::span<const Real> positions, Timers& timers);
  void spread(const AtomTask<Real>& task, Timers& timers);
  /// `weighs` renews the term's influence function and virial.
  void solve(const MeshTerm& term, const Cell& cell, bool weighs, Timers& timers);
  void gather(const AtomTask<Real>& task, Timers& timers);

  /// While the queue is idle: whether a kernel has refused an atom since the last reset.
  [[nodiscard]] bool met_invalid() const { return *invalid_.data<int>() != 0; }
  void reset_invalid() { *invalid_.data<int>() = 0; }

 private:
  std::shared_ptr<Queue> queue_;
  std::shared_ptr<Queue> fft_queue_;  ///< Another one in mixed mode.
  std::shared_ptr<MeshKernels<Real>> kernels_;
  std::shared_ptr<MeshKernels<Real>> fft_kernels_;
  Index3 points_;
  Box owned_;
  Layout stored_;
  Buffer window_, grid_, fixed_grid_, fft_grid_, invalid_;
  std::array<Buffer, 3> inverse_moduli_;
  std::unique_ptr<Redistribution> to_fft_;
  std::unique_ptr<Redistribution> from_fft_;
  std::unique_ptr<PencilFft> fft_;
};

}  // namespace ampforge::pme
