#pragma once

#include <filesystem>

#include "amplitude/options.hpp"
#include "generator/settings.hpp"
#include "generator/team.hpp"
#include "io/lhe_reader.hpp"
#include "io/run_info.hpp"
#include "process/definition.hpp"

namespace ampforge::generator {

struct Hypothesis {
  model::Model model;
  std::vector<process::Definition> processes;
  io::WeightInfo weight;
};

struct Reweighting {
  std::vector<Hypothesis> hypotheses;  ///< The first is that of the events, and gets no weight.
  /// Compare the matrix elements of each event's own helicities, if the file has them, and not their sums.
  bool by_helicity = true;
  bool zerowidth_tchannel = true;
  Settings settings;  ///< Only `me_frame` and the beams' polarisations count.
  std::string device = "auto";
  amplitude::Precision precision = amplitude::Precision::f64;
};

struct ReweightResult {
  struct CrossSection {
    std::string id;
    double value = 0, error = 0;  ///< [pb]
  };

  std::uint64_t events = 0;
  CrossSection original;
  std::vector<CrossSection> weights;
};

/// Copies the events, each with a further weight for each hypothesis: its own, times the ratio of the squared
/// matrix elements. All other text stays as it is. Messages call the input `source`.
[[nodiscard]] ReweightResult reweight(io::LheReader& input, const std::string& source,
                                      const Reweighting& task, const std::filesystem::path& output,
                                      const Progress& progress);

}  // namespace ampforge::generator
