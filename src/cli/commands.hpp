#pragma once

#include <CLI/CLI.hpp>
#include <span>
#include <string>

/// Each function adds a subcommand whose callback does the work.
namespace ampforge::cli {

void add_generate_command(CLI::App& app, const std::string& command_line);
void add_run_command(CLI::App& app, const std::string& command_line);
void add_reweight_command(CLI::App& app);
void add_me_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_widths_command(CLI::App& app);
void add_diagrams_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_profile_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_pme_command(CLI::App& app);
void add_pwa_command(CLI::App& app);

/// The GlueX programs write some long flags with one dash, which CLI11 cannot read, and give some letters two
/// meanings. `bench` on a configuration becomes `pwa bench`.
[[nodiscard]] std::vector<std::string> respell_pwa_flags(std::vector<std::string> words);

}  // namespace ampforge::cli
