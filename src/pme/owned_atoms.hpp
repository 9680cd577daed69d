#pragma once

#include <vector>

#include "pme/mesh.hpp"
#include "pme/redistribution.hpp"
#include "pme/router.hpp"

namespace ampforge::pme {

/// Brings the atoms of this rank's part of the mesh to where its kernels run, and their results back to the
/// caller's arrays. With one rank and arrays that lie there already, nothing is copied. Calls are collective.
template <class Real>
class OwnedAtoms {
 public:
  OwnedAtoms(Team team, const Decomposition& decomposition, const MeshOptions& options);

  /// Valid until the next call.
  [[nodiscard]] Atoms<Real> fetch(const Cell& cell, const Atoms<Real>& held);
  /// The results are complete once the queue is.
  void deliver(const Atoms<Real>& held);

  /// Not collective. Throws InputError for the first held atom that the kernels refuse, if there is one.
  void check_values(const Cell& cell, const Atoms<Real>& held);

 private:
  /// The copies of one of the caller's arrays.
  struct Copies {
    std::vector<Real> held;   ///< On the host, if the caller's array is not.
    std::vector<Real> owned;  ///< On the host, after routing.
    GrowingBuffer on_device;
  };

  [[nodiscard]] const Real* on_host(std::span<const Real> held, Copies& copies);
  [[nodiscard]] std::span<Real> device_array(int width, Copies& copies);
  void route(const Cell& cell, std::span<const Real> held_positions);
  [[nodiscard]] std::span<const Real> fetch_input(std::span<const Real> held, int width, Copies& copies);
  [[nodiscard]] std::span<Real> make_output(int width, Copies& copies);
  void deliver_output(std::span<Real> held, int width, Copies& copies);

  Team team_;
  Decomposition decomposition_;
  MeshOptions options_;
  bool routes_;
  bool uploads_;  ///< Whether the kernels' arrays are copies on a GPU.
  Router<Real> router_;
  std::vector<int> owners_;
  std::size_t count_ = 0;          ///< Of the owned atoms.
  bool wants_potentials_ = false;  ///< On any rank.
  Copies positions_, charges_, charges_b_, dispersion_, forces_, potentials_, potentials_b_;
};

}  // namespace ampforge::pme
