#include "pme/halo.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pme/checks.hpp"

namespace ampforge::pme {
namespace {

void check_widths(const Halo& halo, const Index3& points) {
  for (int axis = 0; axis < 3; ++axis) {
    const int limit = std::max(max_halo_periods * points[axis], min_halo_limit);
    for (const int width : {halo.low[axis], halo.high[axis]}) {
      if (width < 0 || width > limit) {
        throw InputError("a halo along {} is {} points wide, but must have 0 to {}", "xyz"[axis], width,
                         limit);
      }
    }
  }
}

}  // namespace

HaloExchange::HaloExchange(const Team& team, Precision precision, const Decomposition& decomposition,
                           const Halo& halo, int row_length) {
  const auto& [points, ranks] = decomposition;
  require_agreement(*team.ranks, "the precision, grid, rank grid or halo",
                    as_numbers(precision, points[0], points[1], points[2], ranks[0], ranks[1], halo.low[0],
                               halo.low[1], halo.low[2], halo.high[0], halo.high[1], halo.high[2]));
  device::fail_together(*team.ranks, [&] {
    decomposition.check(team.ranks->size());
    check_widths(halo, decomposition.points);
    const Distribution stored = [&](int rank) {
      return Layout::dense(decomposition.stored(rank, halo), row_length);
    };
    const Distribution owned = [&](int rank) {
      Layout layout = stored(rank);
      layout.box = decomposition.owned(rank);
      return layout;
    };
    layout_ = stored(team.ranks->rank());
    check_size(layout_);
    owned_ = decomposition.owned(team.ranks->rank());
    if (owned_.count() > 0) owned_offset_ = layout_.at(owned_.begin) * bytes_of(precision);
    forward_ = std::make_unique<Redistribution>(team, precision, decomposition.points, stored, owned,
                                                Redistribution::Mode::in_place_add);
    reverse_ = std::make_unique<Redistribution>(team, precision, decomposition.points, owned, stored,
                                                Redistribution::Mode::in_place_assign);
  });
}

void HaloExchange::forward(void* grid) { forward_->run(grid, owned_part(grid)); }
void HaloExchange::reverse(void* grid) { reverse_->run(owned_part(grid), grid); }

void HaloExchange::start_forward(void* grid) { forward_->start(grid, owned_part(grid)); }
void HaloExchange::finish_forward(void* grid) { forward_->finish(owned_part(grid)); }
void HaloExchange::start_reverse(void* grid) { reverse_->start(owned_part(grid), grid); }
void HaloExchange::finish_reverse(void* grid) { reverse_->finish(grid); }

GridConversion::GridConversion(std::shared_ptr<Queue> queue, Precision precision, const Layout& pme,
                               const Layout& fft)
    : queue_(std::move(queue)) {
  const Box& block = fft.box;
  for (int axis = 0; axis < 3; ++axis) {
    const int margin = block.begin[axis] - pme.box.begin[axis];
    if (block.size[axis] < 0 || margin < 0 || margin + block.size[axis] > pme.box.size[axis]) {
      throw InputError("the FFT array's block leaves the PME grid along {}", "xyz"[axis]);
    }
  }
  check_size(pme);
  const Rows in_pme = rows_at(pme, block.begin);
  const Rows in_fft = rows_at(fft, block.begin);
  to_fft_ = BoxSums(*queue_, precision, {{block.size, in_fft, {in_pme}}});
  to_pme_ = BoxSums(*queue_, precision, {{block.size, in_pme, {in_fft}}});
}

}  // namespace ampforge::pme
