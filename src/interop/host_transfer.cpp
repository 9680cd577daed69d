#include <algorithm>
#include <array>
#include <cmath>

#include "device/simd.hpp"
#include "interop/transfer.hpp"

namespace ampforge::interop {
namespace {

constexpr std::size_t lanes = 4;
using Lanes = device::Simd<double, lanes>::Vector;
using LanesInArray = device::Simd<double, lanes>::InArray;
using LaneMask = decltype(Lanes{} < Lanes{});
using Momentum = Lanes[4];  // NOLINT(modernize-avoid-c-arrays): as Screen takes it
using Sources = std::array<const double*, lanes>;

bool any_lane(const LaneMask& mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }

const LanesInArray* lanes_at(const double* place) { return reinterpret_cast<const LanesInArray*>(place); }
LanesInArray* lanes_at(double* place) { return reinterpret_cast<LanesInArray*>(place); }

void read_rows(const Sources& events, std::ptrdiff_t offset, Momentum& p) {
  const Lanes a = *lanes_at(events[0] + offset), b = *lanes_at(events[1] + offset);
  const Lanes c = *lanes_at(events[2] + offset), d = *lanes_at(events[3] + offset);
  const Lanes front_ac = {a[0], a[1], c[0], c[1]}, front_bd = {b[0], b[1], d[0], d[1]};
  const Lanes back_ac = {a[2], a[3], c[2], c[3]}, back_bd = {b[2], b[3], d[2], d[3]};
  p[0] = Lanes{front_ac[0], front_bd[0], front_ac[2], front_bd[2]};
  p[1] = Lanes{front_ac[1], front_bd[1], front_ac[3], front_bd[3]};
  p[2] = Lanes{back_ac[0], back_bd[0], back_ac[2], back_bd[2]};
  p[3] = Lanes{back_ac[1], back_bd[1], back_ac[3], back_bd[3]};
}

class HostTransfer final : public Transfer {
 public:
  explicit HostTransfer(const Legs& legs) : legs_(legs) {}

  Findings load(const Chunk& chunk, const backend::Queue& /*queue*/, const backend::Batch& points) override {
    Findings findings;
    device::run_vectorised([&] {
      load_momenta(chunk, points, findings);
      for (const Input& input : chunk.job.inputs) load_numbers(chunk, input, points, findings);
    });
    return findings;
  }

  std::optional<std::size_t> store(const Chunk& chunk, const backend::Queue& /*queue*/, const Pass& pass,
                                   const backend::Batch& results) override {
    for (std::size_t i = 0; i < pass.fields.size(); ++i) {
      const Field& field = pass.fields[i];
      void* const out = chunk.job.outputs[i];
      if (out == nullptr) continue;
      if (field.index_column < 0) {
        store_columns(field, results, chunk.count, static_cast<double*>(out) + chunk.first * field.width);
      } else {
        store_rows(field, results, chunk.count, static_cast<int*>(out) + chunk.first * field.width);
      }
    }
    const double* values = results.data();
    const double* bad =
        std::find_if(values, values + chunk.count, [](double x) { return !std::isfinite(x); });
    return bad == values + chunk.count ? std::nullopt : std::optional<std::size_t>(bad - values);
  }

 private:
  void load_momenta(const Chunk& chunk, const backend::Batch& points, Findings& findings) const {
    const ampforge_layout layout = chunk.job.layout;
    const Legs legs = legs_;
    const std::size_t stride = points.stride();
    double* const batch = points.data();
    std::ptrdiff_t offset = chunk.job.offset(chunk.first);
    std::size_t left_on_page =
        layout.page_events == 0 ? SIZE_MAX : layout.page_events - chunk.first % layout.page_events;
    const std::ptrdiff_t page_gap =
        layout.page - static_cast<std::ptrdiff_t>(layout.page_events) * layout.event;
    LaneMask off_axis{};
    for (std::size_t first = 0; first < chunk.count; first += lanes) {
      // Lanes beyond the last event repeat it.
      Sources events{};
      const bool is_whole = first + lanes <= chunk.count && left_on_page >= lanes;
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        events[lane] = chunk.job.momenta + offset;
        if (first + lane + 1 >= chunk.count) continue;
        offset += layout.event;
        if (--left_on_page == 0) offset += page_gap, left_on_page = layout.page_events;
      }

      Screen<Lanes> screen;
      const auto each_leg = [&](const auto& read) {
        for (int leg = 0; leg < legs.count; ++leg) {
          Momentum p;
          read(legs.places[leg] * layout.particle, p);
#pragma GCC unroll 4
          for (int mu = 0; mu < 4; ++mu) *lanes_at(batch + (4 * leg + mu) * stride + first) = p[mu];
          screen.add(legs, leg, p);
        }
      };
      if (layout.component == 1) {
        each_leg([&](std::ptrdiff_t place, Momentum& p) { read_rows(events, place, p); });
      } else if (layout.event == 1 && is_whole) {
        each_leg([&](std::ptrdiff_t place, Momentum& p) {
#pragma GCC unroll 4
          for (int mu = 0; mu < 4; ++mu) p[mu] = *lanes_at(events[0] + place + mu * layout.component);
        });
      } else {
        each_leg([&](std::ptrdiff_t place, Momentum& p) {
#pragma GCC unroll 4
          for (int mu = 0; mu < 4; ++mu) {
            const std::ptrdiff_t at = place + mu * layout.component;
            p[mu] = Lanes{events[0][at], events[1][at], events[2][at], events[3][at]};
          }
        });
      }
      off_axis |= screen.is_off_axis;
      screen.finish(legs);
      if (!any_lane(screen.is_faulty) || findings.faulty) continue;
      const LaneMask faulty = screen.is_faulty;
      findings.faulty = first + (faulty[0] != 0 ? 0 : faulty[1] != 0 ? 1 : faulty[2] != 0 ? 2 : 3);
    }
    findings.along_z = !any_lane(off_axis);
  }

  static void load_numbers(const Chunk& chunk, const Input& input, const backend::Batch& points,
                           Findings& findings) {
    double* const column = points.data() + input.column * points.stride();
    if (input.values == nullptr) {
      const Lanes fallback = Lanes{} + input.fallback;
      for (std::size_t first = 0, end = chunk.count; first < end; first += lanes)
        *lanes_at(column + first) = fallback;
      return;
    }
    double* const end = std::copy_n(input.values + chunk.first, chunk.count, column);
    const double* bad =
        std::find_if_not(column, end, [&](double x) { return x >= input.low && x <= input.high; });
    if (bad == end) return;
    findings.out_of_range = bad - column;
    findings.input = &input;
  }

  static void store_columns(const Field& field, const backend::Batch& results, std::size_t count,
                            double* out) {
    if (field.width == 1 && field.entries[0] >= 0) {
      std::copy_n(results.data() + field.entries[0] * results.stride(), count, out);
      return;
    }
    for (std::size_t event = 0; event < count; ++event) {
      for (const int column : field.entries)
        *out++ = column < 0 ? 0 : results.data()[column * results.stride() + event];
    }
  }

  static void store_rows(const Field& field, const backend::Batch& results, std::size_t count, int* out) {
    const int rows = field.rows();
    for (const double row : std::span(results.data() + field.index_column * results.stride(), count)) {
      const std::size_t valid = row < rows ? static_cast<std::size_t>(row) : 0;
      out = std::copy_n(&field.entries[valid * field.width], field.width, out);
    }
  }

  Legs legs_;
};

}  // namespace

std::unique_ptr<Transfer> host_transfer(const Legs& legs) { return std::make_unique<HostTransfer>(legs); }

}  // namespace ampforge::interop
