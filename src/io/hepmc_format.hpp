#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/event.hpp"
#include "io/run_info.hpp"

// HepMC3's ASCII format, written by its library in pieces that can be joined.
namespace ampforge::io {

[[nodiscard]] std::string hepmc_head(std::span<const HeaderBlock> header, const RunInfo& run);
[[nodiscard]] std::string hepmc_events(const RunInfo& run, std::span<const Event> events,
                                       std::uint64_t first);

constexpr std::string_view hepmc_tail = "HepMC::Asciiv3-END_EVENT_LISTING\n\n";

}  // namespace ampforge::io
