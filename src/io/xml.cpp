#include "io/xml.hpp"

#include <algorithm>
#include <locale>

namespace ampforge::io {
namespace {

/// With '?' for each byte that is no part of a UTF-8 character, or a control character that XML forbids.
std::string valid_characters(std::string text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::mbstate_t state{};
    at += utf8.length(state, bytes.data() + at, bytes.data() + bytes.size(), bytes.size());
    if (at < text.size()) text[at] = '?';
  }
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\r' && c != '\n'; }, '?');
  return text;
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char c : valid_characters(std::string(text))) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += result.ends_with("]]") ? "&gt;" : ">"; break;
      default: result += c;
    }
  }
  return result;
}

std::string xml_attribute(std::string_view text) {
  std::string result;
  for (const char c : xml_text(text)) {
    result += c == '"' ? "&quot;" : c == '\'' ? "&#39;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return result;
}

std::string cdata_section(std::string_view lines) {
  std::string result = "<![CDATA[\n";
  for (const char c : valid_characters(std::string(lines))) {
    if ((result.ends_with('<') && c != '=' && c > ' ') || (result.ends_with("]]") && c == '>')) result += ' ';
    result += c;
  }
  return result + "]]>\n";
}

}  // namespace ampforge::io
