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

bool any_lane(const LaneMask& mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }

const LanesInArray* lanes_at(const double* place) { return reinterpret_cast<const LanesInArray*>(place); }
LanesInArray* lanes_at(double* place) { return reinterpret_cast<LanesInArray*>(place); }

/// One particle of events that are equally far apart, on its way into four columns. Strides are in doubles.
struct ParticleCopy {
  const double* from;
  std::ptrdiff_t event, component;
  std::ptrdiff_t ahead;  ///< To the next chunk, which the memory delivers while the kernel works on this one.
  double* to;
  std::size_t stride;

  void run(std::size_t count) {
    if (component == 1) {
      for (; count >= lanes; count -= lanes, from += lanes * event, to += lanes) transpose_rows();
    } else if (event == 1) {
      for (; count >= lanes; count -= lanes, from += lanes, to += lanes) copy_columns();
    }
    for (; count > 0; --count, from += event, ++to) {
#pragma GCC unroll 4
      for (int mu = 0; mu < 4; ++mu) to[mu * stride] = from[mu * component];
    }
  }

  void prefetch(std::ptrdiff_t offset) const { __builtin_prefetch(from + ahead + offset); }

  void transpose_rows() const {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lanes; ++lane) prefetch(static_cast<std::ptrdiff_t>(lane) * event);
    const Lanes a = *lanes_at(from), b = *lanes_at(from + event);
    const Lanes c = *lanes_at(from + 2 * event), d = *lanes_at(from + 3 * event);
    const Lanes front_ac = __builtin_shufflevector(a, c, 0, 1, 4, 5),
                front_bd = __builtin_shufflevector(b, d, 0, 1, 4, 5);
    const Lanes back_ac = __builtin_shufflevector(a, c, 2, 3, 6, 7),
                back_bd = __builtin_shufflevector(b, d, 2, 3, 6, 7);
    *lanes_at(to) = __builtin_shufflevector(front_ac, front_bd, 0, 4, 2, 6);
    *lanes_at(to + stride) = __builtin_shufflevector(front_ac, front_bd, 1, 5, 3, 7);
    *lanes_at(to + 2 * stride) = __builtin_shufflevector(back_ac, back_bd, 0, 4, 2, 6);
    *lanes_at(to + 3 * stride) = __builtin_shufflevector(back_ac, back_bd, 1, 5, 3, 7);
  }

  void copy_columns() const {
#pragma GCC unroll 4
    for (int mu = 0; mu < 4; ++mu) {
      prefetch(mu * component);
      *lanes_at(to + mu * stride) = *lanes_at(from + mu * component);
    }
  }
};

class HostTransfer final : public Transfer {
 public:
  explicit HostTransfer(const Legs& legs) : legs_(legs) {}

  Findings load(const Chunk& chunk, const backend::Queue& /*queue*/, const backend::Batch& points) override {
    Findings findings;
    device::run_vectorised([&] {
      load_momenta(chunk, points);
      screen_momenta(chunk.count, points, findings);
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
  void load_momenta(const Chunk& chunk, const backend::Batch& points) const {
    const Job& job = chunk.job;
    const std::size_t page = job.layout.page_events;
    const std::size_t end = chunk.first + chunk.count;
    const std::ptrdiff_t ahead = end < job.events ? job.offset(end) - job.offset(chunk.first) : 0;
    for (std::size_t first = chunk.first, count = 0; first < end; first += count) {
      count = page == 0 ? chunk.count : std::min(page - first % page, end - first);
      const double* const from = job.momenta + job.offset(first);
      for (int leg = 0; leg < legs_.count; ++leg) {
        ParticleCopy{from + legs_.places[leg] * job.layout.particle,
                     job.layout.event,
                     job.layout.component,
                     ahead,
                     points.data() + std::size_t{4} * leg * points.stride() + (first - chunk.first),
                     points.stride()}
            .run(count);
      }
    }
  }

  void screen_momenta(std::size_t count, const backend::Batch& points, Findings& findings) const {
    const std::size_t stride = points.stride();
    LaneMask off_axis{};
    for (std::size_t first = 0; first < count; first += lanes) {
      Screen<Lanes> screen;
      const double* p = points.data() + first;
      for (int leg = 0; leg < legs_.count; ++leg, p += 4 * stride) {
        const Momentum momentum{*lanes_at(p), *lanes_at(p + stride), *lanes_at(p + 2 * stride),
                                *lanes_at(p + 3 * stride)};
        screen.add(legs_, leg, momentum);
      }
      screen.finish(legs_);
      const LaneMask is_event = LaneMask{0, 1, 2, 3} < static_cast<std::int64_t>(count - first);
      const LaneMask faulty = screen.is_faulty & is_event;
      off_axis |= screen.is_off_axis & is_event;
      if (any_lane(faulty) && !findings.faulty)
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
