#include "dropin/madevent_folder.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dropin/fortran_data.hpp"
#include "process/definition.hpp"
#include "script/commands.hpp"
#include "script/options.hpp"
#include "script/process_setup.hpp"

namespace ampforge::dropin {
namespace {

/// In configs.inc, each line of a channel has a negative number, and joins two legs or earlier lines.
std::vector<Numbering::Line> read_lines(const FortranData& configs, int channel, int legs) {
  std::vector<Numbering::Line> lines;
  for (int number = -1; configs.find("iforest", {number, channel}) != nullptr; --number) {
    const int s_channel = configs.at("sprop", {number, channel}, 1)[0];
    Numbering::Line line{0, s_channel != 0 ? s_channel : configs.at("tprid", {number, channel}, 1)[0]};
    for (const int branch : configs.at("iforest", {number, channel}, 2)) {
      if (branch == 0 || branch > legs || branch <= number)
        throw InputError("configs.inc: line {} of channel {} cannot join {}", number, channel, branch);
      line.legs |= branch > 0 ? 1U << (branch - 1) : lines[-branch - 1].legs;
    }
    lines.push_back(line);
  }
  // A chain of t-channel lines ends with the other beam.
  std::erase_if(lines, [&](const Numbering::Line& line) { return std::popcount(line.legs) >= legs - 1; });
  return lines;
}

void read_channels(const std::filesystem::path& path, int legs, Numbering& numbering) {
  const FortranData configs(path / "configs.inc");
  const FortranData diagrams(path / "config_subproc_map.inc");
  const FortranData colours(path / "coloramps.inc");
  const int count = configs.at("mapconfig", {0}, 1)[0];
  for (int number = 1; number <= count; ++number) {
    Numbering::Channel channel{diagrams.at("confsub", {number}, 1)[0] - 1, read_lines(configs, number, legs)};
    if (channel.diagram < 0 || channel.diagram >= numbering.diagrams)
      throw InputError("config_subproc_map.inc: there is no diagram {}", channel.diagram + 1);
    for (int flow = 0; const int is_allowed : colours.at("icolamp", {number, 1}, numbering.flows.size())) {
      if (is_allowed != 0) channel.flows.push_back(flow);
      ++flow;
    }
    numbering.channels.push_back(std::move(channel));
  }
}

}  // namespace

MadEventSubprocess::MadEventSubprocess(std::filesystem::path folder) : path(std::move(folder)) {
  const FortranData sizes(path / "maxamps.inc");
  if (!exists(path / "fbridge.inc") || sizes.parameter("maxsproc") != 1)
    throw InputError(
        "it has no bridge; write the folder with 'output madevent_simd' or 'output madevent_gpu'");
  const FortranData particles(path / "nexternal.inc");
  const int legs = particles.parameter("nexternal");
  if (legs < 3 || legs > process::max_legs)
    throw InputError("it has {} particles, not 3 to {}", legs, process::max_legs);
  const FortranData records(path / "leshouche.inc");
  codes = records.at("idup", {1, 1}, legs);
  incoming = particles.parameter("nincoming");
  has_merging_channels = lowercase(read_text(path / "fbridge.inc")).find("igraph") != std::string::npos;

  numbering.diagrams = sizes.parameter("maxamps");
  const FortranData integrand(path / "auto_dsig1.f");
  for (int number = 1; number <= integrand.parameter("ncomb"); ++number)
    numbering.helicities.push_back(integrand.at("nhel", {number}, legs));
  for (int number = 1; number == 1 || records.find("icolup", {1, number, 1}) != nullptr; ++number) {
    std::vector<int>& flow = numbering.flows.emplace_back();
    for (int i = 0; i < 2 * legs; ++i)
      flow.push_back(records.at("icolup", {i % 2 + 1, number, 1}, legs)[i / 2]);
  }
  read_channels(path, legs, numbering);
}

/// It stands in a comment, "// Process: g g > t t~ @1", followed by "// *   Decay: t > b w+", two spaces a
/// level.
std::string MadEventSubprocess::process() const {
  const std::string text = read_text(path / "CPPProcess.cc");
  std::string result;
  std::vector<std::size_t> open_decays;
  for (const std::string_view line : split_lines(text)) {
    const std::size_t at = line.find(result.empty() ? "Process: " : "Decay: ");
    if (at == std::string_view::npos || !trim(line).starts_with("//")) {
      if (result.empty()) continue;
      break;
    }
    for (; !open_decays.empty() && open_decays.back() >= at; open_decays.pop_back()) result += ")";
    if (!result.empty()) {
      result += ", (";
      open_decays.push_back(at);
    }
    const std::string_view stage = line.substr(line.find(':') + 1);
    const std::size_t number = std::min(stage.find('@'), stage.size());
    if (stage.find('=', number) != std::string_view::npos)
      throw InputError("its files do not record the orders after '@'; give the process on the command line");
    result += trim(stage.substr(0, number));
  }
  if (result.empty()) throw InputError("CPPProcess.cc names no process; give it on the command line");
  return result + std::string(open_decays.size(), ')');
}

MadEventFolder::MadEventFolder(const std::filesystem::path& path) {
  const std::filesystem::path list = path / "SubProcesses/subproc.mg";
  if (!exists(list)) {
    throw InputError(
        "there is no {}; name the folder that MadGraph's 'output madevent_simd' wrote, with --process-folder",
        list.string());
  }
  const std::filesystem::path card = path / "Cards/proc_card_mg5.dat";
  script::Options options;
  for (const script::Command& command : script::split_commands(read_text(card), card.string())) {
    if (command.keyword() == "import" && command.keyword(1) == "model" && !command.keyword(2).empty())
      model = command.words()[2];
    if (command.keyword() != "set") continue;
    const auto [name, value] = script::name_and_value(command.after(1));
    if (script::is_one_of(name, {"complex_mass_scheme", "zerowidth_tchannel", "gauge"}))
      options.set(name, value);
  }
  if (options.physics.gauge != "unitary" && !options.physics.complex_mass_scheme) {
    throw InputError(
        "{}: ampforge computes in unitary gauge, and with fixed widths the {} gauge gives other results",
        card.string(), options.physics.gauge);
  }
  complex_mass_scheme = options.physics.complex_mass_scheme;
  t_channel_widths = !options.physics.zerowidth_tchannel;
  if (const std::filesystem::path copy = path / "bin/internal/ufomodel"; exists(copy / "particles.py"))
    model = absolute(copy).string();

  const std::string names = read_text(list);
  for (const std::string_view name : split_words(names)) {
    if (!name.starts_with('P') || name.find('/') != std::string_view::npos)
      throw InputError("{}: '{}' is no subprocess's folder", list.string(), name);
    subprocesses.push_back(path / "SubProcesses" / name);
  }
  if (subprocesses.empty()) throw InputError("{} names no subprocess", list.string());
}

}  // namespace ampforge::dropin
