#include "backend/cuda_lists.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace ampforge::backend {
namespace {

constexpr std::size_t packet_size = WarpLists::packet_bits / 32;

/// One warp's list while it is written.
struct List {
  std::vector<std::uint32_t> data;
  std::uint32_t barriers = 0;  ///< Since its last item.
  std::size_t load = 0;        ///< In this phase.

  /// `word(row, i)` gives the words of each of the `rows`.
  template <class Word>
  void add(std::uint32_t routine, int rows, int width, int word_bits, const Word& word) {
    const std::uint32_t before = data.empty() || barriers == 0 ? 0 : 1;
    const std::uint32_t command = routine | (before | (barriers - before) << 1U) << (word_bits / 2);
    barriers = 0;
    const int per_packet = WarpLists::packet_bits / word_bits;
    const std::size_t start = data.size();
    data.resize(start + packet_size * rows * (width / per_packet + 1));
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i <= width; ++i) {
        const int bit = (i / per_packet * rows + row) * WarpLists::packet_bits + i % per_packet * word_bits;
        data[start + bit / 32] |= (i == 0 ? command : word(row, i - 1)) << (bit % 32);
      }
    }
  }
};

}  // namespace

WarpLists::WarpLists(const graph::Kernel& kernel, std::span<const std::uint32_t> words,
                     const CudaShape& shape) {
  const auto phases =
      static_cast<std::size_t>(std::ranges::count(kernel.steps, true, &graph::Step::barrier_after));
  const auto commands_fit = [&](int bits) {
    return std::max(kernel.routines.size(), 2 * phases) >> (bits / 2) == 0;
  };
  if (commands_fit(16) && std::ranges::max(words) <= UINT16_MAX) word_bits = 16;
  AMPFORGE_EXPECT(commands_fit(word_bits));

  struct Item {
    const graph::Step* step;
    std::uint32_t first_row;
    std::size_t cost;
  };
  const int rows = shape.rows_per_warp();
  std::vector<List> lists(shape.threads / CudaShape::warp);
  std::vector<Item> items;
  for (const graph::Step& step : kernel.steps) {
    constexpr std::size_t overhead = 40;  // In nodes.
    for (std::uint32_t row = 0; row < step.rows; row += rows)
      items.push_back({&step, row, kernel.routines[step.routine].nodes.size() + overhead});
    if (!step.barrier_after) continue;
    // The longest item goes first, each to the warp with the least work.
    std::ranges::stable_sort(items, std::greater{}, &Item::cost);
    for (const Item& item : items) {
      List& list = *std::ranges::min_element(lists, {}, &List::load);
      list.load += item.cost;
      const int width = kernel.routines[item.step->routine].row_width;
      list.add(item.step->routine, rows, width, word_bits, [&](int row, int word) {
        return words[item.step->first_word + std::min(item.first_row + row, item.step->rows - 1) * width +
                     word];
      });
    }
    items.clear();
    for (List& list : lists) {
      ++list.barriers;
      list.load /= overhead;  // What is left breaks ties in favour of idle warps.
    }
  }

  data.resize((lists.size() + packet_size - 1) / packet_size * packet_size);
  for (std::size_t warp = 0; warp < lists.size(); ++warp) {
    lists[warp].add(kernel.routines.size(), rows, 0, word_bits, [](int, int) { return 0U; });
    data[warp] = data.size() / packet_size;
    data.insert(data.end(), lists[warp].data.begin(), lists[warp].data.end());
  }
}

}  // namespace ampforge::backend
