#include "exports/source_project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "exports/kernel_files.hpp"
#include "exports/reference_points.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::exports {
namespace {

/// In the templates it stands for SourceRequest::name.
constexpr std::string_view placeholder = "exported_process";

constexpr std::string_view process_header = R"(#pragma once

namespace exported_process {{

// {}
constexpr int particles = {};
constexpr int pdg_codes[] = {{{}}};
constexpr double masses[] = {{{}}};  // [GeV]
constexpr double card_alpha_s = {};

}}  // namespace exported_process
)";

bool is_name_character(char c) { return c == '_' || (c > 0 && std::isalnum(c) != 0); }

/// With MadGraph's letters for signs, as in me_gg_ttx.
std::string default_name(const interop::Evaluator& subprocess) {
  std::string name = "me_";
  for (const char c : process::describe(subprocess.model(), subprocess.legs())) {
    const std::size_t sign = std::string_view("~+->").find(c);
    if (sign != std::string_view::npos) name += "xpm_"[sign];
    if (is_name_character(c)) name += c;
  }
  return name;
}

std::string process_file(const interop::Evaluator& subprocess, std::string_view title) {
  std::vector<int> codes;
  std::vector<double> masses;
  for (const process::Leg& leg : subprocess.legs()) {
    codes.push_back(subprocess.model().particles[leg.particle].pdg);
    masses.push_back(subprocess.model().mass(leg.particle));
  }
  return fmt::format(process_header, title, codes.size(), fmt::join(codes, ", "), fmt::join(masses, ", "),
                     subprocess.model().alpha_s);
}

/// HIP is CUDA with other names.
std::string launcher(const std::string& target) {
  if (target == "cpp") return template_text("vector.cpp");
  if (target == "kokkos" || target == "openacc") return template_text(target + ".cpp");
  std::string text = template_text("cuda.cu");
  if (target == "cuda") return text;
  text = replaced(replaced(text, "<cuda_runtime.h>", "<hip/hip_runtime.h>"), "cudaDeviceProp",
                  "hipDeviceProp_t");
  return replaced(text, "cuda", "hip");
}

}  // namespace

Files source_project(const interop::Evaluator& subprocess, SourceRequest request) {
  if (request.name.empty()) request.name = default_name(subprocess);
  if (!std::ranges::all_of(request.name, is_name_character) || std::isalpha(request.name[0]) == 0)
    throw InputError("the name '{}' must be a letter followed by letters, digits and _", request.name);
  if (request.options.precision == amplitude::Precision::mixed)
    throw InputError("exported source has the precisions f64 and f32, not mixed");

  const model::Model& model = subprocess.model();
  const std::string title = fmt::format(
      "{}, in the model {} and in {}. The particles are {}{}.", harmless(request.process),
      harmless(model.name), name(request.options.precision),
      harmless(process::describe(model, subprocess.legs())),
      request.options.beams_along_z ? ", the first moving along +z and a second incoming one along -z" : "");

  const bool is_cpu = request.target == "cpp";
  Files sources = is_cpu ? vector_kernel_files(subprocess, request) : team_kernel_files(subprocess, request);
  for (const char* file :
       {"matrix_element.hpp", "tables.hpp", "sample.hpp", "check.cpp", "bench.cpp", "example.cpp"})
    sources[file] = template_text(file);
  sources[request.target == "cuda" ? "matrix_element.cu" : "matrix_element.cpp"] = launcher(request.target);
  sources["process.hpp"] = process_file(subprocess, title);
  sources["reference.hpp"] = reference_file(subprocess, request.options);

  Files files;
  for (const auto& [file, text] : sources) files[file] = marked("//", text);
  files["CMakeLists.txt"] =
      marked("#", template_text(request.target + ".cmake") + template_text("project.cmake"));
  files["README.md"] =
      fmt::format("# {}\n\n`{}`\n\n{}", placeholder, title, marked(">", template_text("README.md")));
  for (auto& entry : files) entry.second = replaced(entry.second, placeholder, request.name);
  files["param_card.dat"] = marked("#", model.param_card);
  return files;
}

}  // namespace ampforge::exports
