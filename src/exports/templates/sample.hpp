// The reference points on the device, for the self-check and the benchmark.
#pragma once

#include <algorithm>
#include <cmath>

#include "matrix_element.hpp"
#include "reference.hpp"

namespace exported_process {

/// `count` events that repeat the reference points.
class Sample {
 public:
  explicit Sample(std::size_t count)
      : count_(count), inputs_(columns(count)), values_(std::vector<double>(count + 1, untouched)) {}

  [[nodiscard]] Events events() const {
    return {count_, inputs_.data(), count_, inputs_.data() + 4 * particles * count_, values_.data()};
  }

  [[nodiscard]] std::vector<double> values() const { return values_.on_host(); }

  /// The largest relative deviation from ampforge's values; infinite if one is NaN or one too many was
  /// written.
  [[nodiscard]] double deviation() const {
    const std::vector<double> found = values();
    double largest = found[count_] == untouched ? 0 : INFINITY;
    for (std::size_t event = 0; event < count_; ++event) {
      const double expected = reference[event % reference_points].value;
      const double off = std::abs(found[event] - expected) / std::max(std::abs(expected), smallest_checked);
      largest = std::isnan(off) ? INFINITY : std::max(largest, off);
    }
    return largest;
  }

 private:
  static constexpr double untouched = -12345;

  /// The momenta, then alpha_s.
  static std::vector<double> columns(std::size_t count) {
    std::vector<double> numbers((4 * particles + 1) * count);
    for (std::size_t event = 0; event < count; ++event) {
      const ReferencePoint& point = reference[event % reference_points];
      for (int column = 0; column < 4 * particles; ++column)
        numbers[column * count + event] = point.momenta[column];
      numbers[4 * particles * count + event] = point.alpha_s;
    }
    return numbers;
  }

  std::size_t count_;
  DeviceArray<double> inputs_;
  DeviceArray<double> values_;
};

}  // namespace exported_process
