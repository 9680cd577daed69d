#pragma once

#include <map>

#include "process/recursion.hpp"

namespace ampforge::process {

/// Gives equal numbers to what is the same expression in a model's structures and parameters.
class Fingerprints {
 public:
  explicit Fingerprints(const model::Model& model) : model_(model) {}

  [[nodiscard]] std::vector<int> of_currents(const Recursion& recursion);
  [[nodiscard]] int of(const Recursion& recursion);
  [[nodiscard]] int of(const std::vector<int>& key);

 private:
  const model::Model& model_;
  std::map<std::vector<int>, int> numbers_;
};

}  // namespace ampforge::process
