#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace ampforge::exports {

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// Every exported file holds these words.
constexpr std::string_view export_mark = "Written by ampforge export";

/// A first line with the mark. `comment` starts a comment in the file's language.
[[nodiscard]] std::string marked(std::string_view comment, std::string_view text);

/// The text of a file of templates/, or of dropin/entry_points.h.
[[nodiscard]] std::string template_text(std::string_view name);

[[nodiscard]] std::string replaced(std::string text, std::string_view word, std::string_view replacement);

/// Users' text for a line comment or for Markdown: what could mean something else there becomes `_`.
[[nodiscard]] std::string harmless(std::string_view text);

/// Makes the folder if need be. Throws InputError, and writes nothing, if a file that lacks the mark is in
/// the way.
void write_files(const std::filesystem::path& folder, const Files& files);

}  // namespace ampforge::exports
