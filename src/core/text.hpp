#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge {

/// The whole file without a UTF-8 byte-order mark. Throws InputError if it cannot be read or is no 8-bit
/// text.
[[nodiscard]] std::string read_text(const std::filesystem::path& path);

/// Lines without their ends (LF, CRLF or CR). Line n of the text is element n - 1.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);

/// The runs of characters between white space.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string lowercase(std::string_view text);

/// A finite number as C or Fortran writes it (`+1.5`, `1e3`, `1.0d3`), with nothing around it.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// " (did you mean 'x'?)" for the candidate nearest to a misspelt word, or "" if none is near.
[[nodiscard]] std::string suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace ampforge
