#include "amplitude/colour_algebra.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

constexpr int max_vertex_legs = 8;
constexpr int first_vertex_index = Flow::open_index + 1;
constexpr int first_summed_index = first_vertex_index + max_vertex_legs;
static_assert(first_vertex_index + process::max_legs <= Flow::second);

Flow chain(std::span<const int> indices, bool closed) {
  Flow flow;
  for (std::size_t i = 0; i + 1 < indices.size(); ++i)
    flow.next[indices[i]] = static_cast<std::int8_t>(indices[i + 1]);
  flow.next[indices.back()] = closed ? static_cast<std::int8_t>(indices.front()) : Flow::end;
  return flow;
}

Flow string(const std::vector<int>& indices) { return chain(indices, false); }
Flow trace(const std::vector<int>& indices) { return chain(indices, true); }

ColourTensor product(const ColourTensor& first, const ColourTensor& second) {
  ColourTensor result;
  for (const auto& [a, a_value] : first) {
    for (const auto& [b, b_value] : second) result.emplace(a.times(b), a_value * b_value);
  }
  return result;
}

ColourTensor contract_once(const ColourTensor& tensor, int x, int y, Fierz fierz) {
  ColourTensor result;
  const auto add_without = [&](Flow flow, Number value) {
    value *= flow.remove(x);
    value *= flow.remove(y);
    add_flow(result, flow, value, fierz);
  };
  for (const auto& [flow, value] : tensor) {
    Flow linked = flow;
    if (flow.next[x] == Flow::absent) {
      add_flow(result, flow, value, fierz);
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

/// Sums over two indices set equal. They may both be absent, as for a colour singlet.
ColourTensor contract(const ColourTensor& tensor, int x, int y, Fierz fierz) {
  ColourTensor result = contract_once(tensor, x, y, fierz);
  if (result.empty() || result.begin()->first.next[x + Flow::second] == Flow::absent) return result;
  return contract_once(result, x + Flow::second, y + Flow::second, fierz);
}

ColourTensor renamed(const ColourTensor& tensor, int from, int to) {
  std::vector<int> names(from + 1);
  std::iota(names.begin(), names.end(), 0);
  names[from] = to;
  ColourTensor result;
  for (const auto& [flow, value] : tensor) add_flow(result, flow.renamed(names), value, Fierz::exact);
  return result;
}

using IndexPair = std::array<int, 2>;

IndexPair sextet(int index) { return {index, index + Flow::second}; }

/// Two strings, symmetric in their starts and in their ends, with the gluons on one of them.
ColourTensor string_pair(IndexPair starts, const std::vector<int>& gluons, IndexPair ends, double value) {
  ColourTensor result;
  for (const int start : {0, 1}) {
    for (const int end : {0, 1}) {
      std::vector<int> order{starts[start]};
      order.insert(order.end(), gluons.begin(), gluons.end());
      order.push_back(ends[end]);
      result[string(order).times(string({starts[1 - start], ends[1 - end]}))] += value / 4;
    }
  }
  return result;
}

ColourTensor identity(int index, int other, int representation) {
  switch (representation) {
    case 1: return {{Flow(), 1}};
    case 3: return {{string({index, other}), 1}};
    case -3: return {{string({other, index}), 1}};
    case 6: return string_pair(sextet(index), {}, sextet(other), 1);
    case -6: return string_pair(sextet(other), {}, sextet(index), 1);
    case 8: return {{trace({index, other}), 1}};
    default: throw InputError("particles of the colour representation {} are not supported", representation);
  }
}

/// A tensor's first fundamental or sextet index belongs to the outgoing particle, as do all of Epsilon's.
ColourTensor factor_colour(const model::TensorFactor& factor, const std::vector<int>& indices,
                           std::span<const int> representations) {
  constexpr double generator = 1 / std::numbers::sqrt2;  // The UFO's T in units of t.
  const std::string& name = factor.name;
  const std::size_t count = indices.size();
  if (name == "T" && count >= 2) {
    std::vector<int> order{indices[count - 2]};
    order.insert(order.end(), indices.begin(), indices.end() - 2);
    order.push_back(indices.back());
    return {{string(order), std::pow(generator, count - 2)}};
  }
  if (name == "Tr" && count >= 2) return {{trace(indices), std::pow(generator, count)}};
  if (name == "T6" && count == 2) return identity(indices[0], indices[1], 6);
  if (name == "Identity" && count == 2) {
    const int leg = factor.indices[0] > 0 ? 0 : 1;
    if (factor.indices[leg] > 0)
      return identity(indices[leg], indices[1 - leg], representations[factor.indices[leg] - 1]);
  }
  if (count == 3) {
    const auto [a, b, c] = std::array{indices[0], indices[1], indices[2]};
    if (name == "f") return {{trace({a, b, c}), {0, -generator}}, {trace({a, c, b}), {0, generator}}};
    if (name == "d") return {{trace({a, b, c}), generator}, {trace({a, c, b}), generator}};
    if (name == "K6") return string_pair(sextet(a), {}, {b, c}, 1);
    if (name == "K6Bar") return string_pair({b, c}, {}, sextet(a), 1);
    if (name == "T6") return string_pair(sextet(b), {a}, sextet(c), 2 * generator);
    Flow junction;
    for (int i = 0; i < 3; ++i) {
      junction.next[indices[i]] = static_cast<std::int8_t>(Flow::first_slot + i);
      junction.next[Flow::first_slot + i] = Flow::end;
    }
    if (name == "Epsilon") return {{junction, 1}};
    if (name == "EpsilonBar") return {{junction.reversed(), 1}};
  }
  throw InputError("the colour tensor {} with {} indices is not supported", name, count);
}

void check_representation(const ColourTensor& tensor, int index, int representation) {
  if (!tensor.empty() && tensor.begin()->first.representation(index) != representation)
    throw InputError("the indices of its colour structure do not match its particles or each other");
}

/// Sums over an index as soon as both of its factors are there, which frees its two numbers.
ColourTensor product_colour(const model::TensorProduct& term, std::span<const int> representations,
                            Fierz fierz) {
  ColourTensor tensor{{Flow(), term.coefficient}};
  std::vector<int> summed(Flow::second - first_summed_index);  // The UFO's index; 0 where free.
  for (const model::TensorFactor& factor : term.factors) {
    std::vector<int> indices;
    std::vector<IndexPair> pairs;
    for (const int index : factor.indices) {
      if (index == 0 || index > std::ssize(representations)) throw InputError("a colour index names no leg");
      if (index > 0) {
        indices.push_back(first_vertex_index + index - 1);
        continue;
      }
      const auto earlier = std::ranges::find(summed, index);
      const auto unused = std::ranges::find(summed, 0);
      if (unused == summed.end()) throw InputError("its colour structure has too many summed indices");
      *unused = index;
      indices.push_back(first_summed_index + static_cast<int>(unused - summed.begin()));
      if (earlier != summed.end())
        pairs.push_back({first_summed_index + static_cast<int>(earlier - summed.begin()), indices.back()});
    }
    tensor = product(tensor, factor_colour(factor, indices, representations));
    for (const auto& [x, y] : pairs) {
      const int representation = tensor.empty() ? 8 : tensor.begin()->first.representation(x);
      check_representation(tensor, y, representation == 8 ? 8 : -representation);
      tensor = contract(tensor, x, y, fierz);
      summed[x - first_summed_index] = summed[y - first_summed_index] = 0;
    }
  }
  return tensor;
}

/// With a gluon attached to a leg: behind each of its colours, less before each of its anticolours.
ColourTensor radiate(const ColourTensor& tensor, int leg, int gluon) {
  ColourTensor result;
  for (const auto& [flow, value] : tensor) {
    for (int index = 0; index < Flow::indices; ++index) {
      if (flow.next[index] < 0) continue;
      const auto is_own = [&](int end) { return end == leg || end == leg + Flow::second; };
      Flow longer = flow;
      longer.next[gluon] = std::exchange(longer.next[index], static_cast<std::int8_t>(gluon));
      if (is_own(index)) result[longer] += value;
      if (is_own(flow.next[index])) result[longer] -= value;
    }
  }
  return result;
}

}  // namespace

ColourTensor exchange_gluon(const Flow& flow, int leg, int other) {
  // The charges are t / sqrt(2).
  return contract(radiate(radiate({{flow, 0.5}}, leg, Flow::open_index), other, first_vertex_index),
                  Flow::open_index, first_vertex_index, Fierz::exact);
}

ColourTensor leg_colour(int leg, int representation) {
  return identity(leg, Flow::open_index, representation);
}

ColourTensor vertex_colour(const model::TensorSum& structure, std::span<const int> representations,
                           Fierz fierz) {
  if (representations.size() > max_vertex_legs) throw InputError("it has more than {} legs", max_vertex_legs);
  ColourTensor sum;
  for (const model::TensorProduct& term : structure) {
    std::vector<int> uses(representations.size());
    for (const model::TensorFactor& factor : term.factors) {
      for (const int index : factor.indices) {
        if (index > 0 && index <= std::ssize(uses) && ++uses[index - 1] > 1)
          throw InputError("its colour structure names leg {} twice", index);
      }
    }
    const ColourTensor tensor = product_colour(term, representations, fierz);
    for (int leg = 0; leg < std::ssize(representations); ++leg)
      check_representation(tensor, first_vertex_index + leg, representations[leg]);
    for (const auto& [flow, value] : tensor) add_flow(sum, flow, value, fierz);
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

double contract_legs(const Flow& first, const Flow& second) {
  std::vector<int> names(process::max_legs);
  std::iota(names.begin(), names.end(), first_vertex_index);
  ColourTensor tensor{{first.reversed().renamed(names).times(second), 1}};
  for (int leg = 0; leg < process::max_legs; ++leg) tensor = contract(tensor, leg, names[leg], Fierz::exact);
  return tensor.empty() ? 0 : tensor.begin()->second.real();
}

}  // namespace ampforge::amplitude
