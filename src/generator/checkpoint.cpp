#include "generator/checkpoint.hpp"

#include "core/error.hpp"
#include "core/whole_file.hpp"

namespace ampforge::generator {
namespace {

namespace fs = std::filesystem;

/// A run that was killed could not remove its WholeFile.
void remove_partial_files(const fs::path& output) {
  const fs::path place = weakly_canonical(absolute(output));
  const std::string start = "." + place.filename().string() + ".";
  constexpr std::string_view pattern = "01234567.partial";
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(place.parent_path(), ignored)) {
    const std::string name = path.filename();
    if (name.size() == start.size() + pattern.size() && name.starts_with(start) && name.ends_with(".partial"))
      fs::remove(path, ignored);
  }
}

}  // namespace

void refuse_to_replace(const fs::path& path, bool overwrite) {
  if (!overwrite && is_regular_file(path) && file_size(path) > 0)
    throw InputError("{} exists; choose another name, or add --overwrite to replace it", path.string());
}

Checkpoint::Checkpoint(const RunRequest& request, bool leads)
    : output_(request.output.value_or("")), journal_(std::make_unique<Journal>()) {
  if (!leads || output_.empty() || (exists(output_) && !is_regular_file(output_))) return;
  // This reports a place that cannot be written to under the name that the user gave.
  static_cast<void>(WholeFile(output_));
  if (std::ranges::count(request.header, proc_card_block, &io::HeaderBlock::name) == 0) {
    refuse_to_replace(output_, request.overwrite);
    return;
  }
  journal_ = std::make_unique<Journal>(journal_path(output_));
  const std::optional<std::string> job = journal_->replay();
  if (job) remove_partial_files(output_);
  if (job && request.resume) {
    earlier_ = Job::from_bytes(*job);
    return;
  }
  refuse_to_replace(output_, request.overwrite);
  if (job && !request.overwrite && journal_->replay()) {
    throw InputError("{} holds an unfinished run; add --resume to complete it, or --overwrite to start anew",
                     journal_path(output_).string());
  }
}

void Checkpoint::begin(const Job& job) {
  if (!earlier_) {
    journal_->clear();
    return journal_->append(job.bytes());
  }
  if (const std::string_view what = job.difference_from(*earlier_); !what.empty()) {
    throw InputError(
        "the unfinished run of {} had another {}; give --resume and -o alone to complete it, or --overwrite "
        "in place of --resume to start anew",
        output_.string(), what);
  }
}

}  // namespace ampforge::generator
