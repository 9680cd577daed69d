#include "exports/drop_in.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/portable_compiler.hpp"
#include "core/error.hpp"
#include "dropin/numbering.hpp"
#include "exports/madevent_folder.hpp"
#include "process/subprocesses.hpp"
#include "script/commands.hpp"
#include "widths/automatic.hpp"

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
  throw RunError("a drop-in needs {}; build all of ampforge, as docs/madevent.md shows",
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

/// The files of one subprocess after another.
class DropInWriter {
 public:
  DropInWriter(const DropInRequest& request, const MadEventFolder* folder) : request_(request) {
    common_.complex_mass_scheme =
        request.complex_mass_scheme || (folder != nullptr && folder->complex_mass_scheme);
    common_.t_channel_widths =
        !request.zero_width_t_channel && (folder == nullptr || folder->t_channel_widths);
    common_.device = request.device == "auto" ? "cpu" : request.device;
    const std::string name = !request.model.empty() ? request.model
                             : folder != nullptr    ? folder->model
                                                    : "sm";
    model::ParamCard card(name, {.complex_mass_scheme = common_.complex_mass_scheme});
    if (!request.param_card.empty()) card.read_file(request.param_card);
    common_.model = card.location();
    model_ = std::make_shared<const model::Model>(widths::load_model(card));
  }

  void add_alone() {
    Description description = common_;
    description.process = request_.process;
    description.subprocess = request_.subprocess;
    const interop::Evaluator subprocess(model_, {description.process, description.subprocess});
    description.numbering = dropin::own_numbering(subprocess, dropin::weight_kernel(subprocess, true));
    add_umami(finished(description, subprocess), subprocess, "");
    files["param_card.dat"] = marked("#", model_->param_card);
  }

  void add(const MadEventSubprocess& folder) {
    Description description = common_;
    description.process = request_.process.empty() ? folder.process() : request_.process;
    if (!request_.process.empty()) description.subprocess = particle_names(folder);
    description.numbering = folder.numbering;
    const interop::Evaluator subprocess(model_, {description.process, description.subprocess});
    check_agreement(subprocess, folder);

    const std::string place = fmt::format("SubProcesses/{}/", folder.path.filename().string());
    if (request_.target == "umami") return add_umami(finished(description, subprocess), subprocess, place);
    files[place + "GNUmakefile"] = marked("#", template_text("GNUmakefile"));
    files[place + "libampforge_bridge.so"] =
        linked_library(finished(description, subprocess),
                       fmt::format("#define HAS_MERGING_CHANNELS {:d}\n{}", folder.has_merging_channels,
                                   template_text("bridge_library.cpp")));
  }

  Files files;

 private:
  [[nodiscard]] std::vector<int> codes_of(const interop::Evaluator& subprocess) const {
    std::vector<int> codes;
    for (const process::Leg& leg : subprocess.legs()) codes.push_back(model_->particles[leg.particle].pdg);
    return codes;
  }

  [[nodiscard]] std::string particle_names(const MadEventSubprocess& folder) const {
    std::vector<process::Leg> legs;
    for (const int code : folder.codes) {
      const std::optional<int> particle = process::particle_with_code(*model_, code);
      if (!particle) throw InputError("the model {} has no particle {}", model_->name, code);
      legs.push_back({*particle, std::ssize(legs) < folder.incoming});
    }
    return process::describe(*model_, legs);
  }

  [[nodiscard]] Description finished(Description description, const interop::Evaluator& subprocess) const {
    if (!subprocess.matrix_element().recursion().vetoed.empty())
      throw InputError("a drop-in cannot know the window of '$'; use '$$' or '/', or `ampforge run`");
    for (const process::Leg& leg : subprocess.legs())
      description.masses.push_back(model_->mass(leg.particle));
    return description;
  }

  /// Another process or model would give wrong events without a sign.
  void check_agreement(const interop::Evaluator& subprocess, const MadEventSubprocess& folder) const {
    if (codes_of(subprocess) != folder.codes)
      throw InputError("its particles are {}; give the process on the command line",
                       fmt::join(folder.codes, " "));
    const dropin::Matching matching(subprocess, dropin::weight_kernel(subprocess, true), folder.numbering);
    if (matching.channels.empty())
      throw InputError("it has too many diagrams to weigh one by one; use `ampforge run`");
    std::vector<bool> is_met(folder.numbering.channels.size());
    for (const std::vector<int>& channels : matching.channels) {
      for (const int channel : channels) is_met[channel] = true;
    }
    const auto lacking = std::ranges::count(is_met, false);
    const auto surplus = std::ranges::count_if(matching.channels, &std::vector<int>::empty);
    if (lacking + surplus > 0) {
      throw InputError(
          "{} of its channels have no diagram in ampforge, and {} diagrams no channel; name its process and "
          "model, and "
          "a param card in which none of its couplings is zero",
          lacking, surplus);
    }
  }

  void add_umami(const Description& description, const interop::Evaluator& subprocess,
                 const std::string& place) {
    files[place + "libampforge_umami.so"] = linked_library(description, template_text("umami_library.cpp"));
    files[place + "numbering.json"] = numbering_file(description.numbering, codes_of(subprocess));
  }

  const DropInRequest& request_;
  Description common_;
  std::shared_ptr<const model::Model> model_;
};

}  // namespace

Files drop_in(const DropInRequest& request) {
  if (request.process_folder.empty()) {
    DropInWriter writer(request, nullptr);
    writer.add_alone();
    return std::move(writer.files);
  }
  if (!request.subprocess.empty())
    throw InputError("all of a folder's subprocesses are exported; leave out --subprocess");
  const MadEventFolder folder(request.process_folder);
  DropInWriter writer(request, &folder);
  for (const MadEventSubprocess& subprocess : folder.subprocesses)
    script::at_place(subprocess.path.string(), [&] { writer.add(subprocess); });
  return std::move(writer.files);
}

}  // namespace ampforge::exports
