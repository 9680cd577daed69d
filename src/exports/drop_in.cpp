#include "exports/drop_in.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/portable_compiler.hpp"
#include "core/error.hpp"
#include "script/commands.hpp"

namespace ampforge::exports {
namespace {

using dropin::Description;
using dropin::Numbering;

/// All but letters, digits and spaces is escaped, so that no name can end the literal.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text)
    literal += c < 128 && (std::isalnum(c) != 0 || c == ' ') ? std::string(1, static_cast<char>(c))
                                                             : fmt::format("\\{:03o}", c);
  return literal + "\"";
}

std::filesystem::path engine_library() {
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  for (const char* folder : {"lib", "lib64"}) {
    for (const char* file : {"libampforge.so.0", "libampforge.so"}) {
      if (exists(prefix / folder / file)) return prefix / folder / file;
    }
  }
  throw RunError("a drop-in needs {}; use a whole installation (docs/install.md)",
                 (prefix / "lib/libampforge.so").string());
}

/// `source` follows the declarations and the description.
std::string linked_library(const Description& description, std::string_view source) {
  const std::filesystem::path engine = engine_library();
  // The mark is a symbol, so that the linker keeps it.
  return backend::portable::shared_library(
      fmt::format(
          "{}extern \"C\" const char ampforge_export_mark[] = {};\nstatic const char description[] = {};\n{}",
          template_text("entry_points.h"), string_literal(export_mark), string_literal(description.text()),
          source),
      {engine.string(), "-Xlinker", "-rpath", "-Xlinker", engine.parent_path().string()});
}

std::string json_rows(const std::vector<std::vector<int>>& rows) {
  std::vector<std::string> texts(rows.size());
  std::ranges::transform(rows, texts.begin(),
                         [](const auto& row) { return fmt::format("[{}]", fmt::join(row, ", ")); });
  return fmt::format("[\n    {}\n  ]", fmt::join(texts, ",\n    "));
}

/// It holds numbers alone.
std::string numbering_file(const Numbering& numbering, const std::vector<int>& codes) {
  std::vector<std::string> channels;
  for (const Numbering::Channel& channel : numbering.channels) {
    std::vector<std::string> lines;
    for (const Numbering::Line& line : channel.lines) {
      std::vector<int> legs;
      for (int leg = 0; leg < std::ssize(codes); ++leg) {
        if ((line.legs >> leg & 1U) != 0) legs.push_back(leg);
      }
      lines.push_back(
          fmt::format(R"({{"particles": [{}], "pdg_code": {}}})", fmt::join(legs, ", "), std::abs(line.pdg)));
    }
    channels.push_back(fmt::format(R"({{"index": {}, "colours": [{}], "propagators": [{}]}})",
                                   channel.diagram, fmt::join(channel.flows, ", "), fmt::join(lines, ", ")));
  }
  return fmt::format(
      "{{\n  \"note\": \"{}\",\n  \"schema_version\": 1,\n  \"pdg_codes\": [{}],\n  \"helicities\": {},\n  "
      "\"colours\": {},\n"
      "  \"diagrams\": [\n    {}\n  ]\n}}\n",
      export_mark, fmt::join(codes, ", "), json_rows(numbering.helicities), json_rows(numbering.flows),
      fmt::join(channels, ",\n    "));
}

void add_umami(Files& files, const std::string& place, const dropin::Described& subprocess) {
  files[place + "libampforge_umami.so"] =
      linked_library(subprocess.description, template_text("umami_library.cpp"));
  files[place + "numbering.json"] = numbering_file(subprocess.description.numbering, subprocess.pdg_codes);
}

void add_bridge(Files& files, const std::string& place, const Description& description,
                bool has_merging_channels) {
  files[place + "GNUmakefile"] = marked("#", template_text("GNUmakefile"));
  files[place + "libampforge_bridge.so"] =
      linked_library(description, fmt::format("#define HAS_MERGING_CHANNELS {:d}\n{}", has_merging_channels,
                                              template_text("bridge_library.cpp")));
}

Files files_without_folder(const DropInRequest& request) {
  const dropin::Describer describer(request.wishes, nullptr);
  Files files;
  if (request.target == "umami") {
    add_umami(files, "", describer.alone());
    files["param_card.dat"] = marked("#", describer.model().param_card);
  } else {
    if (!request.wishes.param_card.empty())
      throw InputError("the bridge reads MadEvent's own param card; leave out --param-card");
    add_bridge(files, "", describer.unplaced(), true);
  }
  return files;
}

}  // namespace

Files drop_in(const DropInRequest& request) {
  const bool has_folder = !request.process_folder.empty();
  if (!request.wishes.subprocess.empty() && (has_folder || request.target == "madevent"))
    throw InputError("MadEvent's folder decides the subprocesses; leave out --subprocess");
  if (!has_folder) return files_without_folder(request);

  const dropin::MadEventFolder folder(request.process_folder);
  const dropin::Describer describer(request.wishes, &folder);
  Files files;
  for (const std::filesystem::path& path : folder.subprocesses) {
    script::at_place(path.string(), [&] {
      const dropin::MadEventSubprocess subprocess(path);
      const dropin::Described described = describer.within(subprocess);
      const std::string place = fmt::format("SubProcesses/{}/", path.filename().string());
      if (request.target == "umami") {
        add_umami(files, place, described);
      } else {
        add_bridge(files, place, described.description, subprocess.has_merging_channels);
      }
    });
  }
  return files;
}

}  // namespace ampforge::exports
