#include "script/card_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "generator/run_card.hpp"
#include "generator/setting_table.hpp"
#include "script/commands.hpp"

namespace ampforge::script {
namespace {

CardKind kind_of_line(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
  if (words.size() < 2) return CardKind::unknown;
  if (words[0] == "block" || (words[0] == "decay" && parse_number(words[1]))) return CardKind::param;
  if (words[0] == "decay" || words[1] == "spinmode" || words[1] == "max_weight_ps_point")
    return CardKind::madspin;
  if (is_one_of(words[0], {"subroutine", "implicit"})) return CardKind::fortran;
  if (generator::find_setting(run_entry_name(line)) != nullptr) return CardKind::run;
  const bool is_pythia = line.find('=') != std::string_view::npos &&
                         (words[0].find(':') != std::string_view::npos || words[0].starts_with("mst"));
  if (is_pythia || is_one_of(words[0], {"module", "@mg5amc", "run_rivet_later"}) ||
      words[1] == "executionpath")
    return CardKind::shower;
  return CardKind::unknown;
}

}  // namespace

CardKind kind_of_card(std::string_view text) {
  const std::string lower = lowercase(text);
  if (banner_block(text, "MGRunCard") || banner_block(text, "slha")) return CardKind::banner;
  bool launches = false;
  for (const std::string_view line : split_lines(lower)) {
    if (const CardKind kind = kind_of_line(line); kind != CardKind::unknown) return kind;
    launches = launches || trim(line).starts_with("launch");
  }
  return launches ? CardKind::reweight : CardKind::unknown;
}

std::optional<std::string> banner_block(std::string_view banner, std::string_view tag) {
  const std::string lower = lowercase(banner);
  const std::size_t open = lower.find(fmt::format("<{}>", lowercase(tag)));
  const std::size_t close = lower.find(fmt::format("</{}>", lowercase(tag)), open);
  if (close == std::string::npos) return std::nullopt;
  std::string text(banner.substr(0, close).substr(open + tag.size() + 2));
  const auto replace = [&](std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  };
  if (text.find("<![CDATA[") == std::string::npos) {
    replace("&lt;", "<");
    replace("&gt;", ">");
    replace("&amp;", "&");
  } else {
    replace("<![CDATA[", "");
    replace("]]>", "");
  }
  return fmt::format("{}\n", trim(text));
}

std::string run_entry_name(std::string_view line) {
  const std::string_view code = generator::without_comment(line);
  const std::size_t equals = code.rfind('=');
  return equals == std::string_view::npos ? "" : lowercase(trim(code.substr(equals + 1)));
}

bool has_run_entry(std::string_view card, std::string_view name) {
  return std::ranges::any_of(split_lines(card), [&](auto line) { return run_entry_name(line) == name; });
}

std::string with_run_entry(std::string_view card, std::string_view name, std::string_view value) {
  const std::vector<std::string_view> old = split_lines(card);
  std::vector<std::string> lines(old.begin(), old.end());
  if (!has_run_entry(card, name)) lines.push_back(fmt::format("= {}", name));
  for (std::string& line : lines) {
    if (run_entry_name(line) == name)
      line = fmt::format("  {} {}", value, line.substr(generator::without_comment(line).rfind('=')));
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace ampforge::script
