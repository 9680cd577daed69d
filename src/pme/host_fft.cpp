#include <fftw3.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "pme/local_fft.hpp"

namespace ampforge::pme {
namespace {

struct SingleFftw {
  using Real = float;
  using Complex = fftwf_complex;
  using Plan = fftwf_plan;
  static constexpr auto plan_complex = fftwf_plan_many_dft;
  static constexpr auto plan_from_real = fftwf_plan_many_dft_r2c;
  static constexpr auto plan_to_real = fftwf_plan_many_dft_c2r;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

struct DoubleFftw {
  using Real = double;
  using Complex = fftw_complex;
  using Plan = fftw_plan;
  static constexpr auto plan_complex = fftw_plan_many_dft;
  static constexpr auto plan_from_real = fftw_plan_many_dft_r2c;
  static constexpr auto plan_to_real = fftw_plan_many_dft_c2r;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// The second flag keeps FFTW from reusing what it has timed for other plans of this process.
constexpr unsigned untuned = FFTW_ESTIMATE | FFTW_CONSERVE_MEMORY;

std::mutex planner;  // FFTW makes and destroys one plan at a time.

/// Cuts a batch into parts for the threads. The parts do not depend on their number, so neither does the
/// result.
template <class Fftw>
class HostFft final : public LocalFft {
 public:
  explicit HostFft(FftTask task) : flags_(task.tune ? FFTW_PATIENT : untuned) {
    const std::scoped_lock lock(planner);
    auto* const real = static_cast<typename Fftw::Real*>(task.real);
    auto* const complex = static_cast<typename Fftw::Complex*>(task.complex);
    std::vector<int>& lengths = task.lengths;
    if (real == nullptr) {
      plan_columns(complex, lengths[0], task.batch);
    } else if (lengths.size() < 3) {
      plan_real(real, complex, lengths, task.batch);
    } else {
      AMPFORGE_EXPECT(task.batch == 1);
      plan_real(real, complex, {lengths[1], lengths[2]}, lengths[0]);
      plan_columns(complex, lengths[0], lengths[1] * (lengths[2] / 2 + 1));
    }
  }
  HostFft(const HostFft&) = delete;
  HostFft& operator=(const HostFft&) = delete;

  ~HostFft() override {
    const std::scoped_lock lock(planner);
    for (const Pass* pass : {&real_, &columns_}) {
      std::ranges::for_each(pass->forward, Fftw::destroy);
      std::ranges::for_each(pass->backward, Fftw::destroy);
    }
  }

  void forward() override {
    run(real_.forward);
    run(columns_.forward);
  }

  void backward() override {
    run(columns_.backward);
    run(real_.backward);
  }

 private:
  using Plans = std::vector<typename Fftw::Plan>;
  struct Pass {
    Plans forward, backward;
  };
  static constexpr int values_per_part = 4096;

  static void run(const Plans& plans) {
    if (!plans.empty())
      device::parallel_for(plans.size(), [&](std::size_t part) { Fftw::execute(plans[part]); });
  }

  void plan_real(typename Fftw::Real* real, typename Fftw::Complex* complex, const std::vector<int>& lengths,
                 int batch) {
    const int axes = static_cast<int>(lengths.size());
    const int rows = axes == 2 ? lengths[0] : 1;
    const int reals = rows * lengths.back();
    const int complexes = rows * (lengths.back() / 2 + 1);
    const int step = std::max(1, values_per_part / reals);
    for (int first = 0; first < batch; first += step) {
      const int count = std::min(step, batch - first);
      auto* const in = real + std::ptrdiff_t{first} * reals;
      auto* const out = complex + std::ptrdiff_t{first} * complexes;
      real_.forward.push_back(Fftw::plan_from_real(axes, lengths.data(), count, in, nullptr, 1, reals, out,
                                                   nullptr, 1, complexes, flags_ | FFTW_DESTROY_INPUT));
      real_.backward.push_back(Fftw::plan_to_real(axes, lengths.data(), count, out, nullptr, 1, complexes, in,
                                                  nullptr, 1, reals, flags_));
    }
  }

  void plan_columns(typename Fftw::Complex* complex, int length, int columns) {
    constexpr int cache_line = 8;  // Complex floats.
    const int step = cache_line * std::max(1, values_per_part / length / cache_line);
    for (int first = 0; first < columns; first += step) {
      const auto plan = [&](int sign) {
        return Fftw::plan_complex(1, &length, std::min(step, columns - first), complex + first, nullptr,
                                  columns, 1, complex + first, nullptr, columns, 1, sign, flags_);
      };
      columns_.forward.push_back(plan(FFTW_FORWARD));
      columns_.backward.push_back(plan(FFTW_BACKWARD));
    }
  }

  unsigned flags_;
  Pass real_;
  Pass columns_;
};

}  // namespace

std::unique_ptr<LocalFft> plan_with_fftw(const FftTask& task) {
  if (task.precision == Precision::f32) return std::make_unique<HostFft<SingleFftw>>(task);
  return std::make_unique<HostFft<DoubleFftw>>(task);
}

}  // namespace ampforge::pme
