#include "generator/resonance_colours.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "generator/final_state.hpp"

namespace ampforge::generator {
namespace {

/// The lines that leave a set of legs, all taken as outgoing: its colours and its anticolours.
using OpenLines = std::array<std::vector<int>, 2>;

OpenLines open_lines(std::span<const Tags> legs, unsigned members, int incoming) {
  OpenLines open;
  for (const int leg : members_of(members)) {
    for (int place = 0; place < 2; ++place) {
      const int tag = legs[leg].at(place);
      const int kind = place ^ (tag < 0 ? 1 : 0) ^ (leg < incoming ? 1 : 0);
      if (tag != 0 && std::erase(open.at(1 - kind), std::abs(tag)) == 0)
        open.at(kind).push_back(std::abs(tag));
    }
  }
  return open;
}

/// The tags of a particle whose lines are exactly these.
std::optional<Tags> direct_tags(const OpenLines& open, int colour) {
  const auto& [colours, anticolours] = open;
  const auto has = [&](std::size_t first, std::size_t second) {
    return open[0].size() == first && open[1].size() == second;
  };
  if (colour == 1 && (has(0, 0) || has(3, 0) || has(0, 3))) return Tags{};
  if (colour == 3 && has(1, 0)) return Tags{colours[0], 0};
  if (colour == -3 && has(0, 1)) return Tags{0, anticolours[0]};
  if (colour == 8 && has(1, 1)) return Tags{colours[0], anticolours[0]};
  if (colour == 6 && has(2, 0)) return Tags{colours[0], -colours[1]};
  if (colour == -6 && has(0, 2)) return Tags{-anticolours[1], anticolours[0]};
  return std::nullopt;
}

/// Finds the lines of the triplets that decay to two antitriplets, and of their conjugates.
class JunctionFinder {
 public:
  JunctionFinder(std::vector<Tags>& legs, int incoming) : legs_(legs), incoming_(incoming) {
    for (const Tags& tags : legs) last_tag_ = std::max({last_tag_, std::abs(tags[0]), std::abs(tags[1])});
  }

  /// Returns false if it does not decay so.
  bool add(const ColouredResonance& resonance, std::optional<Tags>& tags) {
    const int kind = resonance.colour > 0 ? 0 : 1;
    const OpenLines open = open_lines(legs_, resonance.legs, incoming_);
    if (std::abs(resonance.colour) != 3 || !open.at(kind).empty() || open.at(1 - kind).size() != 2)
      return false;
    decays_.push_back({resonance.legs, kind, open.at(1 - kind), &tags});
    return true;
  }

  void connect() {
    unsigned outside = (1U << legs_.size()) - 1;
    for (const Decay& decay : decays_) outside &= ~decay.legs;
    OpenLines loose = open_lines(legs_, outside, incoming_);
    // What the decays and the other legs have in common is no line that ends at a junction.
    for (Decay& decay : decays_) {
      for (const int tag : decay.lines)
        decay.shared += static_cast<int>(std::erase(loose.at(decay.kind), tag));
    }
    for (Decay& decay : decays_) {
      for (Decay& other : decays_) {
        if (decay.kind < other.kind && !*decay.tags && !*other.tags) connect_pair(decay, other);
      }
    }
    for (Decay& decay : decays_) {
      if (*decay.tags) continue;
      std::vector<int>& partners = loose.at(1 - decay.kind);
      if (decay.shared == 2) {  // It is made at a junction too.
        renew(decay);
        assign(decay, ++last_tag_);
      } else if (decay.shared == 0 && !partners.empty()) {
        assign(decay, partners.back());
        partners.pop_back();
      }
    }
  }

 private:
  struct Decay {
    unsigned legs;
    int kind;  ///< 0 for a triplet.
    std::vector<int> lines;
    std::optional<Tags>* tags;
    int shared = 0;
  };

  static void assign(const Decay& decay, int tag) {
    *decay.tags = decay.kind == 0 ? Tags{tag, 0} : Tags{0, tag};
  }

  void renew(const Decay& decay) {
    for (const int old : decay.lines) {
      ++last_tag_;
      for (const int leg : members_of(decay.legs)) {
        std::ranges::replace(legs_[leg], old, last_tag_);
        std::ranges::replace(legs_[leg], -old, -last_tag_);
      }
    }
  }

  /// Two epsilon tensors, multiplied out, join one product of each decay. The other two lead to the
  /// production.
  void connect_pair(const Decay& first, const Decay& second) {
    const auto common = std::ranges::find_first_of(first.lines, second.lines);
    if (common == first.lines.end()) return;
    const auto other_line = [&](const Decay& decay) {
      return decay.lines[decay.lines[0] == *common ? 1 : 0];
    };
    assign(first, other_line(second));
    assign(second, other_line(first));
    renew(first);
    renew(second);
  }

  std::vector<Tags>& legs_;
  int incoming_;
  int last_tag_ = 0;
  std::vector<Decay> decays_;
};

}  // namespace

std::vector<std::optional<Tags>> resonance_colours(std::span<const ColouredResonance> resonances,
                                                   std::vector<Tags>& legs, int incoming) {
  std::vector<std::optional<Tags>> tags(resonances.size());
  // From the innermost out, a decay at a junction takes the place of its products.
  JunctionFinder junctions(legs, incoming);
  std::vector<std::size_t> at_junction;
  for (std::size_t i = resonances.size(); i-- > 0;) {
    const auto holds = [&](std::size_t inner) { return (resonances[inner].legs & resonances[i].legs) != 0; };
    if (std::ranges::none_of(at_junction, holds) && junctions.add(resonances[i], tags[i]))
      at_junction.push_back(i);
  }
  if (!at_junction.empty()) junctions.connect();
  for (std::size_t i = 0; i < resonances.size(); ++i) {
    if (std::ranges::find(at_junction, i) != at_junction.end()) continue;
    std::vector<Tags> seen = legs;
    for (const std::size_t inner : at_junction) {
      if (!tags[inner] || (resonances[inner].legs & ~resonances[i].legs) != 0) continue;
      for (Tags own = tags[inner].value_or(Tags{}); const int leg : members_of(resonances[inner].legs))
        seen[leg] = std::exchange(own, {});
    }
    tags[i] = direct_tags(open_lines(seen, resonances[i].legs, incoming), resonances[i].colour);
  }
  return tags;
}

}  // namespace ampforge::generator
