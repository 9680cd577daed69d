#pragma once

#include "script/reweight_card.hpp"
#include "script/scan.hpp"
#include "script/script.hpp"

namespace ampforge::script {

constexpr const char* event_file_name = "unweighted_events.lhe.gz";

/// The runs of one launch: one, or one for each point of a scan.
struct Runs {
  struct Point {
    std::string name;
    std::int64_t seed = 0;
  };

  std::filesystem::path events;  ///< The folder that gets a folder for each run.
  std::string tag;
  generator::RunRequest request;
  model::ParamCard card;
  Scan scan;
  int threads = 0;
  std::vector<Point> points;
  std::optional<NamedText> reweight_card;

  /// Throws the InputErrors that are known without a run.
  void check() const;
  void carry_out(const Host& host) const;

  [[nodiscard]] std::filesystem::path banner(std::size_t point) const;
  [[nodiscard]] std::filesystem::path gridpack(std::size_t point) const;
  [[nodiscard]] std::filesystem::path table() const;
};

/// Adds the weights of a reweight card to an event file, and prints their cross sections.
void reweight_in_place(const std::filesystem::path& events, const NamedText& card, const Host& host);

/// A heading, and a line for each finished run in a folder, or for the one named `only`.
[[nodiscard]] std::string stored_results(const std::filesystem::path& events, const std::string& only);

}  // namespace ampforge::script
