#pragma once

#include "generator/event_summary.hpp"
#include "generator/run.hpp"

namespace ampforge::generator {

/// A self-contained HTML page: cross sections by subprocess, convergence, weights and histograms.
[[nodiscard]] std::string report_page(const RunSetup& setup, std::string_view process,
                                      const RunResult& result, const EventSummary& summary);

}  // namespace ampforge::generator
