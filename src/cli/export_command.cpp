#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "core/error.hpp"
#include "exports/drop_in.hpp"
#include "exports/source_project.hpp"

namespace ampforge::cli {
namespace {

struct ExportOptions {
  ProcessOptions process;
  exports::SourceRequest source;
  std::string subprocess;
  std::string precision = "f64";
  std::string device = "auto";
  std::string process_folder;
  std::string output;
  bool beams_along_z = false;
  bool zero_width_t_channel = false;
};

void refuse_export_options(const CLI::App& command, std::string_view target,
                           std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (command.count(name) > 0) throw InputError("{} does not apply to --target {}", name, target);
  }
}

exports::Files source_files(const ExportOptions& options, const CLI::App& command) {
  refuse_export_options(command, options.source.target, {"--process-folder", "--device"});
  exports::SourceRequest request = options.source;
  request.process = options.process.process;
  request.options = {.beams_along_z = options.beams_along_z,
                     .t_channel_widths = !options.zero_width_t_channel};
  const interop::Evaluator subprocess(
      std::make_shared<const model::Model>(options.process.load_model()),
      {.process = request.process, .subprocess = options.subprocess, .options = request.options});
  for (const std::string& warning : subprocess.warnings())
    fmt::print(stderr, "ampforge: warning: {}\n", warning);
  request.options.precision = amplitude::parse_precision(options.precision);
  return source_project(subprocess, request);
}

exports::Files drop_in_files(const ExportOptions& options, const CLI::App& command,
                             const std::string& process_folder) {
  refuse_export_options(command, options.source.target, {"--schedule", "--name", "--beams-along-z"});
  if (options.precision != "f64") throw InputError("drop-ins compute in f64; leave out --precision");
  return exports::drop_in({.target = options.source.target,
                           .process_folder = process_folder,
                           .wishes = {.process = options.process.process,
                                      .model = command.count("--model") > 0 ? options.process.model : "",
                                      .subprocess = options.subprocess,
                                      .param_card = options.process.param_card,
                                      .complex_mass_scheme = options.process.complex_mass_scheme,
                                      .zero_width_t_channel = options.zero_width_t_channel,
                                      .device = options.device}});
}

void export_files(const ExportOptions& options, const CLI::App& command) {
  const std::string& target = options.source.target;
  if (options.output.empty()) throw InputError("-o needs the name of a folder");
  const bool into_folder =
      target == "madevent" && options.process_folder.empty() &&
      (options.process.process.empty() || exists(std::filesystem::path(options.output) / "SubProcesses"));
  const std::string folder = into_folder ? options.output : options.process_folder;
  if (folder.empty() && options.process.process.empty())
    throw InputError("name a process, such as \"g g > t t~\"");
  const exports::Files files = target == "madevent" || target == "umami"
                                   ? drop_in_files(options, command, folder)
                                   : source_files(options, command);
  exports::write_files(options.output, files);
  for (const auto& file : files)
    fmt::print("{}\n", (std::filesystem::path(options.output) / file.first).string());
}

}  // namespace

void add_export_command(CLI::App& app) {
  const auto options = std::make_shared<ExportOptions>();
  CLI::App& command = *app.add_subcommand(
      "export", "Write a matrix element as a CMake project, or as a library for MadGraph");
  options->process.add_to(command);
  command.get_option("process")->required(false);
  const auto add_choice = [&](const char* name, std::string& value, const std::vector<std::string>& words,
                              const char* help) {
    return command.add_option(name, value, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case))
        ->capture_default_str();
  };
  add_choice("--target", options->source.target,
             {"cpp", "cuda", "hip", "kokkos", "openacc", "madevent", "umami"},
             "Five kinds of source, and two drop-in libraries")
      ->required();
  command.add_option("-o,--output", options->output, "The folder to write into")->required();
  command.add_option("--subprocess", options->subprocess,
                     "Of a process with labels, the one to export: \"u u~ > t t~\"");
  command.add_flag("--zerowidth-tchannel", options->zero_width_t_channel,
                   "No widths in t-channel propagators");
  add_choice("--precision", options->precision, {"f64", "mixed", "f32"}, "Source: f64 or f32");
  add_choice("--schedule", options->source.schedule, {"auto", "unrolled", "tabled"},
             "Source: the form of the kernel");
  command.add_option("--name", options->source.name,
                     "Source: the namespace and CMake target (default: like me_gg_ttx)");
  command.add_flag("--beams-along-z", options->beams_along_z,
                   "Source: a faster kernel that holds for such beams alone");
  command.add_option(
      "--process-folder", options->process_folder,
      "Drop-ins: MadEvent's folder, for processes, model and numbering (madevent: by default -o)");
  add_choice("--device", options->device, {"auto", "cpu", "cuda"},
             "Drop-ins: where they compute; auto is the CPU");
  command.footer(
      "Examples: ampforge export \"g g > t t~ g\" --target kokkos -o ttg\n"
      "          ampforge export --target madevent -o gg_tt.mad");
  command.callback([options, &command] { export_files(*options, command); });
}

}  // namespace ampforge::cli
