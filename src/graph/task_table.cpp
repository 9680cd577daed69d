#include "graph/task_table.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "graph/fusion.hpp"

namespace ampforge::graph {
namespace {

using Row = TaskTable::Row;

void drop_dead_rows(TaskTable& table) {
  std::vector<bool> has_output;
  for (const Routine& routine : table.routines) {
    has_output.push_back(std::ranges::find(routine.nodes, Op::output, &Node::op) != routine.nodes.end());
  }
  std::vector<bool> needed(table.bundle_units.size());
  std::vector<Row> live;
  for (auto row = table.rows.rbegin(); row != table.rows.rend(); ++row) {
    const auto is_needed = [&](Bundle bundle) { return needed[bundle] && table.bundle_units[bundle] > 0; };
    if (!has_output[row->routine] && std::ranges::none_of(row->results(), is_needed)) continue;
    for (const Bundle argument : row->arguments()) needed[argument] = true;
    live.push_back(std::move(*row));
  }
  table.rows.assign(std::make_move_iterator(live.rbegin()), std::make_move_iterator(live.rend()));
}

/// Numbers the phases: the rows of one are independent. A row runs as late in its wave as its users allow,
/// which keeps lives short and brings rows of one kind together.
std::vector<int> assign_phases(const TaskTable& table, int wave_blocks) {
  std::vector<int> height(table.rows.size());
  std::vector<std::pair<int, int>> first_user(table.bundle_units.size(), {-1, 0});  // Its wave and height.
  std::map<int, int> wave_heights;
  for (std::size_t i = table.rows.size(); i-- > 0;) {
    const Row& row = table.rows[i];
    const int own_wave = row.block / wave_blocks;
    for (const Bundle result : row.results()) {
      if (first_user[result].first == own_wave)
        height[i] = std::max(height[i], first_user[result].second + 1);
    }
    for (const Bundle argument : row.arguments()) {
      auto& [wave, user_height] = first_user[argument];
      user_height = wave == own_wave ? std::max(user_height, height[i]) : height[i];
      wave = own_wave;
    }
    wave_heights[own_wave] = std::max(wave_heights[own_wave], height[i]);
  }
  int last_phase = -1;
  for (auto& [wave, value] : wave_heights) value = last_phase += value + 1;
  for (std::size_t i = 0; i < height.size(); ++i)
    height[i] = wave_heights[table.rows[i].block / wave_blocks] - height[i];
  return height;
}

/// Sorts a phase by routine. Rows that do the same in different blocks become neighbours, since they share
/// the most arguments.
void sort_phase(std::vector<const Row*>& rows) {
  std::map<std::pair<int, int>, int> counts;
  std::vector<std::tuple<int, int, int, const Row*>> keyed;
  for (const Row* row : rows)
    keyed.emplace_back(row->routine, counts[{row->routine, row->block}]++, row->block, row);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, rows.begin(), [](const auto& key) { return std::get<const Row*>(key); });
}

/// Scratch memory with free ranges merged; the lowest that fits is taken, which keeps the working set
/// compact.
class Arena {
 public:
  std::uint32_t take(std::uint32_t units) {
    if (units == 0) return 0;
    auto range = std::ranges::find_if(free_, [&](const auto& free) { return free.second >= units; });
    const auto [address, length] = *range;
    free_.erase(range);
    if (length > units) free_.emplace(address + units, length - units);
    size_ = std::max(size_, address + units);
    return address;
  }

  void give_back(std::uint32_t address, std::uint32_t units) {
    if (units == 0) return;
    auto range = free_.emplace(address, units).first;
    const auto merge_with_next = [&](auto first) {
      const auto second = std::next(first);
      if (second == free_.end() || first->first + first->second != second->first) return;
      first->second += second->second;
      free_.erase(second);
    };
    merge_with_next(range);
    if (range != free_.begin()) merge_with_next(std::prev(range));
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  std::map<std::uint32_t, std::uint32_t> free_{{0, UINT32_MAX}};
  std::uint32_t size_ = 0;
};

}  // namespace

int TaskTable::add_routine(Routine routine) {
  const auto number = std::ranges::find(routines, routine) - routines.begin();
  if (number == std::ssize(routines)) routines.push_back(std::move(routine));
  return static_cast<int>(number);
}

Kernel lay_out(TaskTable table, const TableOptions& options) {
  drop_dead_rows(table);
  if (options.fused_nodes > 0) fuse_rows(table, options.fused_nodes);
  const std::vector<int> phases = assign_phases(table, options.wave_blocks);
  std::vector<std::vector<const Row*>> phase_rows(phases.empty() ? 0 : std::ranges::max(phases) + 1);
  std::vector<int> last_phase(table.bundle_units.size(), -1);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    phase_rows[phases[i]].push_back(&table.rows[i]);
    for (const Bundle bundle : table.rows[i].bundles)
      last_phase[bundle] = std::max(last_phase[bundle], phases[i]);
  }

  Kernel kernel{.coefficients = std::move(table.coefficients)};
  std::vector<int> routine_index(table.routines.size(), -1);
  std::vector<std::uint32_t> addresses(table.bundle_units.size());
  std::vector<std::vector<Bundle>> dying(phase_rows.size());
  Arena arena;
  for (std::size_t phase = 0; phase < phase_rows.size(); ++phase) {
    sort_phase(phase_rows[phase]);
    for (const Row* row : phase_rows[phase]) {
      int& routine = routine_index[row->routine];
      if (routine < 0) {
        routine = static_cast<int>(kernel.routines.size());
        kernel.routines.push_back(std::move(table.routines[row->routine]));
      }
      if (row == phase_rows[phase].front() || kernel.steps.back().routine != routine) {
        kernel.steps.push_back({routine, static_cast<std::uint32_t>(kernel.words.size()), 0, false});
      }
      ++kernel.steps.back().rows;
      for (const Bundle result : row->results()) {
        addresses[result] = arena.take(table.bundle_units[result]);
        dying[last_phase[result]].push_back(result);
      }
      for (const Bundle bundle : row->bundles) kernel.words.push_back(addresses[bundle]);
      if (kernel.routines[routine].reads_coefficients) kernel.words.push_back(row->first_coefficient);
    }
    kernel.steps.back().barrier_after = true;
    for (const Bundle bundle : dying[phase]) arena.give_back(addresses[bundle], table.bundle_units[bundle]);
  }
  kernel.scratch_units = arena.size();
  return kernel;
}

}  // namespace ampforge::graph
