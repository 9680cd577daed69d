// Sources: S. Catani et al., hep-ph/0109231; J. Alwall et al., arXiv:0706.2569; V. Hirschi and O. Mattelaer,
// arXiv:1507.00020; and the behaviour of MadEvent 3.5.7.

#include "generator/cluster_history.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

using process::Subset;

constexpr int no_leg = -1;

/// A leg, or the line that several have merged into.
struct Branch {
  int particle = contact_line;
  int colour = 2;       ///< The size of its representation. A contact line counts as coloured.
  bool jet = false;     ///< A gluon, or a quark up to `maxjetflavor`.
  bool parton = false;  ///< The same, or a quark up to `asrwgtflavor`.
  bool pure = false;    ///< Made of jets by QCD alone.
  /// The final legs that carry it on: one for a quark or gluon, two if it has split into quarks or decayed.
  std::array<int, 2> carriers{no_leg, no_leg};

  [[nodiscard]] bool coloured() const { return colour > 1; }
};

class HistoryReader {
 public:
  HistoryReader(const model::Model& model, const Settings& settings, std::span<const process::Leg> legs,
                std::span<const Line> graph, std::span<const Merge> merges, std::span<const double> hardness)
      : model_(model), settings_(settings), merges_(merges), hardness_(hardness), stages_(legs.size()) {
    const Subset all = (1U << legs.size()) - 1;
    for (int leg = 0; leg < std::ssize(legs); ++leg) {
      Branch& branch = branches_[1U << leg] = branch_of(legs[leg].particle);
      branch.pure = branch.jet;
      if (leg >= 2) branch.carriers[0] = leg;
    }
    for (const Merge& merge : merges) {
      const auto line =
          std::ranges::find(graph, (merge.legs() & 2U) == 0 ? merge.legs() : all ^ merge.legs(), &Line::legs);
      AMPFORGE_EXPECT(line != graph.end());
      branches_[merge.legs()] = branch_of(line->particle);
      if (merge.is_initial()) beams_.at(merge.side()) = merge.legs();
    }
    core_ = all ^ beams_[0] ^ beams_[1];
  }

  Reading read() && {
    for (int side = 0; side < 2; ++side)
      radiating_.at(side) = coloured_.at(side) = branches_[1U << side].coloured();
    for (int vertex = 0; vertex < core(); ++vertex) {
      const Merge& merge = merges_[vertex];
      if (merge.is_initial()) {
        follow_beam(merge.side(), vertex, merge.first, merge.second, merge.legs());
      } else {
        follow_splitting(merge);
      }
    }
    for (int side = 0; side < 2; ++side)
      follow_beam(side, core(), beams_.at(side), core_, beams_.at(1 - side));
    settle_jets();
    const auto ends_in_core = [&](const Reading::Side& side) {
      return !side.ladder.empty() && side.ladder.back() == core();
    };
    reading_.strong_s_channel = !merges_.empty() && !merges_.back().is_initial() &&
                                is_strong(merges_.back()) &&
                                std::ranges::all_of(reading_.sides, ends_in_core);
    find_emissions();
    find_resolutions();
    return std::move(reading_);
  }

 private:
  /// The stage of a leg that is a jet whatever follows.
  static constexpr int certain = 1;

  [[nodiscard]] int core() const { return static_cast<int>(merges_.size()); }

  [[nodiscard]] Branch branch_of(int index) const {
    if (index == contact_line) return {};
    const model::Particle& particle = model_.particles[index];
    const int code = std::abs(particle.pdg);
    const bool jet = code == 21 || code <= settings_.maxjetflavor;
    return {index, std::abs(particle.colour), jet, jet || code <= settings_.asrwgtflavor};
  }

  [[nodiscard]] bool is_strong(const Merge& merge) {
    return branches_[merge.first].coloured() && branches_[merge.second].coloured() &&
           branches_[merge.legs()].coloured();
  }

  [[nodiscard]] bool makes_jet(const Merge& merge) {
    if (!is_strong(merge)) return false;
    if (merge.is_initial()) return branches_[merge.second].jet;
    const Branch& mother = branches_[merge.legs()];
    const auto emits = [&](Subset emitted, Subset other) {
      return branches_[emitted].jet && (mother.jet || mother.particle == branches_[other].particle);
    };
    return emits(merge.first, merge.second) || emits(merge.second, merge.first);
  }

  /// The line of one beam comes in as `before`, emits a cluster and goes on as `after`.
  void follow_beam(int side, int vertex, Subset before, Subset emitted, Subset after) {
    Reading::Side& own = reading_.sides.at(side);
    const Branch& cluster = branches_[emitted];
    if (own.first < 0) own.first = vertex;
    if (coloured_.at(side)) own.central = vertex;
    if (radiating_.at(side)) own.ladder.push_back(vertex);
    coloured_.at(side) = coloured_.at(side) && branches_[after].coloured();
    radiating_.at(side) = radiating_.at(side) && cluster.pure && branches_[after].jet;
    // Each vertex that is no emission of a jet starts a stage, and so does the first emission after it.
    const bool interrupts = !cluster.pure || !branches_[before].jet || !branches_[after].jet;
    if (interrupts || interrupted_) ++stage_;
    interrupted_ = interrupts;
    // A gluon is a jet anywhere, or nothing would screen its soft pole.
    if (cluster.pure)
      stages_[cluster.carriers[0]] = radiating_.at(side) || cluster.colour == 8 ? certain : stage_;
  }

