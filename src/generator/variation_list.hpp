#pragma once

#include <functional>
#include <optional>

#include "generator/pdf_set.hpp"
#include "io/run_info.hpp"

namespace ampforge::generator {

/// The most further weights of an event. HDF5 holds their names in 64 KiB.
constexpr std::size_t most_variations = 4000;

/// Other scales or parton densities than the run's.
struct Variation {
  double mur = 1, muf = 1;  ///< Factors on the renormalisation and factorisation scales.
  double alps = 1;          ///< Factor on the scales of MLM merging's emissions.
  int dyn = -1;             ///< As `dynamical_scale_choice`, with -1 for the event's own scales.
  PdfLocation pdf;          ///< Empty without hadron beams.

  bool operator==(const Variation&) const = default;
};

struct VariationList {
  Variation central;
  std::vector<Variation> variations;
  std::vector<io::WeightInfo> infos;
};

/// In the order of MadGraph's module `systematics`, and with its ids and groups. Throws InputError.
[[nodiscard]] VariationList list_variations(const Settings& settings, const std::optional<PdfSet>& own_set,
                                            const std::function<void(std::string_view)>& note);

}  // namespace ampforge::generator
