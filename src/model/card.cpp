#include "model/card.hpp"

#include <fmt/format.h>

#include <charconv>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::model {
namespace {

using Words = std::span<const std::string_view>;

std::optional<int> parse_code(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  int code = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), code);
  return error == std::errc{} && end == word.end() ? std::optional(code) : std::nullopt;
}

/// Leading integers are the code, and the rest, at least one word, is the value.
CardEntry parse_entry(const std::string& block, Words words, int line) {
  CardEntry entry{{block, {}}, {}, line};
  for (; words.size() > 1; words = words.subspan(1)) {
    const std::optional<int> code = parse_code(words.front());
    if (!code) break;
    entry.key.code.push_back(*code);
  }
  entry.value = fmt::format("{}", fmt::join(words, " "));
  return entry;
}

/// The ratio, the number of daughters and their codes.
std::optional<Branching> parse_branching(Words words) {
  const std::optional<double> ratio = parse_number(words[0]);
  const int count = words.size() > 2 ? parse_code(words[1]).value_or(0) : 0;
  if (!ratio || count < 1 || std::ssize(words) - 2 < count) return std::nullopt;
  Branching branching{*ratio, {}};
  for (const std::string_view word : words.subspan(2, count)) {
    const std::optional<int> code = parse_code(word);
    if (!code) return std::nullopt;
    branching.daughters.push_back(*code);
  }
  return branching;
}

/// From "BLOCK name Q= 91.2", with or without spaces around the sign.
double parse_scale(std::string_view head) {
  const std::size_t sign = head.find('=');
  return sign == std::string_view::npos ? 0 : parse_number(trim(head.substr(sign + 1))).value_or(0);
}

}  // namespace

std::string to_string(const CardKey& key) {
  return fmt::format("{}{}{}", key.block, key.code.empty() ? "" : " ", fmt::join(key.code, " "));
}

std::string Card::where(const CardEntry& entry) const { return fmt::format("{}:{}", place, entry.line); }

Card parse_card(std::string_view text, std::string place) {
  Card card{std::move(place), {}};
  std::string block;
  double scale = 0;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    const std::string head = lowercase(words[0]);
    const auto add_entry = [&](Words rest) {
      card.entries.push_back(parse_entry(block, rest, number));
      card.entries.back().scale = block == "decay" ? 0 : scale;
      card.entries.back().comment = trim(line.substr(std::min(line.find('#'), line.size() - 1) + 1));
    };
    const std::optional<Branching> branching = block == "decay" ? parse_branching(words) : std::nullopt;
    if ((head == "block" && words.size() > 1 && lowercase(words[1]) != "decay") || head == "xsection") {
      block = head == "block" ? lowercase(words[1]) : head;
      scale = parse_scale(line.substr(0, line.find('#')));
      card.blocks.emplace_back(block, "");
    } else if (head == "decay" && words.size() > 2) {
      block = head;
      add_entry(Words(words).subspan(1));
    } else if (branching && !card.entries.back().key.code.empty()) {
      card.decays[card.entries.back().key.code[0]].push_back(*branching);
    } else if (block.empty() || head == "block" || block == "decay") {
      throw InputError("{}:{}: expected 'BLOCK name' or 'DECAY code width', not '{:.60}'", card.place, number,
                       trim(line));
    } else {
      add_entry(words);
    }
    if (block != "decay") card.blocks.back().second += fmt::format("{}\n", line);
  }
  return card;
}

}  // namespace ampforge::model