  [[nodiscard]] std::array<int, 2> carriers_of(const Merge& merge) {
    const Branch& mother = branches_[merge.legs()];
    const Branch& first = branches_[merge.first];
    const Branch& second = branches_[merge.second];
    if (mother.colour == 3) return {(first.colour == 3 ? first : second).carriers[0], no_leg};
    if (mother.colour < 3) {
      if (mother.particle == first.particle) return {first.carriers[0], no_leg};
      if (mother.particle == second.particle) return {second.carriers[0], no_leg};
      return {first.carriers[0], second.carriers[0]};
    }
    if (first.coloured() != second.coloured()) return (first.coloured() ? first : second).carriers;
    const bool first_leads = first.colour == 8 && second.colour == 8 && first.pure != second.pure
                                 ? first.pure
                                 : hardness_[first.carriers[0]] > hardness_[second.carriers[0]];
    const Branch& leading = first_leads ? first : second;
    if (first.colour != 3 || second.colour != 3) return leading.carriers;
    return {leading.carriers[0], (first_leads ? second : first).carriers[0]};
  }

  void follow_splitting(const Merge& merge) {
    Branch& mother = branches_[merge.legs()];
    mother.carriers = carriers_of(merge);
    if (makes_jet(merge)) {
      for (const Subset daughter : {merge.first, merge.second}) {
        if (std::has_single_bit(daughter) && branches_[daughter].jet)
          stages_[std::countr_zero(daughter)] = certain;
      }
      mother.pure = mother.jet && branches_[merge.first].pure && branches_[merge.second].pure;
      return;
    }
    if (is_strong(merge)) return;
    // The quarks that carry a line into an electroweak vertex belong to the hard process.
    const auto [first, second] = mother.carriers;
    const auto is_octet = [&](int leg) { return branches_[1U << leg].colour == 8; };
    const bool any_coloured =
        mother.coloured() || branches_[merge.first].coloured() || branches_[merge.second].coloured();
    if (is_octet(first) ? mother.colour == 8 : any_coloured && (second == no_leg || stages_[second] > 0))
      stages_[first] = 0;
    if (second != no_leg && !is_octet(second) && mother.colour != 8) stages_[second] = 0;
  }

  /// Beyond a vertex that is no emission, only the stage that leads on to a radiating beam holds jets.
  void settle_jets() {
    const int radiating = (radiating_[0] ? 1 : 0) + (radiating_[1] ? 1 : 0);
    for (int leg = 2; leg < std::ssize(stages_); ++leg) {
      const int stage = stages_[leg];
      if (stage == certain || (stage > certain && (radiating == 2 || stage > stage_ - radiating)))
        reading_.jets |= 1U << leg;
    }
    const auto is_jet_leg = [&](Subset legs) {
      return std::has_single_bit(legs) && (legs & reading_.jets) != 0;
    };
    for (int vertex = 0; vertex < core(); ++vertex) {
      if (is_jet_leg(merges_[vertex].first) || is_jet_leg(merges_[vertex].second))
        reading_.jet_births.push_back(vertex);
    }
  }

  void find_emissions() {
    std::map<Subset, bool> showers;  // Whether a shower could have made the line and all that it holds.
    for (int leg = 0; leg < std::ssize(stages_); ++leg) {
      const Branch& own = branches_[1U << leg];
      showers[1U << leg] = own.parton && (leg < 2 || !own.jet || (reading_.jets >> leg & 1U) != 0);
    }
    for (int vertex = 0; vertex < core(); ++vertex) {
      const Merge& merge = merges_[vertex];
      const bool whole = branches_[merge.legs()].parton && showers[merge.first] && showers[merge.second];
      showers[merge.legs()] = whole;
      if (merge.is_initial() ? whole : is_strong(merge) && (showers[merge.first] || showers[merge.second]))
        reading_.emissions.push_back(vertex);
    }
  }

  void find_resolutions() {
    reading_.resolved_at.resize(stages_.size());
    Subset hard = 0;
    for (int vertex = 0; vertex < core(); ++vertex) {
      const Merge& merge = merges_[vertex];
      for (const Subset daughter : {merge.first, merge.second}) {
        bool resolved = makes_jet(merge) && branches_[daughter].pure;
        for (const int leg : branches_[daughter].carriers) {
          if (leg == no_leg) continue;
          resolved = resolved && (reading_.jets >> leg & 1U) != 0;
          if (!resolved && reading_.resolved_at[leg].empty()) hard |= 1U << leg;
          if (resolved && (hard >> leg & 1U) == 0) reading_.resolved_at[leg].push_back(vertex);
        }
      }
    }
  }

  const model::Model& model_;
  const Settings& settings_;
  std::span<const Merge> merges_;
  std::span<const double> hardness_;
  std::map<Subset, Branch> branches_;
  std::array<Subset, 2> beams_{1, 2};  ///< With all that they absorb.
  Subset core_ = 0;                    ///< The final cluster that is left.
  std::array<bool, 2> coloured_{}, radiating_{};
  int stage_ = certain;
  bool interrupted_ = false;
  std::vector<int> stages_;  ///< By leg: the stage in which it was emitted, or 0 if it is no jet.
  Reading reading_;
};

}  // namespace

Reading read_history(const model::Model& model, const Settings& settings, std::span<const process::Leg> legs,
                     std::span<const Line> graph, std::span<const Merge> merges,
                     std::span<const double> hardness) {
  return HistoryReader(model, settings, legs, graph, merges, hardness).read();
}

}  // namespace ampforge::generator
