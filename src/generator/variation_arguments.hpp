#pragma once

#include <map>
#include <string>
#include <vector>

#include "generator/settings.hpp"

namespace ampforge::generator {

/// `systematics_arguments`, with the defaults of MadGraph's module for those that are missing.
struct VariationArguments {
  /// The factors `mur`, `muf` and `alps`, and the choices `dyn`.
  std::map<std::string, std::vector<double>> values{
      {"mur", {0.5, 1, 2}}, {"muf", {0.5, 1, 2}}, {"alps", {1}}, {"dyn", {-1, 1, 2, 3, 4}}};
  /// `errorset`, `central`, or a set's name or number with an optional @MEMBER.
  std::vector<std::string> pdf{"errorset"};
  /// Each block's names vary in all combinations; the others one by one.
  std::vector<std::vector<std::string>> together{{"mur", "muf", "dyn"}};
  int start_id = 1;
  std::string weight_format, weight_info;  ///< Patterns for ids and descriptions, or empty.
};

/// Throws InputError.
[[nodiscard]] VariationArguments variation_arguments(const Settings& settings);

/// Fills in a pattern in Python's notation, such as "MUR%(mur).1f_PDF%(pdf)i". Throws InputError.
[[nodiscard]] std::string fill_weight_pattern(std::string_view pattern,
                                              const std::map<std::string, double>& values);

/// As Python prints a float: "2.0" and "0.25".
[[nodiscard]] std::string as_float(double value);

}  // namespace ampforge::generator
