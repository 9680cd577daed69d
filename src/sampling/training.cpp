// Optimiser and Trainer. Vectors run across units and never across a sum, so their width changes no result.

#include <algorithm>
#include <array>

#include "device/simd.hpp"
#include "sampling/network.hpp"

namespace ampforge::sampling {
namespace {

template <int lanes>
struct Floats : device::Simd<float, lanes> {
  static constexpr int count = lanes;
};

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx512f,fma"), gnu::flatten]] void with_avx512(const Work& work) {
  work(Floats<16>{});
}

template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void with_avx2(const Work& work) {
  work(Floats<8>{});
}
#endif

/// Runs `work`, and all that it inlines, with the widest Floats that this processor has.
template <class Work>
void with_vectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return with_avx512(work);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(work);
#endif
  work(Floats<4>{});
}

/// Element (i, k) is at `i * row_step + k * column_step`.
struct Strided {
  const float* data;
  std::ptrdiff_t row_step, column_step;
};

struct Product {
  Strided left;
  const float* right;  ///< `depth` rows of `columns`.
  const float* start;  ///< A row that each row of the result starts from, or null.
  float* result;
  std::ptrdiff_t rows, depth, columns;
};

/// `height` rows by one block of columns.
template <class F, int height>
[[gnu::always_inline]] inline void multiply_tile(const Product& p, std::ptrdiff_t top, std::ptrdiff_t first) {
  using InArray = typename F::InArray;
  constexpr int across = Network::block / F::count;
  typename F::Vector sums[height * across]{};  // NOLINT(modernize-avoid-c-arrays): kept in registers
  for (std::ptrdiff_t k = 0; k < p.depth; ++k) {
    const float* left = p.left.data + top * p.left.row_step + k * p.left.column_step;
    const float* right = p.right + k * p.columns + first;
#pragma GCC unroll 8
    for (int i = 0; i < height * across; ++i)
      sums[i] += left[i / across * p.left.row_step] * reinterpret_cast<const InArray*>(right)[i % across];
  }
#pragma GCC unroll 8
  for (int i = 0; i < height * across; ++i) {
    if (p.start != nullptr) sums[i] += reinterpret_cast<const InArray*>(p.start + first)[i % across];
    reinterpret_cast<InArray*>(p.result + (top + i / across) * p.columns + first)[i % across] = sums[i];
  }
}

void multiply(const Product& product) {
  with_vectors([p = product]<class F>(F) __attribute__((always_inline)) {
    constexpr int height = F::count / 2;  // Eight sums hide the latency of a multiply-add.
    for (std::ptrdiff_t first = 0; first < p.columns; first += Network::block) {
      std::ptrdiff_t top = 0;
      for (; top + height <= p.rows; top += height) multiply_tile<F, height>(p, top, first);
      for (; top < p.rows; ++top) multiply_tile<F, 1>(p, top, first);
    }
  });
}

/// As `trace_units` does it. `gains` are the derivatives.
void rectify(std::span<float> values, float* gains) {
  with_vectors([=]<class F>(F) __attribute__((always_inline)) {
    for (std::size_t i = 0; i < values.size(); i += F::count) {
      const typename F::Vector value = *reinterpret_cast<const typename F::InArray*>(&values[i]);
      const typename F::Vector zero{};
      typename F::Vector gain = value > zero ? value : zero;
      gain = gain < zero + 1 ? gain : zero + 1;
      *reinterpret_cast<typename F::InArray*>(&values[i]) = gain * (value - 0.5F * gain);
      *reinterpret_cast<typename F::InArray*>(gains + i) = gain;
    }
  });
}

void scale_by(std::span<float> values, const float* factors) {
  with_vectors([=]<class F>(F) __attribute__((always_inline)) {
    for (std::size_t i = 0; i < values.size(); i += F::count)
      *reinterpret_cast<typename F::InArray*>(&values[i]) *=
          *reinterpret_cast<const typename F::InArray*>(factors + i);
  });
}

}  // namespace

