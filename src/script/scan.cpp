#include "script/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "script/scan_values.hpp"

namespace ampforge::script {
namespace {

constexpr std::string_view scan_word = "scan";

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

bool is_scan(std::string_view value) { return lowercase(value).starts_with(scan_word); }

ScannedEntry::ScannedEntry(const model::ParamCard::Entry& entry)
    : key(entry.key), name(lowercase(entry.name)) {
  const std::string_view value = entry.open;
  const std::size_t colon = value.find(':');
  link = trim(value.substr(0, colon).substr(scan_word.size()));
  if (colon == std::string_view::npos || !is_digits(link))
    throw InputError("write a scan as scan:[1, 2] or, to link several, scan1:[1, 2], not '{:.60}'", value);
  values = scan_values(lowercase(value.substr(colon + 1)));
}

Scan::Scan(const model::ParamCard& card) {
  std::vector<model::ParamCard::Entry> all = card.entries();
  std::ranges::sort(all, {}, [](const auto& entry) {
    return std::tuple(entry.key.block == "decay", entry.key.block, entry.key.code);
  });
  // Linked entries stand together, at the place of their first.
  for (const model::ParamCard::Entry& entry : all) {
    if (!is_scan(entry.open)) continue;
    ScannedEntry scanned(entry);
    const auto partner =
        std::ranges::find(entries.rbegin(), entries.rend(), scanned.link, &ScannedEntry::link);
    const bool is_linked = !scanned.link.empty() && partner != entries.rend();
    if (is_linked && partner->values.size() != scanned.values.size()) {
      throw InputError("scan{} has {} values for {} but {} for {}; linked scans need equally many",
                       scanned.link, partner->values.size(), partner->name, scanned.values.size(),
                       scanned.name);
    }
    entries.insert(is_linked ? partner.base() : entries.end(), std::move(scanned));
  }
  for (std::size_t i = entries.size(); i-- > 0;) {
    entries[i].stride = points;
    if (i > 0 && !entries[i].link.empty() && entries[i - 1].link == entries[i].link) continue;
    points *= entries[i].values.size();
    if (points > max_scan_points)
      throw InputError("the scans have more than {} combinations; split them", max_scan_points);
  }
}

std::string next_scan_run(std::string_view name) {
  const std::size_t start = name.rfind('_') + 1;
  const std::string number(name.substr(start));
  if (start == 0 || number.empty() || number.size() > 18 || !is_digits(number))
    return fmt::format("{}_scan_02", name);
  return fmt::format("{}{:02}", name.substr(0, start), std::stoll(number) + 1);
}

std::string scan_table_name(std::string_view first_run, std::string_view last_run) {
  if (first_run == last_run) return fmt::format("scan_{}.txt", first_run);
  const std::size_t shared = std::ranges::mismatch(first_run, last_run).in1 - first_run.begin();
  return fmt::format("scan_{}[{}-{}].txt", first_run.substr(0, shared), first_run.substr(shared),
                     last_run.substr(shared));
}

std::string column_title(const model::CardKey& key) {
  return fmt::format("{}#{}", key.block, fmt::join(key.code, "_"));
}

std::string table_lines(std::string_view run, std::span<const std::pair<std::string, double>> columns,
                        bool is_first) {
  std::string heading = fmt::format("{:<20} ", "#run_name");
  std::string row = fmt::format("{:<20} ", run);
  for (const auto& [title, value] : columns) {
    heading += fmt::format("{:<20} ", title);
    row += fmt::format("{:<20e} ", value);
  }
  return (is_first ? heading + "\n" : "") + row + "\n";
}

}  // namespace ampforge::script
