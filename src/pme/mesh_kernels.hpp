#pragma once

#include <memory>

#include "pme/kernels/atoms.hpp"
#include "pme/kernels/spectrum.hpp"
#include "pme/layout.hpp"
#include "pme/queue.hpp"

namespace ampforge::pme {

/// One device's loops round the functions of kernels/atoms.hpp and kernels/spectrum.hpp.
template <class Real>
class MeshKernels {
 public:
  MeshKernels() = default;
  MeshKernels(const MeshKernels&) = delete;
  MeshKernels& operator=(const MeshKernels&) = delete;
  virtual ~MeshKernels() = default;

  /// Comes before `spread` and `gather` whenever the positions are new.
  virtual void sort(const AtomTask<Real>& task) = 0;
  virtual void spread(const AtomTask<Real>& task) = 0;
  /// Sets the task's grid from its fixed-point grid.
  virtual void leave_fixed_point(const AtomTask<Real>& task, Int64 values) = 0;
  virtual void gather(const AtomTask<Real>& task) = 0;

  /// How many sets of partial sums the next two write for this box of the spectrum.
  [[nodiscard]] virtual int partial_sums(const Index3& size) const = 0;
  /// Sets the influence function, and sums the virial.
  virtual void weigh(const SpectrumTask<Real>& task, const Interaction& interaction) = 0;
  /// Applies the influence function, and sums the energy.
  virtual void convolve(const SpectrumTask<Real>& task) = 0;
};

template <class Real>
[[nodiscard]] std::unique_ptr<MeshKernels<Real>> make_host_kernels(int order);
template <class Real>
[[nodiscard]] std::unique_ptr<MeshKernels<Real>> make_cuda_kernels(int order, Queue& queue);

}  // namespace ampforge::pme
