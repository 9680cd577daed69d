#include "core/text.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

#include "core/error.hpp"

namespace ampforge {
namespace {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replace, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  if (is_directory(path)) throw InputError("{} is a folder; give a file", path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  std::ostringstream contents;
  contents << file.rdbuf();
  std::string text = std::move(contents).str();
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is binary or UTF-16; save it as UTF-8 text", path.string());
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  const auto* at = text.begin();
  while ((at = std::find_if_not(at, text.end(), is_space)) != text.end()) {
    const auto* end = std::find_if(at, text.end(), is_space);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
  if (end == word.end()) return value;
  if (*end != 'd' && *end != 'D') return std::nullopt;
  std::string respelt(word);
  respelt[end - word.begin()] = 'e';
  return parse_number(respelt);
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  // In half edits: of two that are equally near, the one with the right first letter wins.
  std::size_t best = 2 * (std::min<std::size_t>(3, word.size() / 3 + 1) + 1);
  std::string result;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = 2 * edit_distance(lowercase(word), lowercase(candidate)) +
                                 (lowercase(word.substr(0, 1)) == lowercase(candidate.substr(0, 1)) ? 0 : 1);
    if (distance >= best) continue;
    best = distance;
    result = fmt::format(" (did you mean '{}'?)", candidate);
  }
  return result;
}

}  // namespace ampforge
