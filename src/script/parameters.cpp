#include "script/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "script/process_setup.hpp"
#include "script/scan.hpp"

namespace ampforge::script {
namespace {

struct WidthRequest {
  std::vector<std::string> particles;
  std::filesystem::path input, output;
  widths::Options options;

  void take_option(const std::string& name, const std::string& value) {
    const double number = parse_number(value).value_or(-1);
    if (name == "--path") {
      input = expand_path(value);
    } else if (name == "--output") {
      output = expand_path(value);
    } else if (name == "--nlo") {
      throw InputError("ampforge computes widths at leading order only; remove --nlo");
    } else if (!is_one_of(name, {"--body_decay", "--min_br", "--precision_channel"})) {
      throw InputError("compute_widths has no option {}; it has --body_decay, --min_br, --path and --output",
                       name);
    } else if (number < 0) {
      throw InputError("write {}=NUMBER", name);
    } else if (name == "--min_br") {
      options.min_ratio = number;
    } else if (name == "--body_decay" && number >= 2) {
      // A fraction is MadGraph's precision, at which it stops early.
      if (number >= 4 && number == std::floor(number))
        throw InputError("ampforge computes decays to two and three bodies; write --body_decay=3");
      options.max_bodies = number < 3 ? 2 : 3;
    }
  }
};

}  // namespace

void set_parameter(model::ParamCard& card, std::string_view name, std::string_view rest) {
  std::size_t start = lowercase(rest).find("scan");
  if (start == std::string::npos) start = rest.find_last_of(" \t=") + 1;
  std::string what = fmt::format("{} {}", name, rest.substr(0, start));
  std::erase(what, '=');
  const std::string_view value = rest.substr(start);
  if (is_scan(value)) static_cast<void>(ScannedEntry({.open = std::string(value)}));
  card.set(what, value);
}

std::string with_missing_entries(std::string text, const std::string& source,
                                 const model::ParamCard& defaults) {
  const model::Card card = model::parse_card(text, source);
  for (const model::ParamCard::Entry& entry : defaults.entries()) {
    if (std::ranges::count(card.entries, entry.key, &model::CardEntry::key) != 0) continue;
    text += fmt::format(
        "\n{} {} {}\n", entry.key.block == "decay" ? "DECAY" : fmt::format("BLOCK {}\n", entry.key.block),
        fmt::join(entry.key.code, " "), entry.open.empty() ? fmt::to_string(entry.value) : entry.open);
  }
  return text;
}

std::string fill_widths(model::ParamCard& card, const widths::Options& options) {
  const std::vector<model::ParamCard::Entry> before = card.entries();
  widths::fill_automatic(card, options);
  std::string lines;
  for (std::size_t i = 0; const model::ParamCard::Entry& entry : card.entries()) {
    if (before[i++].open == "auto")
      lines += fmt::format("Width of {} ({}): {:.6g} GeV\n", fmt::join(entry.key.code, " "), entry.name,
                           entry.value);
  }
  return lines;
}

bool compute_widths(Context& context, const Command& command, const model::Model& model,
                    const process::Labels& labels, model::ParamCard& card) {
  WidthRequest request;
  for (const std::string& word : Command{command.after(1)}.words()) {
    const auto [name, value] = name_and_value(word);
    if (word.starts_with("--")) {
      request.take_option(name, value);
    } else if (!parse_number(word) && context.plan.has_file(expand_path(word)) &&
               word.find('.') != std::string::npos) {
      request.input = expand_path(word);
    } else {
      request.particles.push_back(lowercase(word));
    }
  }
  model::ParamCard result = card;
  if (!request.input.empty()) result.read(context.plan.read(request.input), request.input.string());
  for (const std::string& word : request.particles) {
    const std::vector<int> codes = labels.resolve(model, {&word, 1}).at(0);
    for (const int code : codes) {
      // A label may hold particles whose width is fixed.
      if (codes.size() == 1 || result.width_key(std::abs(code)))
        result.set(fmt::format("decay {}", std::abs(code)), "auto");
    }
  }
  // In a scan, each point computes them.
  if (Scan(result).entries.empty()) context.print(fill_widths(result, request.options));
  const std::filesystem::path& target = request.output.empty() ? request.input : request.output;
  if (request.input.empty()) card = result;
  if (!target.empty()) context.plan.write(target, result.text());
  return !target.empty();
}

}  // namespace ampforge::script
