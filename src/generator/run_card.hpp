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

/// A card's line up to the first `!` or `#` outside quotes.
[[nodiscard]] std::string_view without_comment(std::string_view line);

/// Every honoured setting, as a card that reads back to the same values.
[[nodiscard]] std::string format_run_card(const Settings& settings, bool with_meanings = false);

/// The tables of docs/settings.md, in Markdown.
[[nodiscard]] std::string format_settings_reference();

}  // namespace ampforge::generator
