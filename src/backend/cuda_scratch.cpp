#include "backend/cuda_scratch.hpp"

#include <algorithm>
#include <map>

namespace ampforge::backend {
namespace {

class SharedLayout {
 public:
  SharedLayout(const graph::Kernel& kernel, const CudaShape& shape)
      : shape_(shape), owners_(kernel.words.size(), -1) {
    for (const graph::Step& step : kernel.steps) {
      const graph::Routine& routine = kernel.routines[step.routine];
      std::vector<int> written(routine.row_width);
      std::vector<bool> read(routine.row_width);
      for (const graph::Node& node : routine.nodes) {
        if (node.op == graph::Op::load) read[node.place] = true;
        if (node.op == graph::Op::store)
          written[node.place] = std::max(written[node.place], static_cast<int>(node.payload / 4 + 1));
      }
      for (int word = 0; word < routine.row_width; ++word) {
        if (written[word] == 0 && !read[word]) continue;
        std::vector<int> bundles;
        for (std::size_t row = 0; row < step.rows; ++row) {
          const std::size_t at = step.first_word + row * routine.row_width + word;
          bundles.push_back(owners_[at] = bundle_at(kernel.words[at], written[word]));
        }
        for (std::size_t row = 0; row < step.rows; row += shape.rows_per_warp())
          note_rivals(std::span(bundles).subspan(row), read[word]);
      }
      phases_ += step.barrier_after ? 1 : 0;
    }
  }

  ScratchLayout run(std::vector<std::uint32_t> words) {
    choose_banks();
    const int lines = choose_lines();
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (owners_[i] >= 0) words[i] = bundles_[owners_[i]].line * shape_.line() + bundles_[owners_[i]].bank;
    }
    return {std::move(words), std::size_t{CudaShape::slot_bytes} * lines * shape_.line()};
  }

 private:
  /// A bundle that is accessed at the same time, each for so many events.
  struct Rival {
    int bundle, events;
  };

  struct Stored {
    int lines = 0;
    int first_phase = 0;
    int last_phase = 0;
    std::vector<Rival> rivals;  ///< Earlier bundles only.
    int bank = 0;
    int line = 0;
  };

  /// `written` lines start a new bundle.
  int bundle_at(std::uint32_t address, int written) {
    if (written > 0) {
      current_[address] = static_cast<int>(bundles_.size());
      bundles_.push_back({written, phases_});
    }
    bundles_[current_.at(address)].last_phase = phases_;
    return current_.at(address);
  }

  /// Of one access by a warp to the bundles of its rows.
  void note_rivals(std::span<const int> rows, bool reads) {
    const auto target = [&](int thread) {
      return std::pair(rows[std::min<std::size_t>(shape_.row_of(thread), rows.size() - 1)],
                       shape_.event_of(thread));
    };
    const auto agree = [&](int bit) {
      for (int thread = 0; thread < CudaShape::warp; ++thread) {
        if (target(thread) != target(thread ^ bit)) return false;
      }
      return true;
    };
    const int together = CudaShape::banks * (reads && (agree(1) || agree(2)) ? 2 : 1);
    const int events = std::min(shape_.events, together / shape_.neighbours());
    for (int first = 0; first < CudaShape::warp; first += together) {
      std::vector<int> met;
      for (int thread = first; thread < first + together; ++thread) {
        const int bundle = target(thread).first;
        if (std::ranges::count(met, bundle) > 0) continue;
        for (const int other : met)
          bundles_[std::max(bundle, other)].rivals.push_back({std::min(bundle, other), events});
        met.push_back(bundle);
      }
    }
  }

  /// A line has room for this many bundles side by side.
  [[nodiscard]] int columns() const { return shape_.line() / shape_.events; }

  /// Each takes the bank with the fewest conflicts, in the emptiest column.
  void choose_banks() {
    std::vector filled(columns(), std::vector<int>(phases_));
    for (Stored& bundle : bundles_) {
      std::array<std::pair<int, int>, CudaShape::banks> costs;
      for (int bank = 0; bank < CudaShape::banks; ++bank) {
        for (const Rival& rival : bundle.rivals)
          costs[bank].first += (bank ^ bundles_[rival.bundle].bank) < rival.events ? 1 : 0;
        costs[bank].second = filled[bank / shape_.events][bundle.first_phase];
      }
      bundle.bank = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
      for (int phase = bundle.first_phase; phase <= bundle.last_phase; ++phase)
        filled[bundle.bank / shape_.events][phase] += bundle.lines;
    }
  }

  /// The longest-lived go first, each to the lowest lines that stay free. Returns the lines taken.
  int choose_lines() {
    std::vector<Stored*> order;
    for (Stored& bundle : bundles_) order.push_back(&bundle);
    std::ranges::stable_sort(order, std::greater{}, [](const Stored* bundle) {
      return std::pair(bundle->last_phase - bundle->first_phase, bundle->lines);
    });
    std::vector<std::vector<const Stored*>> placed(columns());  // By their lines.
    int lines = 0;
    for (Stored* bundle : order) {
      std::vector<const Stored*>& column = placed[bundle->bank / shape_.events];
      for (const Stored* other : column) {
        if (other->line >= bundle->line + bundle->lines) break;
        if (other->first_phase <= bundle->last_phase && bundle->first_phase <= other->last_phase)
          bundle->line = std::max(bundle->line, other->line + other->lines);
      }
      column.insert(std::ranges::upper_bound(column, bundle->line, {}, &Stored::line), bundle);
      lines = std::max(lines, bundle->line + bundle->lines);
    }
    return lines;
  }

  CudaShape shape_;
  std::vector<int> owners_;  ///< The bundle that each word addresses, or -1.
  std::vector<Stored> bundles_;
  std::map<std::uint32_t, int> current_;  ///< By the kernel's own address.
  int phases_ = 0;
};

}  // namespace

ScratchLayout lay_out_scratch(const graph::Kernel& kernel, const CudaShape& shape) {
  if (shape.shared_scratch) return SharedLayout(kernel, shape).run(kernel.words);
  return {kernel.scaled_words(shape.events), std::size_t{4} * kernel.scratch_units * shape.events};
}

}  // namespace ampforge::backend
