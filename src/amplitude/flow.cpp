#include "amplitude/flow.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

int end_of_slots(const Flow& flow) {
  int slot = Flow::first_slot;
  while (slot < Flow::indices && flow.next[slot] != Flow::absent) slot += 3;
  return slot;
}

int before(const Flow& flow, int index) {
  return static_cast<int>(std::ranges::find(flow.next, index) - flow.next.begin());
}

/// Another slot of the same junction, in cyclic order.
int turned(int slot, int steps) {
  const int place = (slot - Flow::first_slot) % 3;
  return slot - place + (place + steps) % 3;
}

/// Sorts the junctions and the slots of each by the indices next to them. Returns the sign that this costs.
double sort_junctions(Flow& flow) {
  struct Junction {
    bool starts;
    std::array<int, 3> neighbours;
  };
  std::vector<Junction> junctions;
  double sign = 1;
  for (int first = Flow::first_slot; first < Flow::indices; first += 3) {
    if (flow.next[first] == Flow::absent) continue;
    Junction& junction = junctions.emplace_back(Junction{flow.next[first] != Flow::end, {}});
    std::array<int, 3>& beside = junction.neighbours;
    for (int i = 0; i < 3; ++i) beside[i] = junction.starts ? flow.next[first + i] : before(flow, first + i);
    if ((beside[1] - beside[0]) * (beside[2] - beside[0]) * (beside[2] - beside[1]) < 0) sign = -sign;
    std::ranges::sort(beside);
  }
  std::ranges::sort(junctions, {}, [](const Junction& one) { return std::tie(one.starts, one.neighbours); });
  std::fill(flow.next.begin() + Flow::first_slot, flow.next.end(), Flow::absent);
  std::int8_t slot = Flow::first_slot;
  for (const Junction& junction : junctions) {
    for (const int neighbour : junction.neighbours) {
      flow.next[slot] = junction.starts ? static_cast<std::int8_t>(neighbour) : Flow::end;
      if (!junction.starts) flow.next[neighbour] = slot;
      ++slot;
    }
  }
  return sign;
}

void add_normal_flow(ColourTensor& tensor, const Flow& flow, Number value, Fierz fierz) {
  for (int index = 0; index < Flow::second; ++index) {
    if (flow.next[index] == index) return;  // Generators are traceless.
  }
  const auto entry = tensor.try_emplace(flow, 0).first;
  entry->second = fierz == Fierz::exact ? entry->second + value : 1;
  if (std::norm(entry->second) <= 1e-24 * std::norm(value)) tensor.erase(entry);
}

}  // namespace

double Flow::remove(int index) {
  const std::int8_t after = std::exchange(next[index], absent);
  if (after == index) return colour_count;
  *std::ranges::find(next, index) = after;
  return 1;
}

bool Flow::starts_string(int index) const {
  return next[index] != absent && std::memchr(&next, index, indices) == nullptr;
}

int Flow::representation(int index) const {
  if (next[index] == absent) return 1;
  const int size = next[index + second] == absent ? 3 : 6;
  if (next[index] == end) return -size;
  return starts_string(index) ? size : 8;
}

bool Flow::is_plain() const {
  return std::memcmp(&next[second], &Flow().next[second], indices - second) == 0;
}

Flow Flow::renamed(std::span<const int> names) const {
  const auto name = [&](int index) {
    const int own = index % second;
    return index >= 0 && index < first_slot && own < std::ssize(names) ? index - own + names[own] : index;
  };
  Flow result;
  for (int index = 0; index < indices; ++index) {
    if (next[index] != absent) result.next[name(index)] = static_cast<std::int8_t>(name(next[index]));
  }
  return result;
}

Flow Flow::reversed() const {
  Flow result;
  for (int index = 0; index < indices; ++index) {
    if (starts_string(index)) result.next[index] = end;
    if (next[index] >= 0) result.next[next[index]] = static_cast<std::int8_t>(index);
  }
  return result;
}

Flow Flow::times(const Flow& other) const {
  const int shift = end_of_slots(*this) - first_slot;
  const int count = end_of_slots(other);
  if (count + shift > indices) throw InputError("the colour structure has too many epsilon tensors");
  const auto moved = [&](int index) { return index < first_slot ? index : index + shift; };
  Flow result = *this;
  for (int index = 0; index < count; ++index) {
    if (other.next[index] != absent)
      result.next[moved(index)] = static_cast<std::int8_t>(moved(other.next[index]));
  }
  return result;
}

// Each call removes two junctions.
// NOLINTNEXTLINE(misc-no-recursion)
void add_flow(ColourTensor& tensor, const Flow& flow, Number value, Fierz fierz) {
  if (flow.is_plain()) return add_normal_flow(tensor, flow, value, fierz);
  for (int start = Flow::first_slot; start < Flow::indices; ++start) {
    const int end = flow.next[start];
    if (end < Flow::first_slot) continue;
    // epsilon_ijk epsilon^ilm = delta_j^l delta_k^m - delta_j^m delta_k^l.
    for (const int crossed : {0, 1}) {
      Flow joined = flow;
      joined.next[start] = joined.next[end] = Flow::absent;
      double factor = 1 - 2 * crossed;
      for (const int step : {1, 2}) {
        const int from = turned(end, step);
        const int to = turned(start, crossed == 0 ? step : 3 - step);
        joined.next[from] = static_cast<std::int8_t>(to);
        factor *= joined.remove(from);
        factor *= joined.remove(to);
      }
      add_flow(tensor, joined, factor * value, fierz);
    }
    return;
  }
  Flow sorted = flow;
  const double sign = sort_junctions(sorted);
  add_normal_flow(tensor, sorted, sign * value, fierz);
}

}  // namespace ampforge::amplitude
