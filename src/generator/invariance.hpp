#pragma once

#include <cstdint>
#include <optional>

#include "process/definition.hpp"

namespace ampforge::generator {

struct CheckRequest {
  bool gauge = true;
  bool lorentz = true;
  bool permutation = true;
  std::optional<double> energy;  ///< Of a collision [GeV]. By default 1000, or twice the masses.
  std::uint64_t seed = 1;
  std::string device = "auto";
};

/// The largest relative deviations of one subprocess. A test that does not apply has none.
struct CheckRow {
  std::string subprocess;
  std::optional<double> gauge;  ///< The amplitude with a momentum for a polarisation, over the true one.
  std::optional<double> lorentz;
  std::optional<double> permutation;
  std::string skipped;  ///< Why nothing was tested, or empty.

  static constexpr double tolerance = 1e-8;
  [[nodiscard]] bool passed() const;
};

struct CheckReport {
  std::vector<CheckRow> rows;
  std::string text;  ///< A table, and the verdict.
  bool passed = true;
};

/// Tests one subprocess of each group at random points, with all widths zero and summed over polarisations.
/// The production and the decays of a chain are tested apart. Throws InputError if nothing can be tested.
[[nodiscard]] CheckReport check_process(const model::Model& model,
                                        std::span<const process::Definition> definitions,
                                        const CheckRequest& request = {});

}  // namespace ampforge::generator
