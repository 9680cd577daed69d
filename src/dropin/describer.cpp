#include "dropin/describer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "dropin/numbering.hpp"
#include "process/subprocesses.hpp"
#include "widths/automatic.hpp"

namespace ampforge::dropin {
namespace {

Described with_particles(Description description, const interop::Evaluator& subprocess) {
  if (!subprocess.matrix_element().recursion().vetoed.empty())
    throw InputError("a drop-in cannot know the window of '$'; use '$$' or '/', or `ampforge run`");
  Described result{std::move(description)};
  for (const process::Leg& leg : subprocess.legs()) {
    result.description.masses.push_back(subprocess.model().mass(leg.particle));
    result.pdg_codes.push_back(subprocess.model().particles[leg.particle].pdg);
  }
  return result;
}

/// Another process or model would give wrong events without a sign.
void check_channels(const interop::Evaluator& subprocess, const Numbering& numbering) {
  const Matching matching(subprocess, weight_kernel(subprocess, true), numbering);
  if (matching.channels.empty())
    throw InputError("it has too many diagrams to weigh one by one; use `ampforge run`");
  std::vector<bool> is_met(numbering.channels.size());
  for (const std::vector<int>& channels : matching.channels) {
    for (const int channel : channels) is_met[channel] = true;
  }
  const auto lacking = std::ranges::count(is_met, false);
  const auto surplus = std::ranges::count_if(matching.channels, &std::vector<int>::empty);
  if (lacking + surplus > 0) {
    throw InputError(
        "{} of its channels have no diagram in ampforge, and {} diagrams no channel; name its process and "
        "model, and a param card in which none of its couplings is zero",
        lacking, surplus);
  }
}

}  // namespace

Describer::Describer(Wishes wishes, const MadEventFolder* folder) : wishes_(std::move(wishes)) {
  common_.complex_mass_scheme =
      wishes_.complex_mass_scheme || (folder != nullptr && folder->complex_mass_scheme);
  common_.t_channel_widths = !wishes_.zero_width_t_channel && (folder == nullptr || folder->t_channel_widths);
  common_.process = wishes_.process;
  common_.subprocess = wishes_.subprocess;
  common_.device = wishes_.device == "auto" ? "cpu" : wishes_.device;
  const std::string name = !wishes_.model.empty() ? wishes_.model : folder != nullptr ? folder->model : "sm";
  model::ParamCard card(name, {.complex_mass_scheme = common_.complex_mass_scheme});
  if (!wishes_.param_card.empty()) card.read_file(wishes_.param_card);
  common_.model = card.location();
  model_ = std::make_shared<const model::Model>(widths::load_model(card));
}

Described Describer::alone() const {
  const interop::Evaluator subprocess(model_, {common_.process, common_.subprocess});
  Described result = with_particles(common_, subprocess);
  result.description.numbering = own_numbering(subprocess, weight_kernel(subprocess, true));
  return result;
}

Described Describer::within(const MadEventSubprocess& folder) const {
  Description description = common_;
  if (wishes_.process.empty()) {
    description.process = folder.process();
  } else {
    description.subprocess = particle_names(folder);
  }
  description.numbering = folder.numbering;
  const interop::Evaluator subprocess(model_, {description.process, description.subprocess});
  Described result = with_particles(std::move(description), subprocess);
  if (result.pdg_codes != folder.codes) {
    throw InputError("its particles are {}; give the process on the command line",
                     fmt::join(folder.codes, " "));
  }
  check_channels(subprocess, folder.numbering);
  return result;
}

Description Describer::unplaced() const {
  static_cast<void>(process::parse_processes(*model_, wishes_.process));
  Description description = common_;
  if (wishes_.model.empty()) description.model.clear();
  return description;
}

std::string Describer::particle_names(const MadEventSubprocess& folder) const {
  std::vector<process::Leg> legs;
  for (const int code : folder.codes) {
    const std::optional<int> particle = process::particle_with_code(*model_, code);
    if (!particle) throw InputError("the model {} has no particle {}", model_->name, code);
    legs.push_back({*particle, std::ssize(legs) < folder.incoming});
  }
  return process::describe(*model_, legs);
}

Description placed(const Description& unplaced, const std::filesystem::path& subprocess_folder) {
  const MadEventFolder folder(subprocess_folder.parent_path().parent_path());
  const MadEventSubprocess subprocess(subprocess_folder);
  if (!subprocess.has_merging_channels)
    throw InputError("this library has the bridge of MadGraph 3.7.1; export into the older folder itself");
  const Describer describer({.process = unplaced.process,
                             .model = unplaced.model,
                             .complex_mass_scheme = unplaced.complex_mass_scheme,
                             .zero_width_t_channel = !unplaced.t_channel_widths,
                             .device = unplaced.device},
                            &folder);
  return describer.within(subprocess).description;
}

}  // namespace ampforge::dropin
