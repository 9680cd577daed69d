#pragma once

#include <string>
#include <vector>

namespace ampforge::io {

/// Values with errors, as inline SVG.
struct Chart {
  /// It reaches from `left` to `right`, which may be equal.
  struct Mark {
    double left = 0, right = 0, value = 0, error = 0;
  };

  std::string title, x_label, y_label;
  std::vector<Mark> marks;         ///< From left to right.
  bool may_be_logarithmic = true;  ///< It is if no value is negative and they span two decades.

  /// A `<figure>`, which needs no style sheet. Empty without marks.
  [[nodiscard]] std::string html() const;
};

struct WeightedValue {
  double value = 0, weight = 0;
};

/// Sums of weights per unit of the value, over the range that holds nearly all entries. Empty if they are all
/// equal.
[[nodiscard]] std::vector<Chart::Mark> histogram(std::vector<WeightedValue> entries);

}  // namespace ampforge::io
