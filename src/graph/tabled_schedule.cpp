#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "graph/schedule.hpp"
#include "graph/task_table.hpp"

namespace ampforge::graph {
namespace {

/// Where one value of a bundle is: `factor` times what is stored at `unit`, or just `factor` if that is -1.
struct Entry {
  int unit = -1;
  Type type = Type::f64;
  double factor = 0;

  auto operator<=>(const Entry&) const = default;
};

/// Literals are not stored, and values that are equal up to their sign are stored once.
struct Pattern {
  std::vector<Entry> entries;
  int units = 0;

  auto operator<=>(const Pattern&) const = default;
};

/// Stores `values` at the address in word `place`. Where `forced` is given, it says which get a slot of their
/// own.
Pattern store(Block& block, const Values& values, int place, const Values* forced) {
  Pattern pattern;
  std::map<std::pair<std::int32_t, double>, std::size_t> first_stored;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Real& value = values[i];
    if (forced != nullptr ? (*forced)[i].is_zero() : value.is_literal()) {
      pattern.entries.push_back({.factor = value.literal() + 0.0});
      continue;
    }
    const auto [first, is_new] = first_stored.try_emplace({value.node, std::abs(value.scale)}, i);
    if (!is_new && forced == nullptr) {
      pattern.entries.push_back(pattern.entries[first->second]);
      pattern.entries.back().factor = value.scale / values[first->second].scale;
      continue;
    }
    const Type type = (forced != nullptr ? (*forced)[i] : value).type();
    if (type == Type::f64) pattern.units += pattern.units % 2;
    pattern.entries.push_back({pattern.units, type, 1});
    block.add({Op::store,
               type,
               static_cast<std::uint16_t>(place),
               {value.node_in(block, type), -1, -1},
               static_cast<std::uint64_t>(pattern.units)});
    pattern.units += type == Type::f64 ? 2 : 1;
  }
  return pattern;
}

Values load(Block& block, const Pattern& pattern, int place) {
  Values values;
  for (const Entry& entry : pattern.entries) {
    const Node node{Op::load,
                    entry.type,
                    static_cast<std::uint16_t>(place),
                    {-1, -1, -1},
                    static_cast<std::uint64_t>(entry.unit)};
    values.push_back(entry.unit < 0 ? Real{entry.factor} : entry.factor * Real{block, node});
  }
  return values;
}

/// At each position, one of the results' values that is not zero, if any is.
Values non_zero_union(const std::vector<Values>& results) {
  Values any = results.front();
  for (const Values& values : results) {
    for (std::size_t i = 0; i < any.size(); ++i) {
      if (any[i].is_literal() && !values.at(i).is_zero()) any[i] = values[i];
    }
  }
  return any;
}

class TabledSchedule final : public Schedule {
 public:
  explicit TabledSchedule(const TableOptions& options) : options_(options) {}

  std::vector<Bundle> add(const Task& task, const TaskBody& body) override {
    TaskTable::Row row{0, block_, 0, {}, pool(task.coefficients)};
    std::vector<std::int64_t> key = task.shape;
    std::vector<std::int64_t> places;  // Of each argument in the row; -1 if it is zero.
    for (const Bundle argument : task.arguments) {
      const auto known =
          task.separate_arguments ? row.bundles.end() : std::ranges::find(row.bundles, argument);
      places.push_back(argument == zero_bundle ? -1 : known - row.bundles.begin());
      key.push_back(argument == zero_bundle ? -1 : places.back() << 32U | bundle_patterns_.at(argument));
      if (places.back() == std::ssize(row.bundles)) row.bundles.push_back(argument);
    }
    key.push_back(std::ssize(task.arguments));
    key.push_back(std::ssize(task.coefficients));
    auto found = variants_.find(key);
    if (found == variants_.end())
      found = variants_.emplace(std::move(key), trace(task, row.bundles, places, body)).first;
    const Variant& variant = found->second;
    row.routine = variant.routine;
    row.argument_count = static_cast<int>(row.bundles.size());

    std::vector<Bundle> results;
    for (const int pattern : variant.result_patterns) {
      results.push_back(pattern < 0 ? zero_bundle : static_cast<Bundle>(bundle_patterns_.size()));
      if (pattern < 0) continue;
      row.bundles.push_back(results.back());
      bundle_patterns_.push_back(pattern);
      table_.bundle_units.push_back((patterns_[pattern]->units + 3) / 4 * 4);
    }
    table_.rows.push_back(std::move(row));
    return results;
  }

  void start_block() override { ++block_; }

  Kernel finish() override { return lay_out(std::move(table_), options_); }

 private:
  struct Variant {
    int routine = 0;
    std::vector<int> result_patterns;  ///< -1 for a result that is zero.
  };

  std::uint32_t pool(const std::vector<double>& coefficients) {
    const auto [known, is_new] = pooled_.try_emplace(coefficients, table_.coefficients.size());
    if (is_new)
      table_.coefficients.insert(table_.coefficients.end(), coefficients.begin(), coefficients.end());
    return known->second;
  }

  int intern(Pattern pattern) {
    const auto [known, is_new] = pattern_numbers_.try_emplace(std::move(pattern), patterns_.size());
    if (is_new) patterns_.push_back(&known->first);
    return known->second;
  }

  Variant trace(const Task& task, const std::vector<Bundle>& distinct,
                const std::vector<std::int64_t>& places, const TaskBody& body) {
    Trace trace;
    int place = 0;
    std::vector<Values> arguments;
    for (const Bundle argument : distinct) {
      arguments.push_back(load(trace.block(), *patterns_[bundle_patterns_[argument]], place++));
    }
    TaskInputs inputs{trace};
    for (const std::int64_t index : places)
      inputs.arguments.push_back(index < 0 ? nullptr : &arguments[index]);
    for (std::size_t i = 0; i < task.coefficients.size(); ++i) {
      inputs.coefficients.emplace_back(trace.block(),
                                       Node{Op::coefficient, task.coefficient_type, 0, {-1, -1, -1}, i});
    }

    const std::vector<Values> results = body(inputs);
    const Values forced = task.uniform_results ? non_zero_union(results) : Values{};
    Variant variant;
    for (const Values& values : results) {
      const bool zero = std::ranges::all_of(values, &Real::is_zero);
      variant.result_patterns.push_back(
          zero ? -1
               : intern(store(trace.block(), values, place++, task.uniform_results ? &forced : nullptr)));
    }

    Routine routine{graph::finish(trace.block()), place, !task.coefficients.empty()};
    AMPFORGE_EXPECT(place < UINT16_MAX);
    routine.row_width += routine.reads_coefficients ? 1 : 0;
    for (Node& node : routine.nodes) {
      if (node.op == Op::coefficient) node.place = place;
    }
    // Different shapes often come to the same code.
    variant.routine = table_.add_routine(std::move(routine));
    return variant;
  }

  TableOptions options_;
  TaskTable table_;
  int block_ = 0;
  std::map<std::vector<std::int64_t>, Variant> variants_;
  std::map<std::vector<double>, std::uint32_t> pooled_;
  std::map<Pattern, int> pattern_numbers_;
  std::vector<const Pattern*> patterns_;
  std::vector<int> bundle_patterns_;
};

}  // namespace

std::unique_ptr<Schedule> tabled_schedule(const TableOptions& options) {
  return std::make_unique<TabledSchedule>(options);
}

}  // namespace ampforge::graph
