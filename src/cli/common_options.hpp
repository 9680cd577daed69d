#pragma once

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "core/whole_file.hpp"
#include "generator/settings.hpp"
#include "model/param_card.hpp"

namespace ampforge::cli {

/// --device, --threads, --precision and --json.
struct CommonOptions {
  std::string device = "auto";
  int threads = 0;
  std::string precision = "f64";
  std::string json;

  void add_to(CLI::App& command);
};

/// The process, --model, --param-card and --complex-mass-scheme.
struct ProcessOptions {
  std::string process;
  std::string model = "sm";
  std::string param_card;
  bool complex_mass_scheme = false;

  void add_to(CLI::App& command);
  [[nodiscard]] model::ParamCard card() const;
  [[nodiscard]] model::Model load_model() const;
};

/// --run-card and --set.
struct SettingOptions {
  std::string run_card;
  std::vector<std::string> assignments;

  void add_to(CLI::App& command);
  [[nodiscard]] generator::Settings settings() const;
};

/// The file of --json. Its place is checked at once, before the work.
class JsonReport {
 public:
  explicit JsonReport(const std::string& path);
  /// Adds `schema_version` and `version`. Does nothing if the path was empty.
  void write(nlohmann::ordered_json fields);

 private:
  std::optional<WholeFile> file_;
};

}  // namespace ampforge::cli