void Optimiser::step(std::span<float> parameters, std::span<const float> gradient, float rate) {
  constexpr float memory = 0.9F;
  unfilled_ = unfilled_ > 1e-9F ? unfilled_ * memory : 0;
  with_vectors([&, pace = rate / (1 - unfilled_) ]<class F>(F) __attribute__((always_inline)) {
    using InArray = typename F::InArray;
    for (std::size_t i = 0; i < parameters.size(); i += F::count) {
      // The offset keeps the momentum of a unit that is never used from turning subnormal, which is slow.
      const typename F::Vector slope = *reinterpret_cast<const InArray*>(&gradient[i]) + 1e-30F;
      typename F::Vector momentum = *reinterpret_cast<const InArray*>(&momentum_[i]);
      momentum += (1 - memory) * (slope - momentum);
      const typename F::Vector own = (slope > -slope ? slope : -slope) + 1e-12F;
      const typename F::Vector faded = 0.99F * *reinterpret_cast<const InArray*>(&size_[i]);
      const typename F::Vector size = own > faded ? own : faded;
      *reinterpret_cast<InArray*>(&momentum_[i]) = momentum;
      *reinterpret_cast<InArray*>(&size_[i]) = size;
      *reinterpret_cast<InArray*>(&parameters[i]) -= pace * momentum / size;
    }
  });
}

Trainer::Trainer(Network& network, bool by_inputs)
    : network_(network),
      by_inputs_(by_inputs),
      optimiser_(network.weights.size()),
      gradient_(network.weights.size()),
      transposed_(network.weights.size()) {
  for (const std::size_t width : network.widths) values_.emplace_back(batch * width);
  slopes_ = gains_ = values_;
  slopes_.front().assign(std::size_t{batch} * Network::block, 0);
}

void Trainer::forward() {
  const float* weights = network_.weights.data();
  for (std::size_t layer = 1; layer < values_.size(); ++layer) {
    const std::ptrdiff_t before = network_.widths[layer - 1];
    const std::ptrdiff_t width = network_.widths[layer];
    multiply({{values_[layer - 1].data(), before, 1},
              weights,
              weights + before * width,
              values_[layer].data(),
              batch,
              before,
              width});
    if (layer + 1 < values_.size()) rectify(values_[layer], gains_[layer].data());
    weights += (before + 1) * width;
  }
}

void Trainer::learn(float rate) {
  const float one = 1;
  std::size_t offset = gradient_.size();
  for (std::size_t layer = values_.size() - 1; layer > 0; --layer) {
    const std::ptrdiff_t before = network_.widths[layer - 1];
    const std::ptrdiff_t width = network_.widths[layer];
    offset -= (before + 1) * width;
    const float* slopes = slopes_[layer].data();
    float* gradient = &gradient_[offset];
    multiply({{values_[layer - 1].data(), 1, before}, slopes, nullptr, gradient, before, batch, width});
    multiply({{&one, 0, 0}, slopes, nullptr, gradient + before * width, 1, batch, width});
    if (layer == 1 && !by_inputs_) break;

    const std::ptrdiff_t wanted = layer == 1 ? Network::block : before;
    for (std::ptrdiff_t input = 0; input < std::min(wanted, before); ++input) {
      for (std::ptrdiff_t unit = 0; unit < width; ++unit)
        transposed_[unit * wanted + input] = network_.weights[offset + input * width + unit];
    }
    multiply(
        {{slopes, width, 1}, transposed_.data(), nullptr, slopes_[layer - 1].data(), batch, width, wanted});
    if (layer > 1) scale_by(slopes_[layer - 1], gains_[layer - 1].data());
  }
  optimiser_.step(network_.weights, gradient_, rate);
}

float Trainer::rate(int step, int steps, float highest) {
  const float done = static_cast<float>(step) / static_cast<float>(steps);
  return highest * std::min(static_cast<float>(step + 1) / 30, 1 - done);
}

}  // namespace ampforge::sampling
