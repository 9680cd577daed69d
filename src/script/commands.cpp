#include "script/commands.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/text.hpp"

namespace ampforge::script {
namespace {

constexpr std::string_view blanks = " \t\v\f";

/// The first of `wanted` outside quotes, or the end. A quote inside a word, as in z', opens nothing.
std::size_t find_unquoted(std::string_view text, std::string_view wanted) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (wanted.find(text[at]) != std::string_view::npos) return at;
    const bool starts_word = at == 0 || blanks.find(text[at - 1]) != std::string_view::npos;
    if (!starts_word || (text[at] != '"' && text[at] != '\'')) continue;
    if (const std::size_t close = text.find(text[at], at + 1); close != std::string_view::npos) at = close;
  }
  return text.size();
}

/// Removes the first word from `text`.
std::string_view take_word(std::string_view& text) {
  std::string_view word = text.substr(0, find_unquoted(text, blanks));
  text = trim(text.substr(word.size()));
  if (word.size() > 1 && word.front() == word.back() && (word.front() == '"' || word.front() == '\''))
    word = word.substr(1, word.size() - 2);
  return word;
}

}  // namespace

std::vector<std::string> Command::words() const {
  std::vector<std::string> result;
  for (std::string_view rest = text; !rest.empty();) result.emplace_back(take_word(rest));
  return result;
}

std::string Command::keyword(std::size_t index) const {
  const std::string tail = after(index);
  std::string_view rest = tail;
  return lowercase(take_word(rest));
}

std::string Command::after(std::size_t count) const {
  std::string_view rest = text;
  for (; count > 0; --count) take_word(rest);
  return std::string(rest);
}

Commands split_commands(std::string_view text, std::string_view source) {
  Commands commands;
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t next = 0; next < lines.size();) {
    const std::string place = fmt::format("{}:{}", source, next + 1);
    std::string joined;
    // As in MadGraph, a backslash continues a comment too, and stands for no space.
    for (bool continued = true; continued && next < lines.size();) {
      std::string_view line = trim(lines[next++]);
      const std::string_view code = trim(line.substr(0, find_unquoted(line, "#")));
      if (code.ends_with('\\')) line = code;
      continued = line.ends_with('\\');
      joined += line.substr(0, line.size() - (continued ? 1 : 0));
    }
    std::string_view rest = std::string_view(joined).substr(0, find_unquoted(joined, "#"));
    while (!rest.empty()) {
      const std::string_view part = rest.substr(0, find_unquoted(rest, ";"));
      if (!trim(part).empty()) commands.push_back({std::string(trim(part)), place});
      rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    }
  }
  return commands;
}

std::string as_word(std::string_view word) {
  if (word.find_first_of(" \t#;") == std::string_view::npos) return std::string(word);
  return fmt::format("{0}{1}{0}", word.find('"') == std::string_view::npos ? '"' : '\'', word);
}

std::filesystem::path expand_path(std::string_view word) {
  const std::string text =
      word == "~" || word.starts_with("~/") ? fmt::format("${{HOME}}{}", word.substr(1)) : std::string(word);
  std::string path;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '$') {
      const std::size_t braces = text[at + 1] == '{' ? 1 : 0;
      const std::size_t start = at + 1 + braces;
      std::size_t end = start;
      while (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_') ++end;
      // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
      const char* value = std::getenv(text.substr(start, end - start).c_str());
      if (value != nullptr && (braces == 0 || text[end] == '}')) {
        path += value;
        at = end + braces;
        continue;
      }
    }
    path += text[at++];
  }
  return path;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, word) != list.end();
}

}  // namespace ampforge::script
