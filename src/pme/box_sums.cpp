#include "pme/box_sums.hpp"

#include <algorithm>

namespace ampforge::pme {
namespace {

/// A CPU thread needs a tile that outweighs its scheduling. A GPU needs enough tiles to fill it.
Int64 values_per_tile(Device device, const std::vector<BoxSum>& sums) {
  if (device == Device::cpu) return 16384;
  Int64 total = 0;
  for (const BoxSum& sum : sums) total += Box{{}, sum.size}.count();
  return std::clamp<Int64>(total / 1024, 256, 8192);
}

}  // namespace

Rows rows_at(const Layout& layout, const Index3& point) {
  return {layout.at(point), layout.x_stride, layout.y_stride};
}

BoxSums::BoxSums(Queue& queue, Precision precision, const std::vector<BoxSum>& sums) : precision_(precision) {
  const Int64 tile_values = values_per_tile(queue.device(), sums);
  std::vector<Tile> tiles;
  std::vector<Rows> sources;
  for (const BoxSum& sum : sums) {
    if (sum.sources.empty() || Box{{}, sum.size}.count() == 0) continue;
    const int first_source = static_cast<int>(sources.size());
    sources.insert(sources.end(), sum.sources.begin(), sum.sources.end());
    const int rows = sum.size[0] * sum.size[1];
    constexpr int row_multiple = 8;  // The warps of a block.
    const int step =
        row_multiple * static_cast<int>(std::max<Int64>(1, tile_values / sum.size[2] / row_multiple));
    for (int row = 0; row < rows; row += step) {
      tiles.push_back({sum.target, sum.size[1], sum.size[2], row, std::min(row + step, rows), first_source,
                       static_cast<int>(sources.size()), sum.adds});
    }
  }
  tile_count_ = static_cast<int>(tiles.size());
  tiles_ = queue.upload(tiles);
  sources_ = queue.upload(sources);
}

void BoxSums::run(Queue& queue, const void* from, void* to) const {
  if (tile_count_ > 0)
    queue.sum_tiles(precision_, {tiles_.data<Tile>(), sources_.data<Rows>(), from, to, tile_count_});
}

}  // namespace ampforge::pme
