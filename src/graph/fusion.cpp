#include "graph/fusion.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace ampforge::graph {
namespace {

/// For each row, the first that lies on all its paths to the outputs, or else the number of rows.
/// Source: K. Cooper, T. Harvey and K. Kennedy, "A simple, fast dominance algorithm" (2001).
std::vector<std::size_t> post_dominators(const TaskTable& table) {
  const std::size_t none = table.rows.size();
  std::vector<std::size_t> dominators(none, none);
  std::vector<std::optional<std::size_t>> of_bundle(table.bundle_units.size());
  const auto meet = [&](std::optional<std::size_t>& known, std::size_t other) {
    while (known && *known != other) {
      std::size_t& earlier = *known < other ? *known : other;
      earlier = dominators[earlier];
    }
    known = other;
  };
  for (std::size_t i = none; i-- > 0;) {
    std::optional<std::size_t> common;
    for (const Bundle result : table.rows[i].results()) {
      if (of_bundle[result]) meet(common, *of_bundle[result]);
    }
    dominators[i] = common.value_or(none);
    for (const Bundle argument : table.rows[i].arguments()) meet(of_bundle[argument], i);
  }
  return dominators;
}

/// The last of the `members` is the one whose results are kept.
TaskTable::Row joined_row(TaskTable& table, const std::vector<std::size_t>& members) {
  const TaskTable::Row& last = table.rows[members.back()];
  TaskTable::Row joined{.block = last.block};
  Block block;
  std::map<std::pair<Bundle, std::uint64_t>, std::int32_t> handed_on;
  const auto place_of = [&](Bundle bundle) {
    const auto place = std::ranges::find(joined.bundles, bundle) - joined.bundles.begin();
    if (place == std::ssize(joined.bundles)) joined.bundles.push_back(bundle);
    return static_cast<std::uint16_t>(place);
  };
  std::vector<Node> stores;
  for (const std::size_t member : members) {
    const TaskTable::Row& row = table.rows[member];
    std::vector<std::int32_t> renamed;
    for (Node node : table.routines[row.routine].nodes) {
      for (std::int32_t& operand : node.operands) operand = operand < 0 ? operand : renamed[operand];
      if (node.op == Op::store) {
        renamed.push_back(handed_on[{row.bundles[node.place], node.payload}] = node.operands[0]);
        if (&row == &last) stores.push_back(node);
        continue;
      }
      if (node.op == Op::load) {
        if (const auto known = handed_on.find({row.bundles[node.place], node.payload});
            known != handed_on.end()) {
          renamed.push_back(known->second);
          continue;
        }
        node.place = place_of(row.bundles[node.place]);
      } else if (node.op == Op::coefficient) {
        const double value = table.coefficients[row.first_coefficient + node.payload];
        node = {.op = Op::constant, .type = node.type, .payload = std::bit_cast<std::uint64_t>(value)};
      }
      renamed.push_back(block.add(node));
    }
  }
  joined.argument_count = static_cast<int>(joined.bundles.size());
  std::ranges::copy(last.results(), std::back_inserter(joined.bundles));
  for (Node store : stores) {
    store.place += joined.argument_count - last.argument_count;
    block.add(store);
  }
  joined.routine = table.add_routine({finish(block), static_cast<int>(joined.bundles.size())});
  return joined;
}

}  // namespace

void fuse_rows(TaskTable& table, int most_nodes) {
  const std::vector<std::size_t> dominators = post_dominators(table);
  const std::size_t count = table.rows.size();
  std::vector<std::int64_t> sizes(count + 1);
  for (std::size_t i = 0; i < count; ++i) {
    sizes[i] += std::ssize(table.routines[table.rows[i].routine].nodes);
    sizes[dominators[i]] += sizes[i];
  }
  std::vector<std::size_t> roots(count);
  for (std::size_t i = count; i-- > 0;)
    roots[i] = dominators[i] < count && sizes[dominators[i]] <= most_nodes ? roots[dominators[i]] : i;

  constexpr std::int64_t fewest_nodes = 400;
  std::vector<std::vector<std::size_t>> groups(count);
  std::vector<TaskTable::Row> rows;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t root = sizes[roots[i]] < fewest_nodes ? i : roots[i];
    groups[root].push_back(i);
    if (root == i) rows.push_back(groups[i].size() == 1 ? table.rows[i] : joined_row(table, groups[i]));
  }
  table.rows = std::move(rows);
}

}  // namespace ampforge::graph
