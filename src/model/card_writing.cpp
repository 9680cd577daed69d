#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "model/parameter_points.hpp"

namespace ampforge::model {
namespace {

struct CardLine {
  std::string value;
  std::string comment;
};

/// A name from a model file, made safe for a one-line comment.
std::string one_line(std::string name) {
  std::erase_if(name, [](char c) { return c == '\n' || c == '\r'; });
  return name;
}

std::map<CardKey, CardLine> card_lines(const Ufo& ufo, const std::vector<Input>& inputs) {
  std::map<CardKey, CardLine> lines;
  const auto name = [&](const Input& input) { return ufo.parameters[input.parameter].name; };
  for (int index = 0; const Input& input : inputs) {
    const std::string value = input.open.empty() ? fmt::format("{}", input.value) : input.open;
    if (input.source == index++) {
      lines[input.key] = {value, name(input)};
    } else if (input.source != no_source) {
      lines[input.key] = {value, fmt::format("{}, tied to {}", name(input), name(inputs[input.source]))};
    } else if (input.value != 0) {
      lines[input.key] = {value, name(input) + ", fixed"};
    }
  }
  const Scope scope = card_scope(ufo, inputs);
  for (const Particle& particle : ufo.particles) {
    if (particle.pdg < 0) continue;
    for (const auto& [block, parameter] : {std::pair{"mass", particle.mass}, {"decay", particle.width}}) {
      const auto found = scope.values.find(ufo.parameters[parameter].name);
      const double value = found == scope.values.end() ? 0 : found->second.real();
      lines.try_emplace({block, {particle.pdg}},
                        CardLine{fmt::format("{}", std::isfinite(value) ? value : 0),
                                 particle.name + (value == 0 ? ", fixed" : ", derived")});
    }
  }
  return lines;
}

std::string decay_table(const std::vector<Branching>& table) {
  std::string text;
  for (const Branching& line : table) {
    text +=
        fmt::format("  {:.8e} {} {}\n", line.ratio, line.daughters.size(), fmt::join(line.daughters, " "));
  }
  return text;
}

/// Tells a shower about the particles that neither the Standard Model nor the MSSM has (arXiv:0712.3311).
std::string quantum_numbers(const Ufo& ufo) {
  std::string text;
  for (const Particle& particle : ufo.particles) {
    const int family = particle.pdg / 1'000'000;
    if (particle.pdg <= 37 || ((family == 1 || family == 2) && particle.pdg % 1'000'000 <= 39)) continue;
    const Particle& anti = ufo.particles[particle.anti];
    text += fmt::format(
        "BLOCK QNUMBERS {} # {}\n  1 {} # 3 times the charge\n  2 {} # 2s + 1\n  3 {} # colour\n"
        "  4 {} # 1 if the antiparticle differs\n",
        particle.pdg, one_line(particle.name), std::lround(3 * particle.charge), particle.spin,
        particle.colour, anti.pdg == particle.pdg ? 0 : 1);
  }
  return text;
}

}  // namespace

std::string write_card(const RestrictedModel& source, const std::vector<Input>& inputs, const Card& given) {
  std::string blocks = fmt::format("# Parameters of the model {}\n", one_line(source.name));
  std::string widths;
  std::set<std::string> written{"qnumbers", "xsection"};
  if (source.options.complex_mass_scheme) written.insert("yukawa");
  std::map<std::string, std::string> scales;
  for (const Input& input : inputs) {
    if (input.scale > 0) scales[input.key.block] = fmt::format(" Q= {}", input.scale);
  }
  for (const auto& [key, line] : card_lines(source.ufo, inputs)) {
    const std::string text =
        fmt::format("{:>3} {} # {}\n", fmt::join(key.code, " "), line.value, one_line(line.comment));
    if (key.block == "decay") {
      widths += "DECAY " + text;
      const auto table = key.code.empty() ? given.decays.end() : given.decays.find(key.code[0]);
      if (table != given.decays.end()) widths += decay_table(table->second);
      continue;
    }
    if (written.insert(key.block).second)
      blocks += fmt::format("BLOCK {}{}\n", one_line(key.block), scales[key.block]);
    blocks += "  " + text;
  }
  for (const auto& [name, text] : given.blocks) {
    if (!written.contains(name)) blocks += text;
  }
  return blocks + widths + quantum_numbers(source.ufo);
}

}  // namespace ampforge::model
