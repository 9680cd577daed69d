#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "generator/settings.hpp"

namespace ampforge::generator {

/// Sets the two settings whose names add 1 and 2 to its own.
struct BothBeams {};

/// Changes no event, whatever its value.
struct Inert {};

/// Would change the events and is not implemented: only `neutral` is accepted.
struct Refused {
  std::string_view neutral;
};

/// One run-card name. A pointer to a member of Settings means that it is honoured.
struct SettingRow {
  std::string_view name;
  std::variant<bool Settings::*, int Settings::*, std::int64_t Settings::*, double Settings::*,
               std::string Settings::*, ByPdg Settings::*, std::map<int, bool> Settings::*,
               std::vector<int> Settings::*, std::vector<std::string> Settings::*,
               std::map<std::string, double> Settings::*, BothBeams, Inert, Refused>
      treatment;
  std::string_view meaning;
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
};

struct SettingSection {
  std::string_view title;
  std::span<const SettingRow> rows;
  bool holds_windows = false;  ///< Each number in it is the least or the greatest value of a cut.
};

/// Every name of MadGraph 3.5's leading-order run card, and ours. A name precedes those that override it.
[[nodiscard]] std::span<const SettingSection> setting_sections();

/// Null for an unknown name. `name` is in lower case.
[[nodiscard]] const SettingRow* find_setting(std::string_view name);

}  // namespace ampforge::generator
