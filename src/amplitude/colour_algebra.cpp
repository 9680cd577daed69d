#include "amplitude/colour_algebra.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

constexpr int max_vertex_legs = 8;
constexpr int first_vertex_index = Flow::open_index + 1;
constexpr int first_summed_index = first_vertex_index + max_vertex_legs;

Flow chain(std::span<const int> indices, bool closed) {
  Flow flow;
  for (std::size_t i = 0; i + 1 < indices.size(); ++i)
    flow.next[indices[i]] = static_cast<std::int8_t>(indices[i + 1]);
  flow.next[indices.back()] = closed ? static_cast<std::int8_t>(indices.front()) : Flow::end;
  return flow;
}

Flow string(const std::vector<int>& indices) { return chain(indices, false); }
Flow trace(const std::vector<int>& indices) { return chain(indices, true); }

void add(ColourTensor& tensor, const Flow& flow, Number value) {
  for (int index = 0; index < Flow::indices; ++index) {
    if (flow.next[index] == index) return;  // Generators are traceless.
  }
  const auto entry = tensor.try_emplace(flow, 0).first;
  const double size = std::norm(value);
  entry->second += value;
  if (std::norm(entry->second) <= 1e-24 * size) tensor.erase(entry);
}

ColourTensor product(const ColourTensor& first, const ColourTensor& second) {
  ColourTensor result;
  for (const auto& [a, a_value] : first) {
    for (const auto& [b, b_value] : second) {
      Flow both = a;
      for (int index = 0; index < Flow::indices; ++index) {
        if (b.next[index] != Flow::absent) both.next[index] = b.next[index];
      }
      result.emplace(both, a_value * b_value);
    }
  }
  return result;
}

/// Sums over two indices set equal. They may both be absent, as for a colour singlet.
ColourTensor contract(const ColourTensor& tensor, int x, int y, Fierz fierz) {
  ColourTensor result;
  const auto add_without = [&](Flow flow, Number value) {
    value *= flow.remove(x);
    value *= flow.remove(y);
    add(result, flow, value);
  };
  for (const auto& [flow, value] : tensor) {
    Flow linked = flow;
    if (flow.next[x] == Flow::absent) {
      add(result, flow, value);
    } else if (flow.next[x] == Flow::end || flow.next[y] == Flow::end) {
      const bool x_ends = flow.next[x] == Flow::end;
      linked.next[x_ends ? x : y] = static_cast<std::int8_t>(x_ends ? y : x);
      add_without(linked, value);
    } else {
      std::swap(linked.next[x], linked.next[y]);
      add_without(linked, value);
      if (fierz == Fierz::exact) add_without(flow, -value / colour_count);
    }
  }
  return result;
}

ColourTensor renamed(const ColourTensor& tensor, int from, int to) {
  std::vector<int> names(from + 1);
  std::iota(names.begin(), names.end(), 0);
  names[from] = to;
  ColourTensor result;
  for (const auto& [flow, value] : tensor) result.emplace(flow.renamed(names), value);
  return result;
}

ColourTensor factor_colour(const model::TensorFactor& factor, const std::vector<int>& indices,
                           std::span<const int> representations) {
  constexpr double generator = 1 / std::numbers::sqrt2;  // The UFO's T in units of t.
  const std::size_t count = indices.size();
  if (factor.name == "T" && count >= 2) {
    std::vector<int> order{indices[count - 2]};
    order.insert(order.end(), indices.begin(), indices.end() - 2);
    order.push_back(indices.back());
    return {{string(order), std::pow(generator, count - 2)}};
  }
  if (factor.name == "Tr" && count >= 2) return {{trace(indices), std::pow(generator, count)}};
  if ((factor.name == "f" || factor.name == "d") && count == 3) {
    const Number value = factor.name == "f" ? Number{0, -generator} : generator;
    return {{trace(indices), value},
            {trace({indices[0], indices[2], indices[1]}), factor.name == "f" ? -value : value}};
  }
  if (factor.name == "Identity" && count == 2 && factor.indices[0] > 0) {
    const int representation = representations[factor.indices[0] - 1];
    if (representation == 8) return {{trace(indices), 1}};
    if (representation == 3) return {{string(indices), 1}};
    if (representation == -3) return {{string({indices[1], indices[0]}), 1}};
  }
  throw InputError("the colour tensor {} is not supported", factor.name);
}

}  // namespace

double Flow::remove(int index) {
  const std::int8_t after = std::exchange(next[index], absent);
  if (after == index) return colour_count;
  *std::ranges::find(next, index) = after;
  return 1;
}

bool Flow::starts_string(int index) const {
  return next[index] != absent && std::ranges::find(next, index) == next.end();
}

Flow Flow::renamed(std::span<const int> names) const {
  const auto name = [&](int index) { return index >= 0 && index < std::ssize(names) ? names[index] : index; };
  Flow result;
  for (int index = 0; index < indices; ++index) {
    if (next[index] != absent) result.next[name(index)] = static_cast<std::int8_t>(name(next[index]));
  }
  return result;
}

ColourTensor leg_colour(int leg, int representation) {
  switch (representation) {
    case 1: return {{Flow(), 1}};
    case 3: return {{string({leg, Flow::open_index}), 1}};
    case -3: return {{string({Flow::open_index, leg}), 1}};
    case 8: return {{trace({leg, Flow::open_index}), 1}};
    default: throw InputError("particles of the colour representation {} are not supported", representation);
  }
}

ColourTensor vertex_colour(const model::TensorSum& structure, std::span<const int> representations,
                           Fierz fierz) {
  if (representations.size() > max_vertex_legs) throw InputError("it has more than {} legs", max_vertex_legs);
  ColourTensor sum;
  for (const model::TensorProduct& term : structure) {
    ColourTensor tensor{{Flow(), term.coefficient}};
    std::multimap<int, int> summed;
    for (const model::TensorFactor& factor : term.factors) {
      std::vector<int> indices;
      for (const int index : factor.indices) {
        indices.push_back(index > 0 ? first_vertex_index + index - 1
                                    : first_summed_index + static_cast<int>(summed.size()));
        if (indices.back() >= Flow::indices)
          throw InputError("its colour structure has too many summed indices");
        if (index < 0) summed.emplace(index, indices.back());
      }
      tensor = product(tensor, factor_colour(factor, indices, representations));
    }
    for (auto pair = summed.begin(); pair != summed.end(); std::advance(pair, 2)) {
      if (summed.count(pair->first) != 2) throw InputError("a summed colour index does not appear twice");
      tensor = contract(tensor, pair->second, std::next(pair)->second, fierz);
    }
    for (const auto& [flow, value] : tensor) add(sum, flow, value);
  }
  return sum;
}

ColourTensor join_colours(const ColourTensor& vertex, std::span<const ColourTensor* const> currents,
                          Fierz fierz) {
  ColourTensor result = vertex;
  for (int leg = 0; leg < std::ssize(currents); ++leg) {
    if (currents[leg] == nullptr) continue;
    result = contract(product(result, *currents[leg]), first_vertex_index + leg, Flow::open_index, fierz);
  }
  const auto open = static_cast<int>(std::ranges::find(currents, nullptr) - currents.begin());
  return renamed(result, first_vertex_index + open, Flow::open_index);
}

ColourTensor close_colours(const ColourTensor& first, const ColourTensor& second, Fierz fierz) {
  return contract(product(renamed(first, Flow::open_index, first_vertex_index), second), first_vertex_index,
                  Flow::open_index, fierz);
}

}  // namespace ampforge::amplitude
