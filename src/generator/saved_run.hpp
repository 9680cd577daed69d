#pragma once

#include "generator/journal.hpp"
#include "generator/run.hpp"

namespace ampforge::generator {

/// A run as a gridpack or the journal of an unfinished run holds it. All but `adapted` is text as users write
/// it, so that later releases can read it.
struct Job {
  Job() = default;
  Job(const model::Model& model, const RunRequest& request);

  /// Throws InputError for bytes that `bytes` did not give.
  [[nodiscard]] static Job from_bytes(const std::string& bytes);
  [[nodiscard]] std::string bytes() const;
  /// Empty if its header has none.
  [[nodiscard]] std::string_view proc_card() const;
  /// The name of the first thing that would make their events differ, or empty.
  [[nodiscard]] std::string_view difference_from(const Job& other) const;

  std::string version;
  std::string model_name, processes, param_card, run_card, precision;
  bool zerowidth_tchannel = true;
  FlowUse flow = FlowUse::automatic;
  std::vector<io::HeaderBlock> header;
  std::string command, device;
  std::int64_t seed = 0;
  std::string adapted;  ///< See RunRequest.
};

/// What adaptation leaves, beside the integrands' `sampling`.
struct Adapted {
  std::vector<double> shares;
  Tally known;                        ///< A gridpack's integral.
  std::vector<GroupResult> unbiased;  ///< With a bias, the cross sections without it.
};

/// It holds nothing that depends on the device.
[[nodiscard]] std::string save_adapted(Integrands& integrands, const Adapted& adapted);
/// Sets and publishes the integrands' `sampling`. Changes nothing if the bytes are from a release whose
/// integrands differ.
[[nodiscard]] std::optional<Adapted> load_adapted(Integrands& integrands, const std::string& bytes);

/// The bytes of a gridpack file.
[[nodiscard]] std::string gridpack_of(const Job& job);

/// Throws InputError.
[[nodiscard]] Job read_gridpack(const std::filesystem::path& path);
/// The run that was writing `output` when it was stopped. Throws InputError.
[[nodiscard]] Job read_unfinished(const std::filesystem::path& output);

/// Where the journal of an event file is kept until that is whole.
[[nodiscard]] std::filesystem::path journal_path(const std::filesystem::path& output);

}  // namespace ampforge::generator
