#include "generator/cut_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "generator/lund_cut.hpp"

namespace ampforge::generator {
namespace {

constexpr double heavy_above = 10;  // [GeV]; `ptheavy` looks at these.
constexpr double exempt_above =
    20;  // [GeV]; the cuts on single particles and pairs of a kind pass over these.

/// As a run card has it: a negative maximum is none.
struct Window {
  double min = 0;
  double max = -1;

  [[nodiscard]] bool is_open() const { return min <= 0 && max < 0; }
};

class CutLister {
 public:
  CutLister(const Settings& settings, const std::vector<FinalParticle>& particles)
      : s_(settings), particles_(particles), kinds_(particles, settings.maxjetflavor) {
    for (unsigned bit = 1; const FinalParticle& particle : particles) {
      if (settings.cut_decays || !particle.from_decay) subject_ |= bit;
      if (std::abs(particle.mass) > heavy_above) heavy_ |= bit;
      if (std::abs(particle.mass) <= exempt_above) light_ |= bit & subject_;
      bit <<= 1U;
    }
  }

  std::vector<Cut> list(std::span<const DecayedParticle> decayed) && {
    for (const DecayedParticle& particle : decayed) {
      const double reach = s_.bwcutoff * particle.width;
      add(Observable::mass, particle.products, {particle.mass - reach, particle.mass + reach});
    }
    for (const int photon : members_of(kinds_.photons)) add(Observable::pt, 1U << photon, {s_.ptgmin});
    add_merging_cuts();
    add_single_cuts();
    add_distances();
    add_pair_masses();
    add_cuts_by_code();
    add_lepton_cuts();
    add_jet_cuts();
    add_ranked(kinds_.b_quarks, 1, {s_.xptb});
    add_ranked(kinds_.photons, 1, {s_.xpta});
    if (heavy_ != 0) add_ranked(heavy_, 1, {s_.ptheavy});
    add(Observable::mass, kinds_.all, {s_.dsqrt_shat, s_.dsqrt_shatmax});
    std::ranges::sort(cuts_, std::less<>{});
    return std::move(cuts_);
  }

 private:
  void add(Observable observable, unsigned members, Window window, int rank = 0) {
    if (window.is_open()) return;
    cuts_.push_back(
        {observable, members, rank, std::max(window.min, 0.0), window.max < 0 ? Cut::unlimited : window.max});
  }

  /// An observable of absent particles counts as zero.
  void add_absent(Window window) {
    if (window.min > 0) cuts_.push_back({Observable::impossible});
  }

  void add_ranked(unsigned members, int rank, Window window) {
    if (std::popcount(members) < rank) return add_absent(window);
    if (std::has_single_bit(members)) return add(Observable::pt, members, window);
    add(Observable::ranked_pt, members, window, rank);
  }

  void add_summed(unsigned members, int rank, Window window) {
    if (rank <= 1) return add_ranked(members, 1, window);
    add(Observable::summed_pt, members, window, rank);
  }

  /// Each unordered pair with one particle from either set.
  static std::vector<unsigned> pairs(unsigned first, unsigned second) {
    std::vector<unsigned> result;
    for (const int i : members_of(first)) {
      for (const int j : members_of(second)) {
        const unsigned pair = 1U << i | 1U << j;
        if (i != j && std::ranges::find(result, pair) == result.end()) result.push_back(pair);
      }
    }
    return result;
  }

  [[nodiscard]] bool are_conjugate(unsigned pair) const {
    const std::vector<int> members = members_of(pair);
    return particles_[members[0]].pdg == -particles_[members[1]].pdg;
  }

  void add_each(unsigned members, Window pt, Window energy, Window rapidity) {
    for (const int i : members_of(members)) {
      add(Observable::pt, 1U << i, pt);
      add(Observable::energy, 1U << i, energy);
      add(Observable::rapidity, 1U << i, rapidity);
    }
  }

  void add_single_cuts() {
    add_each(kinds_.jets & light_, {s_.ptj, s_.ptjmax}, {s_.ej, s_.ejmax}, {s_.etajmin, s_.etaj});
    add_each(kinds_.b_quarks & light_, {s_.ptb, s_.ptbmax}, {s_.eb, s_.ebmax}, {s_.etabmin, s_.etab});
    add_each(kinds_.photons & light_, {s_.pta, s_.ptamax}, {s_.ea, s_.eamax}, {s_.etaamin, s_.etaa});
    add_each(kinds_.leptons & light_, {s_.ptl, s_.ptlmax}, {s_.el, s_.elmax}, {s_.etalmin, s_.etal});
  }

  void add_distances() {
    const auto between = [&](unsigned first, unsigned second, Window window) {
      for (const unsigned pair : pairs(first & light_, second & light_))
        add(Observable::delta_r, pair, window);
    };
    between(kinds_.jets, kinds_.jets, {s_.drjj, s_.drjjmax});
    between(kinds_.b_quarks, kinds_.b_quarks, {s_.drbb, s_.drbbmax});
    between(kinds_.leptons, kinds_.leptons, {s_.drll, s_.drllmax});
    between(kinds_.photons, kinds_.photons, {s_.draa, s_.draamax});
    between(kinds_.b_quarks, kinds_.jets, {s_.drbj, s_.drbjmax});
    between(kinds_.photons, kinds_.jets, {s_.draj, s_.drajmax});
    between(kinds_.jets, kinds_.leptons, {s_.drjl, s_.drjlmax});
    between(kinds_.photons, kinds_.b_quarks, {s_.drab, s_.drabmax});
    between(kinds_.b_quarks, kinds_.leptons, {s_.drbl, s_.drblmax});
    between(kinds_.photons, kinds_.leptons, {s_.dral, s_.dralmax});
  }

