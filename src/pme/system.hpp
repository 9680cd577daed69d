#pragma once

#include <array>
#include <vector>

#include "device/communicator.hpp"
#include "pme/cell.hpp"

namespace ampforge::pme {

/// Two atoms whose nearest images do not interact. Atoms are numbered through the ranks, in their order.
using Exclusion = std::array<int, 2>;

/// Point charges in a periodic cell: those that this rank holds.
struct System {
  Cell cell;
  std::vector<double> positions;      ///< [nm] x, y and z of each atom.
  std::vector<double> charges;        ///< [e]
  std::vector<Exclusion> exclusions;  ///< A pair may be listed on any rank, and more than once.
};

/// Collective. The whole system, checked. Bad input on any rank throws InputError on all.
[[nodiscard]] System whole_system(const System& held, device::Communicator& ranks);

}  // namespace ampforge::pme
