#include "process/selection.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "process/search.hpp"

namespace ampforge::process {
namespace {

using Total = std::int64_t;

/// A quantity that builds up over the vertices and propagators of a diagram, starting from 0.
struct Tally {
  std::function<Total(const Current&, const Join&)> own;
  std::function<Total(Total, Total)> add = std::plus<>{};
};

/// Each choice of one variant for each of a join's branches, with its total.
std::vector<std::pair<Total, Join>> join_variants(const Join& join, Total own, const Tally& tally,
                                                  const std::vector<std::map<Total, int>>& variants) {
  std::vector<std::pair<Total, Join>> choices{{own, join}};
  for (std::size_t leg = 0; leg < join.currents.size(); ++leg) {
    if (join.currents[leg] == Join::open) continue;
    std::vector<std::pair<Total, Join>> longer;
    for (const auto& [total, chosen] : choices) {
      for (const auto& [more, index] : variants[join.currents[leg]])
        longer.emplace_back(tally.add(total, more), chosen).second.currents[leg] = index;
    }
    choices = std::move(longer);
  }
  return choices;
}

/// Splits the currents until all diagrams of a closing have one total. Returns that of each closing.
std::vector<Total> split_by(Recursion& recursion, const Tally& tally) {
  std::vector<Current> currents;
  std::vector<std::map<Total, int>> variants;  // The new currents of each old one.
  for (Current& old : recursion.currents) {
    const std::vector<Join> joins = std::exchange(old.joins, {});
    std::map<Total, int> own;
    const auto variant = [&](Total total) -> Current& {
      const auto [known, is_new] = own.try_emplace(total, currents.size());
      return is_new ? currents.emplace_back(old) : currents[known->second];
    };
    if (joins.empty()) variant(0);
    for (const Join& join : joins) {
      for (auto& [total, chosen] : join_variants(join, tally.own(old, join), tally, variants))
        variant(total).joins.push_back(std::move(chosen));
    }
    variants.push_back(std::move(own));
  }
  recursion.currents = std::move(currents);

  std::vector<Total> totals;
  for (const Closing& closing : std::exchange(recursion.closings, {})) {
    for (const auto& [first, current] : variants[closing.current]) {
      for (const auto& [second, amputated] : variants[closing.amputated]) {
        recursion.closings.push_back({current, amputated, closing.part});
        totals.push_back(tally.add(first, second));
      }
    }
  }
  return totals;
}

void keep_totals(Recursion& recursion, const Tally& tally, const std::function<bool(Total)>& kept) {
  const std::vector<Total> totals = split_by(recursion, tally);
  for (std::size_t i = 0; const Closing& closing : std::exchange(recursion.closings, {})) {
    if (kept(totals[i++])) recursion.closings.push_back(closing);
  }
  drop_unused_currents(recursion);
}

Tally order_tally(const model::Model& model, int order) {
  return {[&model, order](const Current&, const Join& join) {
    return order_of(model, vertex_at(model, join.vertex), order);
  }};
}

/// From the powers of the limits' orders in each closing. Closings with the same partners share a part.
void assign_parts(Recursion& recursion, const std::vector<std::vector<int>>& powers,
                  std::span<const OrderLimit> limits) {
  const auto interfere = [&](const std::vector<int>& a, const std::vector<int>& b) {
    for (std::size_t i = 0; i < limits.size(); ++i) {
      if (!limits[i].admits(a[i] + b[i])) return false;
    }
    return true;
  };
  std::map<std::vector<int>, int> part_of;
  for (const std::vector<int>& own : powers) part_of[own] = -1;
  std::map<std::vector<bool>, int> by_partners;
  std::vector<std::vector<int>> examples;  // The powers of one closing of each part.
  for (auto& [own, part] : part_of) {
    std::vector<bool> partners;
    for (const auto& other : part_of) partners.push_back(interfere(own, other.first));
    if (std::ranges::count(partners, true) == 0) continue;
    part = by_partners.try_emplace(partners, examples.size()).first->second;
    if (part == std::ssize(examples)) examples.push_back(own);
  }

  for (std::size_t i = 0; i < powers.size(); ++i) recursion.closings[i].part = part_of[powers[i]];
  std::erase_if(recursion.closings, [](const Closing& closing) { return closing.part < 0; });
  if (examples.empty()) return;
  recursion.parts = static_cast<int>(examples.size());
  recursion.interferences.clear();
  for (int i = 0; i < recursion.parts; ++i) {
    for (int j = i; j < recursion.parts; ++j) {
      if (interfere(examples[i], examples[j])) recursion.interferences.emplace_back(i, j);
    }
  }
}

}  // namespace

int order_of(const model::Model& model, const model::Vertex& vertex, int order) {
  if (order != OrderLimit::weighted) return vertex.orders[order];
  int sum = 0;
  for (std::size_t i = 0; i < model.orders.size(); ++i) sum += model.orders[i].hierarchy * vertex.orders[i];
  return sum;
}

OrderLimit order_range(const model::Model& model, const Recursion& recursion, int order) {
  std::vector<OrderLimit> ranges;
  const auto widen = [&](OrderLimit& range, int own, std::span<const int> branches) {
    int low = own;
    int high = own;
    for (const int branch : branches) {
      if (branch == Join::open) continue;
      low += ranges[branch].low;
      high += ranges[branch].high;
    }
    range = {order, std::min(range.low, low), std::max(range.high, high)};
  };
  const OrderLimit none{order, INT_MAX, INT_MIN};
  for (const Current& current : recursion.currents) {
    OrderLimit range = current.joins.empty() ? OrderLimit{order, 0, 0} : none;
    for (const Join& join : current.joins)
      widen(range, order_of(model, vertex_at(model, join.vertex), order), join.currents);
    ranges.push_back(range);
  }
  OrderLimit range = none;
  for (const Closing& closing : recursion.closings)
    widen(range, 0, std::array{closing.current, closing.amputated});
  return range;
}

void limit_orders(const model::Model& model, Recursion& recursion, std::span<const OrderLimit> limits) {
  for (const OrderLimit& limit : limits) {
    if (recursion.closings.empty()) return;
    const OrderLimit range = order_range(model, recursion, limit.order);
    if (limit.admits(range.low) && limit.admits(range.high)) continue;
    keep_totals(recursion, order_tally(model, limit.order),
                [&](Total total) { return limit.admits(static_cast<int>(total)); });
  }
}

void limit_squared_orders(const model::Model& model, Recursion& recursion,
                          std::span<const OrderLimit> limits) {
  std::vector<OrderLimit> selecting;
  std::vector<std::vector<int>> powers(recursion.closings.size());
  for (const OrderLimit& limit : limits) {
    if (recursion.closings.empty()) return;
    const OrderLimit range = order_range(model, recursion, limit.order);
    if (limit.admits(2 * range.low) && limit.admits(2 * range.high)) continue;
    selecting.push_back(limit);
    // Through the split, `part` remembers which closing each new one came from.
    for (int i = 0; Closing & closing : recursion.closings) closing.part = i++;
    const std::vector<Total> totals = split_by(recursion, order_tally(model, limit.order));
    std::vector<std::vector<int>> longer;
    for (std::size_t i = 0; i < totals.size(); ++i)
      longer.emplace_back(powers[recursion.closings[i].part]).push_back(static_cast<int>(totals[i]));
    powers = std::move(longer);
  }
  if (selecting.empty()) return;
  assign_parts(recursion, powers, selecting);
  drop_unused_currents(recursion);
}

void require_s_channels(const model::Model& model, Recursion& recursion,
                        const std::vector<std::vector<int>>& alternatives) {
  if (alternatives.empty()) return;
  std::map<int, Total> bits;
  std::vector<Total> wanted;
  for (const std::vector<int>& particles : alternatives) {
    wanted.push_back(0);
    for (const int particle : particles)
      wanted.back() |= bits.try_emplace(particle, std::uint64_t{1} << bits.size()).first->second;
  }
  constexpr Total satisfied = -1;
  const auto own = [&](const Current& current, const Join&) -> Total {
    if (current.amputated || recursion.is_t_channel(current.subset)) return 0;
    const auto bit = bits.find(recursion.s_channel(model, current).particle);
    return bit == bits.end() ? 0 : bit->second;
  };
  const auto add = [&](Total a, Total b) {
    return std::ranges::any_of(wanted, [&](Total all) { return ((a | b) & all) == all; }) ? satisfied : a | b;
  };
  keep_totals(recursion, {own, add}, [](Total total) { return total == satisfied; });
}

void drop_unused_currents(Recursion& recursion) {
  std::vector<bool> used(recursion.currents.size());
  std::fill_n(used.begin(), recursion.legs.size(), true);
  for (const Closing& closing : recursion.closings) used[closing.current] = used[closing.amputated] = true;
  for (std::size_t i = used.size(); i-- > 0;) {
    if (!used[i]) continue;
    for (const Join& join : recursion.currents[i].joins) {
      for (const int branch : join.currents) {
        if (branch != Join::open) used[branch] = true;
      }
    }
  }
  std::vector<int> new_index(used.size());
  std::vector<Current> kept;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    new_index[i] = static_cast<int>(kept.size());
    for (Join& join : kept.emplace_back(std::move(recursion.currents[i])).joins) {
      for (int& branch : join.currents) branch = branch == Join::open ? branch : new_index[branch];
    }
  }
  recursion.currents = std::move(kept);
  for (Closing& closing : recursion.closings)
    closing = {new_index[closing.current], new_index[closing.amputated], closing.part};
}

}  // namespace ampforge::process
