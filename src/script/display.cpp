#include "script/display.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "generator/invariance.hpp"
#include "process/diagram_page.hpp"
#include "widths/automatic.hpp"

namespace ampforge::script {
namespace {

std::string complex_text(std::complex<double> value) {
  return value.imag() == 0 ? fmt::format("{:.8g}", value.real())
                           : fmt::format("{:.8g}{:+.8g}i", value.real(), value.imag());
}

/// The PDG codes of each particle or label that is named.
std::vector<std::vector<int>> named_codes(ProcessSetup& setup, const std::string& names) {
  std::vector<std::vector<int>> codes;
  for (const std::string& word : Command{lowercase(names)}.words())
    codes.push_back(setup.labels().resolve(setup.model().defaults, {&word, 1}).at(0));
  return codes;
}

std::string particle_table(const model::Model& model, const std::vector<std::vector<int>>& wanted) {
  std::string text = fmt::format("{:<8} {:<8} {:>9} {:>4} {:>6} {:>7} {:>12} {:>12}\n", "name", "anti", "PDG",
                                 "2s+1", "colour", "charge", "mass/GeV", "width/GeV");
  for (const model::Particle& particle : model.particles) {
    const auto holds_it = [&](const std::vector<int>& codes) {
      return std::ranges::count(codes, particle.pdg) != 0;
    };
    if (wanted.empty() ? particle.pdg < 0 : std::ranges::none_of(wanted, holds_it)) continue;
    text += fmt::format("{:<8} {:<8} {:>9} {:>4} {:>6} {:>7.3g} {:>12.7g} {:>12.7g}\n", particle.name,
                        model.particles[particle.anti].name, particle.pdg, particle.spin, particle.colour,
                        particle.charge, model.value(particle.mass), model.value(particle.width));
  }
  return text;
}

std::string vertex_line(const model::Model& model, const model::Vertex& vertex) {
  std::string text;
  for (const int particle : vertex.particles) text += " " + model.particles[particle].name;
  for (std::size_t order = 0; order < model.orders.size(); ++order) {
    if (vertex.orders[order] != 0)
      text += fmt::format(" {}={}", model.orders[order].name, vertex.orders[order]);
  }
  return text;
}

/// `filter` is empty, a vertex's number, or particles that a vertex must have.
std::string vertex_list(ProcessSetup& setup, const std::string& filter) {
  const model::Model& model = setup.model().defaults;
  const std::optional<double> only = parse_number(filter);
  const std::vector<std::vector<int>> wanted = named_codes(setup, only ? "" : filter);
  std::string text;
  for (int number = 0; const model::Vertex& vertex : model.vertices) {
    const auto is_there = [&](const std::vector<int>& codes) {
      return std::ranges::any_of(
          vertex.particles, [&](int i) { return std::ranges::count(codes, model.particles[i].pdg) != 0; });
    };
    ++number;
    if (only.value_or(number) == number && std::ranges::all_of(wanted, is_there))
      text += fmt::format("{}:{}\n", number, vertex_line(model, vertex));
  }
  return text;
}

std::string model_listing(ProcessSetup& setup, const std::string& subject, const std::string& filter) {
  const model::Model& model = setup.model().defaults;
  if (subject == "particles") return particle_table(model, named_codes(setup, filter));
  if (subject == "interactions") return vertex_list(setup, filter);
  std::string text;
  const auto add = [&](std::string_view name, const std::string& line) {
    if (filter.empty() || lowercase(filter) == lowercase(name)) text += line + "\n";
  };
  if (subject == "multiparticles") {
    for (const auto& entry : setup.labels().entries())
      add(entry.first, setup.labels().describe(model, entry.first));
  } else if (subject == "parameters") {
    for (const model::Parameter& one : model.parameters)
      add(one.name, fmt::format("{} = {}", one.name, complex_text(one.value)));
  } else if (subject == "couplings") {
    for (const model::Coupling& one : model.couplings) {
      const int power = one.strong_power.value_or(0);
      add(one.name, fmt::format("{} = {}{}", one.name, complex_text(one.factor),
                                power == 0 ? "" : fmt::format(" g_s^{}", power)));
    }
  } else {
    for (const model::CouplingOrder& one : model.orders)
      add(one.name, fmt::format("{}: weight {}", one.name, one.hierarchy));
  }
  return text;
}

void plan_diagrams(Context& context, ProcessSetup& setup, const Command& command) {
  const std::vector<std::string> words = command.words();
  const std::filesystem::path folder =
      words.size() > 2 && !words[2].starts_with('-') ? expand_path(words[2]) : "";
  std::filesystem::path file = folder / "diagrams.html";
  for (int number = 2; context.plan.has(file); ++number)
    file = folder / fmt::format("diagrams_{}.html", number);
  const model::Model& model = setup.model().defaults;
  context.plan.write(
      file, diagram_page(model, list_subprocesses(model, setup.processes()), setup.processes()[0].text));
  context.print(fmt::format("Diagrams in {}\n", file.string()));
}

}  // namespace

void plan_display(Context& context, ProcessSetup& setup, const Command& command) {
  const std::string subject = command.keyword(1);
  const std::vector<std::string> subjects{"particles",     "interactions",   "multiparticles", "parameters",
                                          "couplings",     "coupling_order", "processes",      "diagrams",
                                          "diagrams_text", "options"};
  if (is_one_of(subject, {"lorentz", "checks", "variable", "modellist", "model_list"})) {
    context.warn(fmt::format("'display {}' shows nothing in ampforge", subject));
  } else if (std::ranges::count(subjects, subject) == 0) {
    throw InputError("cannot display '{}'{}; choose from {}", subject, suggestion(subject, subjects),
                     fmt::join(subjects, ", "));
  } else if (subject == "options") {
    context.print(setup.options().describe());
  } else if (subject == "diagrams") {
    plan_diagrams(context, setup, command);
  } else if (subject == "processes" || subject == "diagrams_text") {
    const model::Model& model = setup.model().defaults;
    if (setup.has_processes())
      context.print(diagram_table(model, list_subprocesses(model, setup.processes())));
  } else {
    context.print(model_listing(setup, subject, command.after(2)));
  }
}

void plan_check(Context& context, ProcessSetup& setup, const Command& command) {
  const std::string kind = command.keyword(1);
  if (is_one_of(kind, {"timing", "stability", "profile", "cms"}))
    throw InputError("'check {}' is not supported; use check gauge, lorentz, permutation or full", kind);
  std::size_t start =
      is_one_of(kind, {"full", "gauge", "brs", "lorentz", "lorentz_invariance", "permutation"}) ? 2 : 1;
  model::ParamCard card = setup.model().card;
  const std::vector<std::string> words = command.words();
  if (start < words.size() && words[start].find('.') != std::string::npos) {
    const std::filesystem::path file = expand_path(words[start++]);
    card.read(context.plan.read(file), file.string());
  }
  const std::string text = command.after(start);
  const std::vector<process::Definition> processes{setup.parse(text.substr(0, text.find(" --")))};
  const bool is_full = !is_one_of(kind, {"gauge", "brs", "lorentz", "lorentz_invariance", "permutation"});
  generator::CheckRequest request{.gauge = is_full || kind == "gauge" || kind == "brs",
                                  .lorentz = is_full || kind.starts_with("lorentz"),
                                  .permutation = is_full || kind == "permutation",
                                  .device = context.host.request.device};
  for (const std::string& word : words) {
    if (const auto [name, value] = name_and_value(word); name == "--energy")
      request.energy = parse_number(value);
  }
  const generator::CheckReport report = check_process(widths::load_model(card), processes, request);
  context.print(report.text);
  if (!report.passed) context.warn("the process fails a check");
}

}  // namespace ampforge::script
