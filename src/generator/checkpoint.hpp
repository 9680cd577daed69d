#pragma once

#include "generator/saved_run.hpp"

namespace ampforge::generator {

/// Guards a run's event file, and keeps the journal from which a stopped run is resumed. The journal holds
/// the Job, the adapted state unless that has it, and then each round of trials.
class Checkpoint {
 public:
  /// Throws InputError if the run would destroy a sample or an unfinished run unasked. It keeps nothing
  /// unless the events go to a regular file, the header has a proc card, and this rank `leads`.
  Checkpoint(const RunRequest& request, bool leads);

  /// The job of the run that is resumed, if any.
  [[nodiscard]] const std::optional<Job>& earlier() const { return earlier_; }
  /// Stores the job. Throws InputError if it is not the one that is resumed.
  void begin(const Job& job);
  [[nodiscard]] Journal& journal() { return *journal_; }

 private:
  std::filesystem::path output_;
  std::unique_ptr<Journal> journal_;
  std::optional<Job> earlier_;
};

/// Throws InputError if a file that is not empty would be replaced without `overwrite`.
void refuse_to_replace(const std::filesystem::path& path, bool overwrite);

}  // namespace ampforge::generator
