#include "io/html_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/xml.hpp"

namespace ampforge::io {
namespace {

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

struct ChartAxis {
  double start = 0, end = 0;  ///< [pixels]
  bool logarithmic = false;
  double low = INFINITY, high = -INFINITY;  ///< Of the value, or its logarithm.

  [[nodiscard]] double scaled(double value) const {
    return logarithmic ? std::log10(std::max(value, 1e-300)) : value;
  }
  void include(double value) {
    const double margin = 1e-9 * std::abs(scaled(value)) + 1e-300;
    low = std::min(low, scaled(value) - margin);
    high = std::max(high, scaled(value) + margin);
  }
  [[nodiscard]] double place(double value) const {
    return std::lerp(start, end, std::clamp((scaled(value) - low) / (high - low), 0.0, 1.0));
  }
  [[nodiscard]] std::vector<double> ticks() const {
    const double step = std::max(round_step((high - low) / 6), logarithmic ? 1.0 : 0.0);
    std::vector<double> values;
    for (auto i = static_cast<std::int64_t>(std::ceil(low / step)); static_cast<double>(i) * step <= high;
         ++i)
      values.push_back(logarithmic ? std::pow(10, static_cast<double>(i) * step)
                                   : static_cast<double>(i) * step);
    return values;
  }
};

bool spans_decades(const std::vector<Chart::Mark>& marks) {
  const double highest = std::ranges::max(marks, {}, &Chart::Mark::value).value;
  return std::ranges::none_of(marks, [](const Chart::Mark& mark) { return mark.value < 0; }) &&
         std::ranges::any_of(
             marks, [&](const Chart::Mark& mark) { return mark.value > 0 && mark.value < highest / 100; });
}

}  // namespace

std::string Chart::html() const {
  if (marks.empty()) return {};
  ChartAxis x{72, 388};
  ChartAxis y{218, 8, may_be_logarithmic && spans_decades(marks)};
  if (may_be_logarithmic && !y.logarithmic) y.include(0);
  for (const auto& [left, right, value, error] : marks) {
    x.include(left);
    x.include(right);
    if (y.logarithmic && value == 0) continue;
    y.include(value + error);
    y.include(y.logarithmic ? value / 2 : value - error);
  }
  std::string grid;
  std::string labels = fmt::format(
      R"svg(<text x="230" y="254">{}</text><text transform="translate(12 113) rotate(-90)">{}</text>)svg",
      xml_text(x_label), xml_text(y_label));
  for (const double tick : x.ticks()) {
    grid += fmt::format("M{:.1f} {}V{}", x.place(tick), y.start, y.end);
    labels += fmt::format(R"(<text x="{:.1f}" y="234">{:.6g}</text>)", x.place(tick), tick);
  }
  for (const double tick : y.ticks()) {
    grid += fmt::format("M{} {:.1f}H{}", x.start, y.place(tick), x.end);
    labels +=
        fmt::format(R"(<text x="68" y="{:.1f}" text-anchor="end">{:.6g}</text>)", y.place(tick) + 4, tick);
  }
  std::string lines;
  for (const auto& [left, right, value, error] : marks) {
    if (value == 0 && error == 0) continue;
    const double middle = x.place((left + right) / 2);
    const double half = std::max(middle - x.place(left), 3.0);
    lines += fmt::format("M{:.1f} {:.1f}h{:.1f}M{:.1f} {:.1f}V{:.1f}", middle - half, y.place(value),
                         2 * half, middle, y.place(value - error), y.place(value + error));
  }
  return fmt::format(
      R"(<figure><figcaption>{}</figcaption><svg viewBox="0 0 410 260" width="410" font-size="11" text-anchor="middle">)"
      R"(<path d="{}" stroke="#ddd"/><path d="{}" stroke="#2f6fb0" stroke-width="1.5"/>{}</svg></figure>)"
      "\n",
      xml_text(title), grid, lines, labels);
}

std::vector<Chart::Mark> histogram(std::vector<WeightedValue> entries) {
  if (entries.empty()) return {};
  std::ranges::sort(entries, {}, &WeightedValue::value);
  const double low = entries[entries.size() / 2000].value;
  const double high = entries[entries.size() - 1 - entries.size() / 2000].value;
  if (high - low <= 1e-6 * std::max(std::abs(high), 1.0)) return {};
  const double width =
      round_step((high - low) / std::clamp(std::sqrt(static_cast<double>(entries.size())), 10.0, 60.0));
  const double start = std::floor(low / width) * width;
  std::vector<Chart::Mark> bins(static_cast<std::size_t>((high - start) / width) + 1);
  for (const auto& [value, weight] : entries) {
    const double bin = (value - start) / width;
    if (bin < 0 || bin >= static_cast<double>(bins.size())) continue;
    bins[static_cast<std::size_t>(bin)].value += weight / width;
    bins[static_cast<std::size_t>(bin)].error += weight * weight;
  }
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const double left = start + static_cast<double>(i) * width;
    bins[i] = {left, left + width, bins[i].value, std::sqrt(bins[i].error) / width};
  }
  return bins;
}

}  // namespace ampforge::io
