#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace ampforge::process {

constexpr int max_legs = 12;

/// A condition on one coupling order of each diagram.
struct OrderLimit {
  int order = 0;  ///< Index into Model::orders, or `weighted`.
  int low = 0;
  int high = 0;

  /// The sum of all orders, each times its hierarchy.
  static constexpr int weighted = -1;
};

/// A parsed process string. Each leg lists the particles that its label stands for.
struct Definition {
  std::string text;
  std::vector<std::vector<int>> initial;
  std::vector<std::vector<int>> final;
  std::vector<OrderLimit> limits;

  /// MadGraph's rule: a collision without limits has only its lowest weighted order, and a decay has all.
  [[nodiscard]] bool keeps_lowest_order() const { return limits.empty() && initial.size() == 2; }
};

/// Parses a string such as "p p > t t~ j QED=2". Throws InputError.
[[nodiscard]] Definition parse_process(const model::Model& model, std::string_view text);

}  // namespace ampforge::process
