#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "generator/settings.hpp"

namespace ampforge::generator {

/// Applies a MadGraph run card: lines of `VALUE = NAME ! comment`. `check_settings` must follow.
void read_run_card(const std::filesystem::path& path, Settings& settings);

/// The same for a card's text; messages call it `source`.
void parse_run_card(std::string_view text, std::string_view source, Settings& settings);

/// Every honoured setting, as a card that reads back to the same values.
[[nodiscard]] std::string format_run_card(const Settings& settings);

/// The tables of docs/settings.md, in Markdown.
[[nodiscard]] std::string format_settings_reference();

}  // namespace ampforge::generator
