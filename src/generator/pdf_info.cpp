#include "generator/pdf_info.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::generator {

void PdfInfo::read(std::string_view text, const std::string& source) {
  if (first_source_.empty()) first_source_ = source;
  Entry* open_list = nullptr;
  for (std::string_view line : split_lines(text)) {
    line = line.substr(0, line.find('#'));
    const std::size_t colon = line.find(':');
    Entry* entry = open_list;
    if (entry != nullptr) {
      entry->value.append(" ").append(line);
    } else if (colon != std::string_view::npos) {
      entry = &entries_[std::string(trim(line.substr(0, colon)))];
      *entry = {std::string(trim(line.substr(colon + 1))), source};
    } else {
      continue;
    }
    open_list = entry->value.starts_with('[') && line.find(']') == std::string_view::npos ? entry : nullptr;
  }
}

std::string PdfInfo::word(const std::string& key, std::string_view otherwise) const {
  std::string value = lowercase(has(key) ? entries_.at(key).value : otherwise);
  std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
  return value;
}

std::vector<double> PdfInfo::numbers(const std::string& key) const {
  if (!has(key)) throw InputError("{} lacks the entry {}", source(key), key);
  std::string list = word(key, "");
  std::ranges::replace_if(
      list, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  std::vector<double> values;
  append_numbers(list, source(key) + ": " + key, values);
  return values;
}

double PdfInfo::number(const std::string& key) const {
  const std::vector<double> values = numbers(key);
  if (values.size() != 1) throw InputError("{}: {} must be one number", source(key), key);
  return values[0];
}

double PdfInfo::number(const std::string& key, double otherwise) const {
  return has(key) ? number(key) : otherwise;
}

const std::string& PdfInfo::source(const std::string& key) const {
  return has(key) ? entries_.at(key).source : first_source_;
}

void append_numbers(std::string_view text, std::string_view source, std::vector<double>& numbers) {
  for (const std::string_view word : split_words(text)) {
    const std::optional<double> number = parse_number(word);
    if (!number) throw InputError("{}: '{:.40}' is no finite number", source, word);
    numbers.push_back(*number);
  }
}

}  // namespace ampforge::generator
