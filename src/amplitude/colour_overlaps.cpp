#include "amplitude/colour_overlaps.hpp"

#include <algorithm>

namespace ampforge::amplitude {
namespace {

using process::max_legs;

/// `contract_legs` of plain flows, quickly. In U(N) it is N for each closed line; each gluon from `first` on
/// then gets its -1/N term.
double overlap_from(const Flow& a, const Flow& b, int first) {
  for (int leg = first; leg < max_legs; ++leg) {
    if (a.next[leg] < 0 || a.starts_string(leg)) continue;
    if (a.next[leg] == leg || b.next[leg] == leg) return 0;
    Flow short_a = a;
    Flow short_b = b;
    const double factor = short_a.remove(leg) * short_b.remove(leg) / colour_count;
    return overlap_from(a, b, leg + 1) - factor * overlap_from(short_a, short_b, leg + 1);
  }
  double value = 1;
  std::uint32_t seen = 0;
  for (int start = 0; start < max_legs; ++start) {
    if (a.next[start] < 0 || (seen >> start & 1U) != 0) continue;
    value *= colour_count;
    for (int leg = start; (seen >> leg & 1U) == 0;
         leg = static_cast<int>(std::ranges::find(b.next, a.next[leg]) - b.next.begin())) {
      seen |= 1U << leg;
    }
  }
  return value;
}

}  // namespace

void Overlaps::set_first(const Flow& flow) {
  first_ = flow;
  if (!plain_) return;
  names_.fill(-1);
  int count = 0;
  for (int start = 0; start < 2 * max_legs; ++start) {
    if (start < max_legs && !flow.starts_string(start)) continue;
    for (int leg = start % max_legs; leg >= 0 && names_[leg] < 0; leg = flow.next[leg]) names_[leg] = count++;
  }
  known_ = &by_first_[key(flow)];
}

double Overlaps::with(const Flow& second) {
  if (!plain_) return contract_legs(first_, second);
  const auto [known, is_new] = known_->try_emplace(key(second), 0);
  if (is_new) known->second = overlap_from(first_, second, 0);
  return known->second;
}

std::uint64_t Overlaps::key(const Flow& flow) const {
  std::uint64_t packed = 0;
  for (int leg = 0; leg < max_legs; ++leg) {
    const int next = flow.next[leg];
    if (next == Flow::absent) continue;
    packed |= static_cast<std::uint64_t>(next < 0 ? 1 : names_[next] + 2) << 4 * names_[leg];
  }
  return packed;
}

bool is_plain(const ColourBasis& basis) {
  return std::ranges::all_of(basis.vectors(), [](const ColourTensor& vector) {
    return std::ranges::all_of(vector, [](const auto& entry) { return entry.first.is_plain(); });
  });
}

}  // namespace ampforge::amplitude