  void add_pair_masses() {
    const auto within = [&](unsigned members, Window window) {
      for (const unsigned pair : pairs(members & light_, members & light_)) {
        if (members == kinds_.leptons && !are_conjugate(pair)) continue;
        if (window.max >= 0 && window.max < window.min) {
          add(Observable::mass_veto, pair, {window.max, window.min});
        } else {
          add(Observable::mass, pair, window);
        }
      }
    };
    within(kinds_.jets, {s_.mmjj, s_.mmjjmax});
    within(kinds_.b_quarks, {s_.mmbb, s_.mmbbmax});
    within(kinds_.photons, {s_.mmaa, s_.mmaamax});
    within(kinds_.leptons, {s_.mmll, s_.mmllmax});
  }

  void add_cuts_by_code() {
    std::map<int, unsigned> by_code;
    for (const int i : members_of(subject_)) by_code[std::abs(particles_[i].pdg)] |= 1U << i;
    for (const auto& entry : by_code) {
      const auto at = [&]<class Value>(const std::map<int, Value>& values, Value otherwise) {
        return values.contains(entry.first) ? values.at(entry.first) : otherwise;
      };
      add_each(entry.second, {at(s_.pt_min_pdg, 0.0), at(s_.pt_max_pdg, -1.0)},
               {at(s_.e_min_pdg, 0.0), at(s_.e_max_pdg, -1.0)},
               {at(s_.eta_min_pdg, 0.0), at(s_.eta_max_pdg, -1.0)});
      const auto& only = s_.mxx_only_part_antipart;
      const bool only_conjugate = at(only, only.contains(0) && only.at(0));
      for (const unsigned pair : pairs(entry.second, entry.second)) {
        if (!only_conjugate || are_conjugate(pair)) add(Observable::mass, pair, {at(s_.mxx_min_pdg, 0.0)});
      }
    }
  }

  void add_lepton_cuts() {
    const unsigned both = kinds_.leptons | kinds_.neutrinos;
    if (kinds_.neutrinos != 0) add(Observable::pt, kinds_.neutrinos, {s_.misset, s_.missetmax});
    if (both != 0) {
      add(Observable::mass, both, {s_.mmnl, s_.mmnlmax});
    } else {
      add_absent({s_.mmnl});
    }
    for (const unsigned pair : pairs(both, both)) {
      if ((pair & kinds_.neutrinos) != 0 || are_conjugate(pair))
        add(Observable::pt, pair, {s_.ptllmin, s_.ptllmax});
    }
    add_ranked(kinds_.leptons, 1, {std::max(s_.ptl1min, s_.xptl), s_.ptl1max});
    add_ranked(kinds_.leptons, 2, {s_.ptl2min, s_.ptl2max});
    add_ranked(kinds_.leptons, 3, {s_.ptl3min, s_.ptl3max});
    add_ranked(kinds_.leptons, 4, {s_.ptl4min, s_.ptl4max});
  }

  void add_merging_cuts() {
    if (s_.ktdurham <= 0) return;
    const unsigned partons = merging_partons(s_, particles_);
    if (s_.has_hadron_beam()) add_each(partons, {s_.ktdurham}, {}, {});
    for (const unsigned pair : pairs(partons, partons)) {
      if (s_.has_hadron_beam()) {
        add(Observable::kt, pair, {s_.ktdurham * s_.dparameter});
      } else {
        add(Observable::durham, pair, {s_.ktdurham});
      }
    }
  }

  void add_jet_cuts() {
    const int count = std::popcount(kinds_.jets);
    const std::array<Window, 4> ranked{{{s_.ptj1min, s_.ptj1max},
                                        {s_.ptj2min, s_.ptj2max},
                                        {s_.ptj3min, s_.ptj3max},
                                        {s_.ptj4min, s_.ptj4max}}};
    const bool one_always_passes =
        std::ranges::any_of(std::span(ranked).first(std::min(count, 4)), &Window::is_open);
    for (int rank = 1; rank <= 4; ++rank) {
      if (s_.cutuse == 0 || rank > count) {
        add_ranked(kinds_.jets, rank, ranked.at(rank - 1));
      } else if (!one_always_passes) {
        add(Observable::ranked_pt_or, kinds_.jets, ranked.at(rank - 1), rank);
      }
    }
    add_ranked(kinds_.jets, 1, {s_.xptj});
    add_summed(kinds_.jets, count, {s_.htjmin, s_.htjmax});
    add_summed(kinds_.jets | kinds_.b_quarks, std::popcount(kinds_.jets | kinds_.b_quarks),
               {s_.ihtmin, s_.ihtmax});
    if (count >= 2) {
      add_summed(kinds_.jets, 2, {s_.ht2min, s_.ht2max});
      add(Observable::tag_rapidity, kinds_.jets, {s_.xetamin});
      add(Observable::tag_gap, kinds_.jets, {s_.deltaeta});
    }
    if (count >= 3) add_summed(kinds_.jets, 3, {s_.ht3min, s_.ht3max});
    if (count >= 4) add_summed(kinds_.jets, 4, {s_.ht4min, s_.ht4max});
  }

  const Settings& s_;
  const std::vector<FinalParticle>& particles_;
  Kinds kinds_;
  unsigned subject_ = 0;  ///< To the cuts on single particles and pairs.
  unsigned heavy_ = 0, light_ = 0;
  std::vector<Cut> cuts_;
};

}  // namespace

std::vector<Cut> list_cuts(const Settings& settings, const std::vector<FinalParticle>& particles,
                           std::span<const DecayedParticle> decayed) {
  AMPFORGE_EXPECT(particles.size() < 32);
  return CutLister(settings, particles).list(decayed);
}

}  // namespace ampforge::generator
