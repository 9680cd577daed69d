#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "device/communicator.hpp"
#include "pme/mesh.hpp"

/// Checks of a caller's input. All throw InputError.
namespace ampforge::pme {

/// The arrays must have the lengths that their number of charges and the options call for.
template <class Real>
void check_lengths(const Atoms<Real>& atoms, const MeshOptions& options);
template <class Real>
void check_positions(const Cell& cell, std::span<const Real> positions);
template <class Real>
void check_coefficients(std::span<const Real> coefficients);

/// Collective. Throws on all ranks unless all pass the same values. `what` names them.
void require_agreement(device::Communicator& ranks, std::string_view what, std::vector<double> values);

/// Numbers, flags and enumerators as a list for `require_agreement`.
template <class... Values>
[[nodiscard]] std::vector<double> as_numbers(Values... values) {
  return {static_cast<double>(values)...};
}
[[nodiscard]] std::vector<double> numbers_of(const Step& step);

}  // namespace ampforge::pme
