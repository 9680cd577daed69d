#include "script/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "io/lhe_format.hpp"
#include "script/gridpack.hpp"
#include "script/parameters.hpp"

namespace ampforge::script {
namespace {

constexpr std::string_view result_file = "result.txt";
constexpr std::string_view result_heading = "# run_name tag cross error Nb_event\n";

model::ParamCard card_at(const Runs& runs, std::size_t point) {
  model::ParamCard card = runs.card;
  for (const ScannedEntry& entry : runs.scan.entries) card.set(entry.key, entry.at(point));
  return card;
}

/// Writes the events, the banner and the result. A run that fails leaves no folder.
void run_point(const Runs& runs, std::size_t point, const model::Model& model, const Host& host,
               RunRecord& record) {
  const std::filesystem::path folder = runs.events / record.name;
  generator::RunRequest request = runs.request;
  request.settings.iseed = runs.points[point].seed;
  request.makes_gridpack = request.settings.gridpack;
  request.output = folder / (request.makes_gridpack ? "process.gridpack" : event_file_name);
  if (request.makes_gridpack) {
    request.settings.nevents = std::max(request.settings.nevents, generator::usual_gridpack_events);
  } else {
    request.report = folder / "report.html";
  }
  if (exists(*request.output))
    throw RunError("{} has appeared since the script began", request.output->string());
  create_directories(folder);
  try {
    record.result = host.run(model, request, runs.threads);
  } catch (...) {
    std::error_code unless_empty;
    std::filesystem::remove(folder, unless_empty);
    throw;
  }
  record.events = request.makes_gridpack ? runs.gridpack(point) : *request.output;
  if (request.makes_gridpack) write_gridpack_archive(*request.output, record.events);
  const generator::RunResult& result = record.result;
  write_file(runs.banner(point),
             fmt::format("<LesHouchesEvents version=\"3.0\">\n<header>\n{}</header>\n</LesHouchesEvents>\n",
                         io::format_header(result.header)));
  write_file(folder / result_file, fmt::format("{}{} {} {:.8g} {:.4g} {}\n", result_heading, record.name,
                                               runs.tag, result.value, result.error, result.events));
  if (runs.reweight_card) reweight_in_place(record.events, *runs.reweight_card, host);
}

}  // namespace

std::filesystem::path Runs::banner(std::size_t point) const {
  return events / points[point].name / fmt::format("{}_{}_banner.txt", points[point].name, tag);
}

std::filesystem::path Runs::gridpack(std::size_t point) const {
  return events.parent_path() / (points[point].name + "_gridpack.tar.gz");
}

std::filesystem::path Runs::table() const {
  return events / scan_table_name(points.front().name, points.back().name);
}

void Runs::check() const {
  for (const ScannedEntry& entry : scan.entries) {
    model::ParamCard trial = card;
    trial.set(entry.key, std::ranges::min(entry.values));
  }
  if (reweight_card) {
    if (request.settings.gridpack)
      throw InputError(
          "a gridpack does not reweight; switch that off, and give its jobs' events to `ampforge reweight`");
    std::vector<io::HeaderBlock> header = request.header;
    header.push_back({"slha", card_at(*this, 0).text()});
    static_cast<void>(read_reweight_card(*reweight_card, {io::format_header(header), "the run"}));
  }
  try {
    check_run(widths::load_model(card_at(*this, 0)), request);
  } catch (const generator::ZeroCrossSection&) {
    if (scan.entries.empty()) throw;
  }
}

void Runs::carry_out(const Host& host) const {
  if (scan.entries.empty()) {
    RunRecord record{points[0].name};
    run_point(*this, 0, card.model(), host, record);
    return host.record(record);
  }
  const std::vector<model::ParamCard::Entry> open = card.entries();
  std::string text;
  for (std::size_t point = 0; point < points.size(); ++point) {
    RunRecord record{points[point].name};
    std::vector<std::string> assignments;
    for (const ScannedEntry& entry : scan.entries) {
      record.values.emplace_back(column_title(entry.key), entry.at(point));
      assignments.push_back(fmt::format("{} = {}", entry.name, entry.at(point)));
    }
    host.note(fmt::format("Point {} of {}: {}", point + 1, points.size(), fmt::join(assignments, ", ")));
    model::ParamCard filled = card_at(*this, point);
    host.print(fill_widths(filled));
    try {
      run_point(*this, point, filled.model(), host, record);
    } catch (const generator::ZeroCrossSection& reason) {
      host.note(fmt::format("Warning: {} has no events: {}", record.name, reason.what()));
      record.result.is_width = request.processes[0].initial.size() == 1;
    }
    write_file(events / record.name / "params.dat", fmt::format("{}\n", fmt::join(assignments, "\n")));
    std::vector<std::pair<std::string, double>> columns = record.values;
    columns.emplace_back("cross", record.result.value);
    for (std::size_t i = 0; const model::ParamCard::Entry& entry : filled.entries()) {
      if (open[i++].open != "auto") continue;
      record.values.emplace_back(column_title({"width", entry.key.code}), entry.value);
      columns.push_back(record.values.back());
    }
    host.record(record);
    text += table_lines(record.name, columns, point == 0);
    // An interrupted scan keeps the table of its finished points.
    write_file(table(), text);
  }
  host.print(fmt::format("{}Table in {}\n", text, table().string()));
}

void reweight_in_place(const std::filesystem::path& events, const NamedText& card, const Host& host) {
  io::LheReader input(events);
  const generator::ReweightResult result =
      reweight(input, events, read_reweight_card(card, {input.head(), events}), events,
               [](std::string_view, double) {});
  host.print(fmt::format("Weights in {}:\n{}", events.string(), describe(result)));
}

std::string stored_results(const std::filesystem::path& events, const std::string& only) {
  std::string text(result_heading);
  if (!exists(events)) return text;
  const std::set<std::filesystem::path> folders(std::filesystem::directory_iterator(events), {});
  for (const std::filesystem::path& folder : folders) {
    if (!is_regular_file(folder / result_file) || (!only.empty() && folder.filename() != only)) continue;
    const std::string result = read_text(folder / result_file);
    // The folder may have been renamed.
    const std::size_t gap = result.find(' ', result_heading.size());
    if (gap != std::string::npos) text += folder.filename().string() + result.substr(gap);
  }
  return text;
}

}  // namespace ampforge::script
