#pragma once

#include "cli/common_options.hpp"
#include "generator/benchmark.hpp"

namespace ampforge::cli {

/// What `bench` and `profile` share.
struct BenchOptions {
  CommonOptions common;
  ProcessOptions process;
  SettingOptions settings;
  generator::BenchmarkRequest given;
  bool cuts = false;

  void add_to(CLI::App& command);
  [[nodiscard]] generator::BenchmarkRequest request() const;
  /// The keys that say what was measured, and on what.
  [[nodiscard]] nlohmann::ordered_json subject(backend::Target target) const;
};

[[nodiscard]] nlohmann::ordered_json result_fields(const generator::BenchmarkResult& result);

/// A line for each key, on standard output.
void print_fields(const nlohmann::ordered_json& fields);

}  // namespace ampforge::cli
