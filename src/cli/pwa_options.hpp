#pragma once

#include "cli/common_options.hpp"
#include "pwa/model.hpp"

namespace ampforge::cli {

/// What every `pwa` command takes: the configuration, plug-ins and the common options.
struct PwaOptions {
  CommonOptions common;
  std::string configuration;
  std::vector<std::string> plug_ins;

  void add_to(CLI::App& command);
  /// Prints its warnings.
  [[nodiscard]] pwa::Model load_model() const;
  [[nodiscard]] graph::Type intensity_precision() const {
    return common.precision == "f64" ? graph::Type::f64 : graph::Type::f32;
  }
};

void print_warnings(const std::vector<std::string>& warnings);

void add_pwa_generate_command(CLI::App& pwa);
void add_pwa_fit_command(CLI::App& pwa);
void add_pwa_bench_command(CLI::App& pwa);

}  // namespace ampforge::cli
