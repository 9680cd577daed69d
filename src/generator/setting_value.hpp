#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "generator/setting_table.hpp"

namespace ampforge::generator {

/// Stores `text`, in MadGraph's notation, in the member that `row` names. Throws InputError with the cause
/// alone.
void parse_value(const SettingRow& row, std::string_view text, Settings& settings);

/// Text that `parse_value` reads back exactly, or nothing if `row` names no member.
[[nodiscard]] std::optional<std::string> format_value(const SettingRow& row, const Settings& settings);

/// Whether two valid texts for one setting have the same effect.
[[nodiscard]] bool are_equivalent(const SettingRow& row, std::string_view first, std::string_view second);

[[nodiscard]] bool is_neutral(const Refused& refused, std::string_view text);

}  // namespace ampforge::generator
