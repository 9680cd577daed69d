#include "script/folder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <random>

#include "core/text.hpp"
#include "script/other_programs.hpp"

namespace ampforge::script {
namespace {

constexpr int folder_format = 1;
constexpr std::string_view state_file = "ampforge_state.txt";

std::string state_text(std::int64_t seed) {
  return fmt::format("# Kept by ampforge. The cards are yours to edit.\nformat {}\nseed {}\n", folder_format,
                     seed);
}

std::int64_t leading_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

bool is_process_folder(const Plan& plan, const std::filesystem::path& path) {
  return plan.has_file(path / "Cards/proc_card_mg5.dat") &&
         (plan.has_file(path / state_file) || plan.has(path / "SubProcesses"));
}

/// FNV-1a.
std::uint64_t fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001b3;
  return hash;
}

/// The files that users edit, with their fingerprints as MadGraph 3.5.7 writes them.
constexpr std::array<std::pair<std::string_view, std::uint64_t>, 4> fortran_hooks{
    {{"cuts.f", 0xa645cdc7a1f6880a},
     {"setscales.f", 0xfc97e1b66ebf0417},
     {"dummy_fct.f", 0x2a8b14212fab0849},
     {"reweight.f", 0x1bb6003b31ad739b}}};

void clear_the_way(Context& context, const std::filesystem::path& path, Existing existing) {
  Plan& plan = context.plan;
  if (plan.has_file(path))
    throw InputError("{} is a file; choose another name for the folder", path.string());
  if (plan.list(path).empty()) return;
  plan.lock(path);
  if (existing == Existing::keep_events || lies_in(full_path("."), full_path(path))) {
    if (!plan.has(path / "Cards")) return;
    context.note(fmt::format("The earlier cards are kept in {}", plan.set_aside(path / "Cards").string()));
  } else if (!is_process_folder(plan, path)) {
    throw InputError(
        "{} exists and is no process folder; choose another name, or add -noclean to write beside what it "
        "holds",
        path.string());
  } else if (existing == Existing::erase) {
    plan.erase(path);
  } else {
    context.note(fmt::format("The earlier {} is kept as {}; 'output -f' would erase it", path.string(),
                             plan.set_aside(path).string()));
  }
}

}  // namespace

void Folder::create(Context& context, const std::filesystem::path& path, Existing existing,
                    const std::string& proc_card, const std::string& run_card,
                    const std::string& param_card) {
  Plan& plan = context.plan;
  // A link to the folder outlives its erasure.
  const std::filesystem::path full = full_path(path);
  clear_the_way(context, path, existing);
  plan.make_folder(full);
  plan.lock(full);
  plan.make_folder(full / "Events");
  // The folder must exist for a copied cuts.f to arrive, and so to be noticed.
  plan.write(full / "SubProcesses/README",
             "ampforge compiles no Fortran, and refuses to launch if cuts.f or setscales.f is put here.\n"
             "Write your own cuts and scales as custom_cut and custom_scale in Cards/run_card.dat.\n");
  if (!plan.has(full / state_file)) plan.write(full / state_file, state_text(0));
  for (const std::string_view ending : {".dat", "_default.dat"}) {
    plan.write(full / fmt::format("Cards/run_card{}", ending), run_card);
    plan.write(full / fmt::format("Cards/param_card{}", ending), param_card);
  }
  plan.write(full / "Cards/proc_card_mg5.dat", proc_card);
}

Folder::Folder(Context& context, std::filesystem::path path) : context_(&context), path_(std::move(path)) {
  Plan& plan = context.plan;
  if (!plan.has(path_)) {
    const std::set<std::string> names = plan.list(full_path(path_).parent_path());
    throw InputError(
        "there is no folder {}{}; 'output' makes one", path_.string(),
        suggestion(full_path(path_).filename().string(), std::vector(names.begin(), names.end())));
  }
  if (!plan.has_file(card("proc_card_mg5")))
    throw InputError("{} is no process folder: it lacks Cards/proc_card_mg5.dat", path_.string());
  plan.lock(path_);
  if (plan.has(path_ / state_file)) read_state();
  for (const char* folder : {"SubProcesses", "Cards", "Source"}) check_fortran(path_ / folder);
}

void Folder::read_state() {
  const std::filesystem::path file = path_ / state_file;
  const std::string text = context_->plan.read(file);
  std::int64_t format = 0;
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() == 2 && words[0] == "format") format = leading_number(words[1]);
    if (words.size() == 2 && words[0] == "seed") seed_ = leading_number(words[1]);
  }
  if (format > folder_format) {
    throw InputError("{} has format {}, from a later ampforge; this one reads up to {}, so upgrade it",
                     file.string(), format, folder_format);
  }
  if (format < 1 || seed_ < 0)
    throw InputError("{} is damaged; remove it, which loses only the last seed", file.string());
}

void Folder::check_fortran(const std::filesystem::path& folder) const {
  for (const auto& [name, unedited] : fortran_hooks) {
    const std::filesystem::path file = folder / name;
    if (context_->plan.has_file(file) && fingerprint(context_->plan.read(file)) != unedited)
      refuse_fortran(file.string());
  }
}

std::filesystem::path Folder::card(std::string_view name) const {
  return path_ / fmt::format("Cards/{}.dat", name);
}

std::string Folder::next_run() const {
  constexpr std::string_view prefix = "run_";
  std::int64_t highest = 0;
  for (const std::string& name : context_->plan.list(events())) {
    if (name.starts_with(prefix)) highest = std::max(highest, leading_number(name.substr(prefix.size(), 18)));
  }
  return fmt::format("{}{:02}", prefix, highest + 1);
}

std::int64_t Folder::take_seed(std::int64_t given) {
  // Seeds stay within MadGraph's range. A stride at the golden section of it visits them all, and keeps the
  // later runs of one job far from the seeds of its neighbours, which people number 1, 2, 3.
  constexpr std::int64_t range = 900'000'000;
  constexpr std::int64_t stride = 556'230'593;
  const std::int64_t last = seed_ != 0 ? seed_ : std::int64_t{std::random_device{}()};
  seed_ = given != 0 ? given : (last % range + stride - 1) % range + 1;
  return seed_;
}

void Folder::save_seed() { context_->plan.write(path_ / state_file, state_text(seed_)); }

}  // namespace ampforge::script
