#include "widths/automatic.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/strong_coupling.hpp"
#include "model/running.hpp"
#include "widths/channels.hpp"
#include "widths/partial_width.hpp"

namespace ampforge::widths {
namespace {

/// As in MadGraph, the share of three-body decays beyond which the corrections to open decays count too.
constexpr double three_body_threshold = 0.0025;

/// [GeV] MadGraph leaves out a coloured particle's modes that are narrower. Here it is done only while they
/// are a small share of the width.
constexpr double qcd_scale = 0.1;
constexpr double largest_soft_share = 0.2;

model::Model with_default_running(model::Model model) {
  const double at_z_mass = model.alpha_s;
  model::set_running(model, 5,
                     [&](double scale) { return generator::two_loop_alpha_s(at_z_mass, scale).literal(); });
  return model;
}

double sum_of_modes(const Decays& decays) {
  double sum = 0;
  for (const DecayMode& mode : decays.modes) sum += mode.width;
  return sum;
}

class WidthCalculation {
 public:
  WidthCalculation(model::ParamCard card, std::span<const int> codes, const Options& options)
      : card_(std::move(card)), options_(options) {
    std::vector<model::CardKey> automatic;
    for (const model::ParamCard::Entry& entry : card_.entries()) {
      if (entry.open != "auto") continue;
      automatic.push_back(entry.key);
      card_.set(entry.key, 0);
    }
    model_ = with_default_running(card_.model());
    for (int index = 0; const model::Particle& particle : model_.particles) {
      const std::optional<model::CardKey> key = card_.width_key(particle.pdg);
      const bool is_named =
          std::ranges::count(codes, particle.pdg) + std::ranges::count(codes, -particle.pdg) != 0;
      if (particle.anti >= index && (is_named || (key && std::ranges::count(automatic, *key) != 0))) {
        parents_.push_back(index);
        all_.push_back(
            {.parent = particle, .mass = model_.mass(particle), .is_in_card = key && owns(*key, particle)});
      }
      ++index;
    }
  }

  std::vector<Decays> run(model::ParamCard& card) && {
    const DecayChannels channels(model_);
    add_modes(channels, [&](std::size_t i) { return channels.two_body(parents_[i]); });
    const auto has_three_body = [&](int parent) { return !channels.three_body(parent).empty(); };
    if (options_.max_bodies > 2 && std::ranges::any_of(parents_, has_three_body)) add_three_body_modes();
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (options_.max_bodies > 2 && all_[i].modes.empty() && channels.is_unstable(parents_[i])) {
        throw InputError(
            "{} is unstable, but none of its decays is into two or three particles; give its width as a "
            "number",
            all_[i].parent.name);
      }
      tidy(all_[i]);
    }
    write();
    card = std::move(card_);
    return std::move(all_);
  }

 private:
  /// Where particles share a width, it is that of the one under whose code the card has it.
  [[nodiscard]] bool owns(const model::CardKey& key, const model::Particle& particle) const {
    const auto is_listed = [&](const model::Particle& other) { return key.code == std::vector{other.pdg}; };
    return is_listed(particle) || is_listed(model_.particles[particle.anti]) ||
           std::ranges::none_of(model_.particles, is_listed);
  }

  /// Their propagators take the two-body widths.
  void add_three_body_modes() {
    write();
    model_ = with_default_running(card_.model());
    const DecayChannels channels(model_);
    std::vector<double> two_body;
    for (const Decays& decays : all_) two_body.push_back(decays.width);
    add_modes(channels, [&](std::size_t i) { return channels.three_body(parents_[i]); });
    add_modes(channels, [&](std::size_t i) {
      const bool matters = all_[i].width > (1 + three_body_threshold) * two_body[i];
      return matters ? channels.three_body_corrections(parents_[i]) : std::set<Products>{};
    });
  }

  void add_modes(const DecayChannels& channels,
                 const std::function<std::set<Products>(std::size_t)>& products_of) {
    struct Job {
      std::size_t parent;
      Products products;
      double width = 0;
    };
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      for (const Products& products : products_of(i)) jobs.push_back({i, products});
    }
    device::parallel_for(jobs.size(), [&](std::size_t index) {
      Job& job = jobs[index];
      job.width = partial_width(model_, channels.diagrams(parents_[job.parent], job.products),
                                1e-7 * all_[job.parent].width);
    });
    for (const Job& job : jobs) {
      if (job.width <= 0) continue;
      DecayMode& mode = all_[job.parent].modes.emplace_back(DecayMode{{}, job.width});
      for (const int product : job.products) mode.daughters.push_back(model_.particles[product]);
      all_[job.parent].width += job.width;
    }
  }

  void tidy(Decays& decays) const {
    // What is left of a mode that a symmetry forbids.
    constexpr double rounding = 1e-15;
    std::erase_if(decays.modes, [&](const DecayMode& mode) {
      return mode.width < (mode.daughters.size() > 2 ? options_.min_ratio : rounding) * decays.width;
    });
    std::ranges::stable_sort(decays.modes, std::greater{}, &DecayMode::width);
    decays.width = sum_of_modes(decays);
    if (decays.parent.colour == 1 || options_.keeps_soft_modes) return;
    Decays hard = decays;
    std::erase_if(hard.modes, [](const DecayMode& mode) { return mode.width < qcd_scale; });
    hard.width = sum_of_modes(hard);
    hard.soft_width = decays.width - hard.width;
    if (hard.soft_width > largest_soft_share * decays.width) return;
    if (hard.soft_width > 1e-3 * decays.width) {
      fmt::print(stderr,
                 "ampforge: warning: as in MadGraph, the width of {} leaves out modes below {} GeV, which "
                 "are {:.1f}% of it; `ampforge widths --keep-soft-modes` keeps them\n",
                 decays.parent.name, qcd_scale, 100 * hard.soft_width / decays.width);
    }
    decays = std::move(hard);
  }

  void write() {
    for (const Decays& decays : all_) {
      const std::optional<model::CardKey> key = card_.width_key(decays.parent.pdg);
      if (!key || !decays.is_in_card) continue;
      card_.set(*key, decays.width);
      // The table is for the code that the card lists, which may be the antiparticle's.
      const bool is_conjugate = key->code == std::vector{-decays.parent.pdg};
      std::vector<model::Branching> table;
      for (const DecayMode& mode : decays.modes) {
        table.push_back({mode.width / decays.width, {}});
        for (const model::Particle& daughter : mode.daughters) {
          table.back().daughters.push_back(is_conjugate ? model_.particles[daughter.anti].pdg : daughter.pdg);
        }
      }
      card_.set_decay_table(is_conjugate ? -decays.parent.pdg : decays.parent.pdg, std::move(table));
    }
  }

  model::ParamCard card_;
  Options options_;
  model::Model model_;
  std::vector<int> parents_;  ///< Indices into the model's particles, one for each of `all_`.
  std::vector<Decays> all_;
};

}  // namespace

std::vector<Decays> compute_widths(model::ParamCard& card, std::span<const int> codes,
                                   const Options& options) {
  if (options.max_bodies < 2 || options.max_bodies > 3) {
    throw InputError("widths are computed with two or three decay products, not {}", options.max_bodies);
  }
  return WidthCalculation(card, codes, options).run(card);
}

void fill_automatic(model::ParamCard& card, const Options& options) {
  if (std::ranges::count(card.entries(), "auto", &model::ParamCard::Entry::open) != 0)
    compute_widths(card, {}, options);
}

model::Model load_model(model::ParamCard card) {
  fill_automatic(card);
  return with_default_running(card.model());
}

}  // namespace ampforge::widths
