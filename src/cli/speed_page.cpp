#include "cli/speed_page.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/xml.hpp"

namespace ampforge::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>Matrix elements per second</title><style>
body { font: 14px system-ui, sans-serif; margin: 2em auto; max-width: 76em; color: #222 }
h3 { margin: 1.4em 0 .3em } table { width: 100%; border-spacing: 0 2px; table-layout: fixed }
td { padding: 0 .5em } td:first-child { text-align: right; width: 32% } td:nth-child(2) { width: 32% }
td:nth-child(3) { width: 5.5em; font-variant-numeric: tabular-nums } td:last-child { color: #666 }
td div { height: 1.1em; min-width: 1px; background: #c7742f } td div.ours { background: #2f6fb0 }
</style></head><body><h1>Matrix elements per second</h1>
<p>Calculation alone. Each chart has its own linear scale; blue is ampforge and orange is cudacpp.</p>
)";

/// The first key that holds something, as text.
std::string text_of(const Json& entry, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const auto found = entry.find(key);
    if (found != entry.end() && found->is_primitive() && !found->is_null())
      return found->is_string() ? found->get<std::string>() : found->dump();
  }
  return {};
}

/// cudacpp writes a number with its unit in a string, and has renamed and respaced its keys over the years.
std::optional<double> rate_of(const Json& entry) {
  for (const std::string_view prefix :
       {"matrix_elements_per_second", "EvtsPerSec[MECalcOnly]", "EvtsPerSec[MatrixElems]",
        "MatrixElemEventsPerSec", "MatrixElementsPerSec"}) {
    for (const auto& field : entry.items()) {
      if (!field.key().starts_with(prefix) || field.key().ends_with("copies")) continue;
      const std::string text = text_of(entry, {field.key().c_str()});
      const std::vector<std::string_view> words = split_words(text);
      if (const auto rate = words.empty() ? std::nullopt : parse_number(words[0]); rate > 0) return rate;
    }
  }
  return std::nullopt;
}

std::string notes_of(const Json& entry) {
  std::string notes;
  const auto note = [&](const Json& holder, const char* key, std::string_view unit) {
    const std::string value = text_of(holder, {key});
    if (!value.empty() && value != "0")
      notes += fmt::format("{}{} {}", notes.empty() ? "" : ", ", value, unit);
  };
  if (const auto share = parse_number(text_of(entry, {"share_of_peak"})))
    notes = fmt::format("{:.0f}% of peak", 100 * *share);
  note(entry, "NumBlocksPerGrid", "blocks");
  note(entry, "NumThreadsPerBlock", "threads each");
  const Json shape = entry.value("launch_shape", Json::object());
  note(shape, "registers", "registers");
  note(shape, "spill_bytes", "bytes spilled");
  return notes;
}

}  // namespace

void SpeedPage::add_file(const std::string& path) {
  constexpr int deepest = 32;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest) throw InputError("{} nests deeper than {} levels", path, deepest);
    return true;
  };
  try {
    if (add(Json::parse(read_text(path), limit_depth), path) > 0) return;
  } catch (const Json::exception& error) {
    throw InputError("{} is no JSON: {}", path, error.what());
  }
  throw InputError(
      "{} holds no rate; give a file of `ampforge bench --json`, `ampforge profile --json` or cudacpp's -j",
      path);
}

int SpeedPage::add(const Json& entry, const std::string& source) {
  int count = 0;
  if (entry.is_array()) {
    for (const Json& element : entry) count += add(element, source);
  }
  const std::optional<double> rate = entry.is_object() ? rate_of(entry) : std::nullopt;
  if (!rate) return count;

  const std::string process = text_of(entry, {"process", "Process"});
  const std::string title = process.empty() ? "Process not recorded" : process;
  std::string label = source + ":";
  for (const char* key : {"hardware", "device", "precision", "FP precision"})
    label += " " + text_of(entry, {key});
  if (const std::string threads = text_of(entry, {"threads"}); !threads.empty()) label += " x" + threads;
  chart(processes_, title)
      .push_back({label, *rate, entry.contains("matrix_elements_per_second"), notes_of(entry)});
  for (const Json& point : entry.value("sweeps", Json::array())) {
    const std::string sweep = point.is_object() ? text_of(point, {"sweep"}) : "";
    if (sweep.empty() || sweep == "default" || !rate_of(point)) continue;
    chart(sweeps_, fmt::format("{}, by {} ({})", title, sweep, source))
        .push_back({text_of(point, {"value"}), *rate_of(point), true, notes_of(point)});
  }
  return 1;
}

std::vector<SpeedPage::Bar>& SpeedPage::chart(Charts& charts, const std::string& title) {
  const auto known = std::ranges::find(charts, title, &Charts::value_type::first);
  return known != charts.end() ? known->second : charts.emplace_back(title, std::vector<Bar>{}).second;
}

std::string SpeedPage::draw(const Charts& charts) {
  std::string text;
  for (const auto& [title, bars] : charts) {
    const double fastest = std::ranges::max(bars, {}, &Bar::rate).rate;
    text += fmt::format("<h3>{}</h3><table>\n", io::xml_text(title));
    for (const Bar& bar : bars) {
      text += fmt::format(
          "<tr><td>{}</td><td><div{} style=\"width:{:.2f}%\"></div></td><td>{:.3g}</td><td>{}</td></tr>\n",
          io::xml_text(bar.label), bar.ours ? " class=\"ours\"" : "", 100 * bar.rate / fastest, bar.rate,
          io::xml_text(bar.note));
    }
    text += "</table>\n";
  }
  return text;
}

std::string SpeedPage::html() const {
  return fmt::format("{}{}{}{}</body></html>\n", page_head, draw(processes_),
                     sweeps_.empty() ? "" : "<h2>Sweeps</h2>\n", draw(sweeps_));
}

}  // namespace ampforge::cli
