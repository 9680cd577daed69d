#pragma once

#include <set>

#include "generator/cuts.hpp"
#include "generator/run_setup.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {

/// All that the settings do differently to the members of a group. Members with equal treatments share an
/// integrand.
struct Treatment {
  Cuts cuts;
  std::optional<Expression> scale;  ///< `custom_scale`.
  bool swapped = false;             ///< The second beam takes the place of the first.
  process::Subset frame = 0;        ///< The legs of `me_frame`; none for the partonic rest frame.
  std::vector<int> parton_kinds;    ///< What the clustering takes each leg for; empty if there is none.
  bool mixes_scales = false;        ///< `mix_beam_scales` acts on it.
  std::optional<Expression> bias;

  bool operator==(const Treatment&) const = default;
};

/// The particles that come from the first and the second beam.
[[nodiscard]] std::pair<int, int> incoming_pair(const process::Subprocess& member);

/// `incoming_pairs` are those of all subprocesses of its process. Throws InputError for a setting that this
/// subprocess cannot meet.
[[nodiscard]] Treatment treatment_of(const RunSetup& setup, const process::Recursion& recursion,
                                     const process::Subprocess& member,
                                     const std::set<std::pair<int, int>>& incoming_pairs);

}  // namespace ampforge::generator
