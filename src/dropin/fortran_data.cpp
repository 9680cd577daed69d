#include "dropin/fortran_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::dropin {
namespace {

std::vector<std::string_view> comma_separated(std::string_view text) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

/// Leaves out all that is no integer or logical literal.
FortranData::Numbers literals(std::string_view list) {
  FortranData::Numbers numbers;
  for (const std::string_view word : comma_separated(list)) {
    int number = word == ".true." ? 1 : 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (word == ".true." || word == ".false." || (error == std::errc{} && end == word.end()))
      numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

FortranData::FortranData(std::filesystem::path path) : path_(std::move(path)) {
  const std::string text = lowercase(read_text(path_));
  std::string statement;
  for (std::string_view line : split_lines(text)) {
    if (line.starts_with('c') || line.starts_with('#')) continue;
    line = line.substr(0, line.find('!'));
    if (trim(line).empty()) continue;
    if (line.starts_with("     ") && line[5] != ' ') {
      line.remove_prefix(6);
    } else {
      read_statement(std::exchange(statement, {}));
    }
    for (const std::string_view word : split_words(line)) statement += word;
  }
  read_statement(statement);
}

void FortranData::read_statement(const std::string& statement) {
  std::string_view rest = statement;
  if (rest.starts_with("parameter(") && rest.ends_with(')')) {
    for (const std::string_view part : comma_separated(rest.substr(10, rest.size() - 11)))
      lists_[{std::string(part.substr(0, part.find('='))), {}}] = literals(part.substr(part.find('=') + 1));
  }
  const std::size_t slash = rest.find('/');
  if (!rest.starts_with("data") || !rest.ends_with('/')) return;
  const Numbers values = literals(rest.substr(slash + 1, rest.size() - slash - 2));
  rest = rest.substr(0, slash).substr(rest.starts_with("data(") ? 5 : 4);
  const std::size_t open = std::min(rest.find('('), rest.size());
  const std::string_view indices =
      open == rest.size() ? "" : rest.substr(open + 1, rest.find(')') - open - 1);
  lists_[{std::string(rest.substr(0, open)), literals(indices)}] = values;
}

const FortranData::Numbers* FortranData::find(const std::string& name, const Numbers& indices) const {
  const auto found = lists_.find({name, indices});
  return found == lists_.end() ? nullptr : &found->second;
}

const FortranData::Numbers& FortranData::at(const std::string& name, const Numbers& indices,
                                            std::size_t size) const {
  const Numbers* list = find(name, indices);
  if (list == nullptr || list->size() != size) {
    throw InputError("{} has no {} numbers for {}({}); let MadGraph write the folder again", path_.string(),
                     size, name, fmt::join(indices, ","));
  }
  return *list;
}

int FortranData::parameter(const std::string& name) const { return at(name, {}, 1)[0]; }

}  // namespace ampforge::dropin
