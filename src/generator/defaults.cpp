#include "generator/defaults.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "generator/beams.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {
namespace {

using Processes = std::span<const process::Definition>;

/// The PDG codes that one beam supplies.
std::set<int> incoming_codes(const model::Model& model, Processes processes, int side) {
  std::set<int> codes;
  for (const process::Definition& definition : processes) {
    if (side >= std::ssize(definition.initial)) continue;
    for (const int particle : definition.initial[side]) codes.insert(model.particles[particle].pdg);
  }
  return codes;
}

template <class Value>
void set_default(Settings& settings, std::string_view name, Value Settings::*member,
                 std::type_identity_t<Value> value) {
  if (!settings.was_given(name)) settings.*member = value;
}

void settle_decay(const model::Model& model, const process::Definition& definition, Settings& settings) {
  settings.lpp1 = settings.lpp2 = 0;
  if (!settings.was_given("dynamical_scale_choice") && settings.custom_scale.empty())
    set_default(settings, "fixed_ren_scale", &Settings::fixed_ren_scale, true);
  set_default(settings, "scale", &Settings::scale, model.mass(definition.initial[0][0]));
  for (const char* cut : {"ptj", "pta", "ptl", "drjj", "drll", "draa", "draj", "drjl", "dral"}) {
    if (!settings.was_given(cut)) assign_setting(cut, "0", "default", settings);
  }
  for (const char* cut : {"etaj", "etaa", "etal"}) {
    if (!settings.was_given(cut)) assign_setting(cut, "-1", "default", settings);
  }
}

void settle_beams(const model::Model& model, Processes processes, Settings& settings) {
  const std::array codes{incoming_codes(model, processes, 0), incoming_codes(model, processes, 1)};
  const std::array hadron{std::ranges::any_of(codes[0], is_parton), std::ranges::any_of(codes[1], is_parton)};
  for (int side = 0; side < 2; ++side) {
    const auto set = [&](std::string_view stem, double value) {
      const std::string name = fmt::format("{}{}", stem, side + 1);
      if (!settings.was_given(name)) assign_setting(name, fmt::format("{}", value), "default", settings);
    };
    set("lpp", hadron.at(side) ? 1 : 0);
    if (hadron.at(side)) continue;
    const int code = *codes.at(side).begin();
    const bool neutrino = std::abs(code) == 12 || std::abs(code) == 14 || std::abs(code) == 16;
    set("ebeam", hadron.at(1 - side) || neutrino ? 1000 : 500);
    if (neutrino) set("polbeam", code > 0 ? -100 : 100);
  }
}

std::vector<std::string> override_cuts(Settings& settings) {
  std::vector<std::string> notes;
  const auto replace = [&](std::string_view cause, std::string_view name, double& setting, double value) {
    if (setting != value) notes.push_back(fmt::format("{} sets {} to {}", cause, name, value));
    setting = value;
  };
  if (settings.ptgmin > 0) {
    replace("ptgmin", "pta", settings.pta, 0);
    replace("ptgmin", "draj", settings.draj, 0);
  }
  if (settings.ickkw > 0 && settings.use_syst) replace("use_syst", "alpsfact", settings.alpsfact, 1);
  if (settings.xqcut <= 0) return notes;
  const auto follow_xqcut = [&](std::string_view name, double& setting, bool automatic) {
    if (automatic && setting >= 0) return replace("xqcut", name, setting, settings.xqcut);
    if (setting > settings.xqcut) replace("xqcut", name, setting, 0);
  };
  follow_xqcut("ptj", settings.ptj, settings.auto_ptj_mjj && settings.ktscheme == 1);
  follow_xqcut("mmjj", settings.mmjj, settings.auto_ptj_mjj);
  replace("xqcut", "drjj", settings.drjj, 0);
  replace("xqcut", "drjl", settings.drjl, 0);
  return notes;
}

/// Whether a process with the most particles is one with the fewest and jets.
bool mixes_jet_multiplicities(const model::Model& model, Processes processes) {
  const auto size = [](const process::Definition& definition) { return definition.final.size(); };
  const process::Definition& shortest = *std::ranges::min_element(processes, {}, size);
  const std::size_t most = size(*std::ranges::max_element(processes, {}, size));
  const auto holds_jet = [&](const std::vector<int>& label) {
    return std::ranges::any_of(label, [&](int particle) {
      return std::abs(model.particles[particle].pdg) <= 5 || model.particles[particle].pdg == 21;
    });
  };
  return most > size(shortest) && std::ranges::any_of(processes, [&](const process::Definition& longest) {
           std::vector<std::vector<int>> rest = longest.final;
           for (const std::vector<int>& label : shortest.final) {
             const auto same = std::ranges::find_if(rest, [&](const std::vector<int>& other) {
               return std::ranges::find_first_of(label, other) != label.end();
             });
             if (same != rest.end()) rest.erase(same);
           }
           return size(longest) == most && std::ranges::all_of(rest, holds_jet);
         });
}

/// Whether a diagram couples a gluon to coloured particles by no power of the order QCD. A shower has no
/// such emission, so MadGraph does not cluster these processes unasked.
bool emits_gluons_outside_qcd(const model::Model& model, Processes processes) {
  const auto qcd = std::ranges::find(model.orders, "QCD", &model::CouplingOrder::name) - model.orders.begin();
  const auto is_anomalous = [&](const model::Vertex& vertex) {
    return (qcd == std::ssize(model.orders) || vertex.orders[qcd] == 0) &&
           std::ranges::any_of(vertex.particles, [&](int i) { return model.particles[i].pdg == 21; }) &&
           std::ranges::all_of(vertex.particles, [&](int i) { return model.particles[i].colour != 1; });
  };
  if (std::ranges::none_of(model.vertices, is_anomalous)) return false;
  for (const process::Group& group : group_subprocesses(model, processes)) {
    for (const process::Current& current : group.recursion.currents) {
      for (const process::Join& join : current.joins) {
        if (is_anomalous(model.vertices[join.vertex])) return true;
      }
    }
  }
  return false;
}

std::string describe_beam(int lpp, double energy, double polarisation) {
  return fmt::format("{} of {} GeV{}", lpp == 0 ? "particles" : "protons", energy,
                     polarisation == 0 ? "" : fmt::format(" polarised to {}%", polarisation));
}

void add_collision_defaults(const model::Model& model, Processes processes, Defaults& defaults) {
  Settings& settings = defaults.settings;
  settle_beams(model, processes, settings);
  defaults.notes.push_back(fmt::format("Beams: {} on {}",
                                       describe_beam(settings.lpp1, settings.ebeam1, settings.polbeam1),
                                       describe_beam(settings.lpp2, settings.ebeam2, settings.polbeam2)));
  settings.use_syst = settings.has_hadron_beam();
  std::set<int> codes = incoming_codes(model, processes, 0);
  codes.merge(incoming_codes(model, processes, 1));
  for (const int code : codes) {
    if (std::abs(code) <= 6) settings.maxjetflavor = std::max(settings.maxjetflavor, std::abs(code));
  }
  if (settings.has_hadron_beam()) settings.asrwgtflavor = settings.maxjetflavor;
  if (settings.maxjetflavor > 4)
    defaults.notes.push_back(
        fmt::format("maxjetflavor is {}, since the beams hold that quark", settings.maxjetflavor));
  if (codes.contains(23) || codes.contains(24) || codes.contains(-24)) {
    defaults.notes.emplace_back(
        "The incoming W or Z is the beam itself; MadGraph's default, to radiate it from a lepton, is not "
        "supported");
  }
}

}  // namespace

