#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "generator/run.hpp"

namespace ampforge::cli {

/// generator::run on so many threads, with a progress bar and its notes on standard error.
[[nodiscard]] generator::RunResult run_with_progress(const model::Model& model,
                                                     const generator::RunRequest& request, int threads);

/// The keys of --json.
[[nodiscard]] nlohmann::ordered_json run_fields(const generator::RunResult& result,
                                                const std::string& precision);

/// The cross section or width and, unless `file` is empty, where the events are.
void print_run(const generator::RunResult& result, const std::string& file);

}  // namespace ampforge::cli
