#include "generator/integrands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/cluster_scales.hpp"
#include "generator/divergences.hpp"
#include "generator/scales.hpp"
#include "process/diagrams.hpp"

namespace ampforge::generator {
namespace {

bool has_phase_space(const Beams& beams, const Cuts& cuts) {
  const double s = beams.energy() * beams.energy();
  const double highest = cuts.max_mass_squared((1U << cuts.masses().size()) - 1);
  return cuts.min_shat() < s && (beams.hadrons() > 0 ? cuts.min_shat() : s) <= highest;
}

}  // namespace

std::string describe(std::span<const process::Definition> processes) {
  std::string text;
  for (const process::Definition& definition : processes)
    text += (text.empty() ? "" : "; ") + definition.text;
  return text;
}

Integrands::Integrands(RunSetup setup, std::span<const process::Definition> processes)
    : setup_(std::move(setup)), process_(describe(processes)), workspaces_(device::thread_count()) {
  setup_.beams = make_beams(setup_.model, processes[0], setup_.settings);
  for (const process::Definition& definition : processes) {
    if (make_beams(setup_.model, definition, setup_.settings).sides != setup_.beams.sides) {
      throw InputError("processes '{}' and '{}' need different beams; run them apart", processes[0].text,
                       definition.text);
    }
    if (definition.final.size() == 1 && definition.decays.empty() && setup_.beams.hadrons() == 0) {
      throw InputError(
          "process '{}': beams of fixed energy cannot make a single particle; add its decay products",
          definition.text);
    }
  }
  const std::vector<process::Group> groups = group_subprocesses(setup_.model, processes);
  std::map<int, std::set<std::pair<int, int>>> incoming_pairs;
  for (const process::Group& group : groups) {
    for (const process::Subprocess& member : group.members)
      incoming_pairs[group.number].insert(incoming_pair(member));
  }
  for (const process::Group& group : groups) add_group(group, incoming_pairs[group.number]);
  if (integrands_.empty()) {
    throw ZeroCrossSection(
        "process '{}' has no phase space: the final masses and the cuts cannot be met with {:.6g} GeV; {}",
        process_, setup_.beams.energy(),
        setup_.beams.is_decay ? "choose lighter decay products"
                              : "raise ebeam1 and ebeam2, or loosen the cuts");
  }
  for (const Integrand& integrand : integrands_) refuse_hidden_divergences(setup_, process_, integrand);
  if (setup_.beams.hadrons() > 0) prepare_densities();
}

backend::Target Integrands::choose_target(std::string_view device) const {
  double dearest = 0;
  for (const Integrand& integrand : integrands_) dearest = std::max(dearest, integrand.cost());
  constexpr double trial_operations = 1e4;
  const double trials_per_event = std::pow(4, static_cast<int>(most_legs_) - 3);
  // A GPU takes seconds to compile each integrand, so a process with many must be that much longer to repay
  // it.
  const auto start_ups = static_cast<double>(size());
  return backend::choose_target(device, static_cast<double>(setup_.settings.nevents) * trials_per_event *
                                            (dearest + trial_operations) / start_ups);
}

void Integrands::compile(backend::Target target) {
  setup_.target = target;
  if (setup_.pdf) setup_.pdf_values.emplace(backend::Queue(setup_.target), setup_.pdf->values());
  setup_.weight_program = backend::compile(Integrand::weight_kernel(), setup_.target);
  device::parallel_for(size(), [this](std::size_t index) { integrands_[index].compile(); });
}

void Integrands::add_group(const process::Group& group, const std::set<std::pair<int, int>>& incoming_pairs) {
  struct Part {
    Treatment treatment;
    std::vector<process::Subprocess> members;
  };
  std::vector<Part> parts;
  for (const process::Subprocess& member : group.members) {
    Part own{treatment_of(setup_, group.recursion, member, incoming_pairs)};
    if (!has_phase_space(setup_.beams, own.treatment.cuts)) continue;
    auto part = std::ranges::find(parts, own.treatment, &Part::treatment);
    if (part == parts.end()) part = parts.insert(part, std::move(own));
    part->members.push_back(member);
  }
  if (parts.empty()) return;
  // Each diagram may become a channel with a grid of its own.
  constexpr double most_diagrams = 100'000;
  if (const double diagrams = count_diagrams(group.recursion); diagrams > most_diagrams) {
    throw InputError(
        "'{}' has {:.0f} diagrams, and the limit for events is {:.0f}; take fewer particles or lower "
        "coupling orders",
        describe(setup_.model, group.recursion.legs), diagrams, most_diagrams);
  }
  most_legs_ = std::max(most_legs_, group.recursion.legs.size());
  const amplitude::MatrixElement matrix_element(setup_.model, group.recursion);
  for (Part& part : parts) {
    integrands_.emplace_back(setup_, static_cast<int>(size()), group.number, matrix_element,
                             std::move(part.members), std::move(part.treatment));
    record_columns_ = std::max(record_columns_, integrands_.back().record_columns());
  }
}

void Integrands::prepare_densities() {
  setup_.pdf_set = load_pdf_set(setup_.settings);
  const double energy = setup_.beams.energy();
  PdfReach reach{1, INFINITY, 0, INFINITY};
  std::set<int> pdgs;
  for (const Integrand& integrand : integrands_) {
    const auto [lowest, highest] = scale_bounds(setup_.settings, integrand.cuts(), energy);
    reach = {std::min(reach.x_min, integrand.cuts().min_shat() / (energy * energy)),
             std::min({reach.q_min, lowest.mu_f[0].literal(), lowest.mu_f[1].literal()}),
             std::max({reach.q_max, highest.mu_f[0].literal(), highest.mu_f[1].literal()}),
             std::min(reach.mu_r_min, lowest.mu_r.literal())};
    for (const process::Subprocess& member : integrand.members()) {
      for (int leg = 0; leg < 2; ++leg) {
        const Beam& beam = setup_.beams.sides[member.positions[leg]];
        if (beam.hadron) pdgs.insert(code_in_proton(setup_.model, beam, member.particles[leg]));
      }
    }
  }
  const Settings& settings = setup_.settings;
  if (needs_clustering(settings) && (settings.clusters_scale() || settings.ickkw > 0)) {
    reach.q_min = std::min(reach.q_min, least_clustered_scale);
    reach.mu_r_min = 0;
  }
  if (settings.ickkw > 0) {
    // The core of a clustered event has at least 1 GeV.
    reach.x_min = std::min(reach.x_min, 1 / (energy * energy));
    reach.q_min /= std::max(settings.scalefact, 1.0);
    for (int quark = -settings.maxjetflavor; quark <= settings.maxjetflavor; ++quark)
      pdgs.insert(quark == 0 ? 21 : quark);
  }
  setup_.pdf.emplace(*setup_.pdf_set, std::vector(pdgs.begin(), pdgs.end()), reach);
}

std::size_t Integrands::chunk_size() const {
  return setup_.target == backend::Target::cuda ? 1U << 15U : 512;
}

void Integrands::add_chunks(std::size_t index, const Integrand::Trials& trials, std::size_t slices,
                            std::vector<Chunk>& all) const {
  const std::size_t length = slices * chunk_size();
  for (std::size_t done = 0; done < trials.count; done += length)
    all.push_back({index, {trials.first + done, std::min(length, trials.count - done), trials.phase}});
}

std::vector<Integrands::Chunk> Integrands::chunks(const std::vector<Integrand::Trials>& trials) const {
  std::vector<Chunk> all;
  for (std::size_t index = 0; index < size(); ++index) add_chunks(index, trials[index], 1, all);
  return all;
}

std::vector<Integrands::Chunk> Integrands::trial_chunks(const std::vector<Integrand::Trials>& trials) const {
  std::vector<Chunk> all;
  for (std::size_t index = 0; index < size(); ++index) {
    const double slices = std::clamp(0.4 / integrands_[index].sampling().sieve.survival, 1.0, 128.0);
    add_chunks(index, trials[index], static_cast<std::size_t>(slices), all);
  }
  return all;
}

Workspace& Integrands::workspace() {
  std::optional<Workspace>& own = workspaces_[device::thread_index()];
  if (!own) own.emplace(setup_.target, static_cast<int>(most_legs_), record_columns_, chunk_size());
  return *own;
}

void Integrands::check_weights(std::size_t index, Workspace& own, std::size_t count) const {
  const Integrand& integrand = integrands_[index];
  const std::span weights = own.weights.column(Workspace::weight).first(count);
  const auto bad = static_cast<std::size_t>(
      std::ranges::find_if(weights, [](double w) { return !std::isfinite(w); }) - weights.begin());
  if (bad == count) return;
  own.trials.download(own.queue, count);
  own.points.download(own.queue, count);
  if (const auto pole = static_cast<int>(own.trials.column(Workspace::singular_pole)[bad]); pole > 0) {
    refuse_divergence(index, integrand.channels().poles[pole - 1]);
  }
  std::vector<double> momenta(4 * integrand.recursion().legs.size());
  for (int column = 0; column < std::ssize(momenta); ++column)
    momenta[column] = own.points.column(column)[bad];
  const double scale = std::min(own.trials.column(Workspace::scale)[bad],
                                own.points.column(amplitude::Columns{integrand.legs()}.scale())[bad]);
  if (!setup_.settings.custom_scale.empty() && !(scale > 0)) {
    throw InputError("custom_scale is {} for an event of '{}'; it must be positive wherever the cuts pass",
                     scale, describe(setup_.model, integrand.recursion().legs));
  }
  if (const double bias = integrand.weight_record().bias(own.trials, bad);
      !(bias > 0 && std::isfinite(bias))) {
    throw InputError("the bias is {} for an event of '{}'; it must be positive wherever the cuts pass", bias,
                     describe(setup_.model, integrand.recursion().legs));
  }
  throw RunError(
      "a weight of '{}' is {}, so no result can be trusted; check the param card and the cuts. The momenta "
      "were: {}",
      describe(setup_.model, integrand.recursion().legs), std::isnan(weights[bad]) ? "NaN" : "infinite",
      fmt::join(momenta, " "));
}

void Integrands::refuse_divergence(std::size_t integrand, const Pole& pole) const {
  generator::refuse_divergence(setup_.model, process_, integrands_[integrand], pole);
}

}  // namespace ampforge::generator