Defaults madgraph_defaults(const model::Model& model, Processes processes) {
  AMPFORGE_EXPECT(!processes.empty());
  Defaults defaults;
  Settings& settings = defaults.settings;
  settings.pdlabel1 = settings.pdlabel2 = "nn23lo1";
  settings.dynamical_scale_choice = -1;
  settings.pdgs_for_merging_cut.clear();
  for (const model::Particle& particle : model.particles) {
    if (particle.colour != 1 && particle.pdg > 0) settings.pdgs_for_merging_cut.push_back(particle.pdg);
  }
  std::ranges::sort(settings.pdgs_for_merging_cut);
  if (processes[0].initial.size() == 1) {
    remove_cuts(settings);
    settings.lpp1 = settings.lpp2 = 0;
    defaults.notes.emplace_back("A decay: no beams and no cuts");
  } else {
    add_collision_defaults(model, processes, defaults);
  }
  const bool anomalous = emits_gluons_outside_qcd(model, processes);
  if (processes[0].initial.size() == 2 && mixes_jet_multiplicities(model, processes)) {
    settings.ickkw = anomalous ? 0 : 1;
    settings.xqcut = 30;
    settings.systematics_arguments.emplace_back("--alps=0.5,1,2");
    settings.drjj = settings.drjl = 0;
    defaults.notes.emplace_back(
        anomalous ? "The processes differ by jets, but MLM merging does not suit their vertices: ickkw = 0, "
                    "xqcut = 30"
                  : "The processes differ by jets, so MLM merging is on: ickkw = 1, xqcut = 30");
  }
  if (std::ranges::any_of(processes, &process::Definition::has_squared_orders)) {
    settings.use_syst = false;
    settings.dynamical_scale_choice = 3;
    defaults.notes.emplace_back("With squared orders, the scale is HT/2: dynamical_scale_choice = 3");
  } else if (anomalous) {
    settings.dynamical_scale_choice = 3;
    defaults.notes.emplace_back(
        "A gluon vertex has no QCD order, so the scale is HT/2: dynamical_scale_choice = 3");
  } else if (settings.has_hadron_beam()) {
    defaults.notes.emplace_back("The scale comes from clustering: dynamical_scale_choice = -1");
  }
  return defaults;
}

std::vector<std::string> settle_settings(const model::Model& model, Processes processes, Settings& settings) {
  AMPFORGE_EXPECT(!processes.empty());
  if (processes[0].initial.size() == 1) {
    settle_decay(model, processes[0], settings);
  } else {
    settle_beams(model, processes, settings);
  }
  return override_cuts(settings);
}

}  // namespace ampforge::generator
