#pragma once

#include <span>
#include <vector>

#include "device/communicator.hpp"

namespace ampforge::pme {

/// Takes per-atom values from the ranks that hold the atoms to those that own their part of the mesh, and
/// back. All calls are collective, and all arrays are on the host.
template <class Real>
class Router {
 public:
  explicit Router(device::Communicator& ranks) : ranks_(ranks) {}

  /// `owners` has a rank for each atom held here.
  void plan(std::span<const int> owners);
  [[nodiscard]] std::size_t owned_count() const { return staying_.size() + received_starts_.back(); }

  /// Each atom has `width` values, 1 or 3.
  void to_owners(const Real* held, Real* owned, int width);
  /// `held` is empty on a rank that does not want the values.
  void to_holders(Real* owned, std::span<Real> held, int width);

 private:
  device::Communicator& ranks_;
  std::vector<int> staying_;                  ///< Held and owned here. They come first among the owned atoms.
  std::vector<int> leaving_;                  ///< Sorted by owner.
  std::vector<std::size_t> sent_starts_;      ///< For each rank, in `leaving_`.
  std::vector<std::size_t> received_starts_;  ///< For each rank, among the owned atoms that follow.
  std::vector<Real> mail_;                    ///< The values of the leaving atoms.
};

}  // namespace ampforge::pme
