#include "pme/system.hpp"

#include "core/error.hpp"
#include "pme/checks.hpp"

namespace ampforge::pme {

System whole_system(const System& held, device::Communicator& ranks) {
  std::size_t count = 0;
  for (const std::size_t part : device::from_each_rank(ranks, held.charges.size())) count += part;
  device::fail_together(ranks, [&] {
    held.cell.check();
    if (count > max_atoms_per_rank)
      throw InputError("there are {} atoms, and the limit is {}", count, max_atoms_per_rank);
    if (held.positions.size() != 3 * held.charges.size()) {
      throw InputError("there are {} charges but {} coordinates; each atom needs three", held.charges.size(),
                       held.positions.size());
    }
    check_positions<double>(held.cell, held.positions);
    check_coefficients<double>(held.charges);
    for (const auto& [first, second] : held.exclusions) {
      if (first == second || std::min(first, second) < 0 ||
          std::max(first, second) >= static_cast<int>(count)) {
        throw InputError("the exclusion ({}, {}) must name two different indices below {}", first, second,
                         count);
      }
    }
  });
  require_agreement(ranks, "the cell", numbers_of({held.cell}));
  return {held.cell, device::joined<double>(ranks, held.positions),
          device::joined<double>(ranks, held.charges), device::joined<Exclusion>(ranks, held.exclusions)};
}

}  // namespace ampforge::pme
