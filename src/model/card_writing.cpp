#include <fmt/format.h>

#include <cmath>
#include <map>

#include "model/inputs.hpp"

namespace ampforge::model {
namespace {

struct CardLine {
  double value;
  std::string comment;
};

/// A name from a model file, made safe for a one-line comment.
std::string one_line(std::string name) {
  std::erase_if(name, [](char c) { return c == '\n' || c == '\r'; });
  return name;
}

std::map<CardKey, CardLine> card_lines(const Ufo& ufo, const std::vector<Input>& inputs, const Model& model) {
  std::map<CardKey, CardLine> lines;
  const auto name = [&](const Input& input) { return ufo.parameters[input.parameter].name; };
  for (int index = 0; const Input& input : inputs) {
    if (input.source == index++) {
      lines[input.key] = {input.value, name(input)};
    } else if (input.source != no_source) {
      lines[input.key] = {input.value,
                          fmt::format("{}, tied to {}", name(input), name(inputs[input.source]))};
    } else if (input.value != 0) {
      lines[input.key] = {input.value, name(input) + ", fixed"};
    }
  }
  for (const Particle& particle : model.particles) {
    if (particle.pdg < 0) continue;
    for (const auto& [block, parameter] : {std::pair{"mass", particle.mass}, {"decay", particle.width}}) {
      const std::string comment = particle.name + (parameter == no_parameter ? ", fixed" : ", derived");
      lines.try_emplace({block, {particle.pdg}}, CardLine{model.value(parameter), comment});
    }
  }
  return lines;
}

/// Tells a shower about the particles that neither the Standard Model nor the MSSM has (arXiv:0712.3311).
std::string quantum_numbers(const Model& model) {
  std::string text;
  for (const Particle& particle : model.particles) {
    const int family = particle.pdg / 1'000'000;
    if (particle.pdg <= 37 || ((family == 1 || family == 2) && particle.pdg % 1'000'000 <= 39)) continue;
    const Particle& anti = model.particles[particle.anti];
    text += fmt::format(
        "BLOCK QNUMBERS {} # {}\n  1 {} # 3 times the charge\n  2 {} # 2s + 1\n  3 {} # colour\n"
        "  4 {} # 1 if the antiparticle differs\n",
        particle.pdg, one_line(particle.name), std::lround(3 * particle.charge), particle.spin,
        particle.colour, anti.pdg == particle.pdg ? 0 : 1);
  }
  return text;
}

}  // namespace

std::string write_card(const Ufo& ufo, const std::vector<Input>& inputs, const Model& model) {
  std::string blocks = fmt::format("# Parameters of the model {}\n", one_line(model.name));
  std::string widths;
  std::string block;
  for (const auto& [key, line] : card_lines(ufo, inputs, model)) {
    const std::string text =
        fmt::format("{:>3} {} # {}\n", fmt::join(key.code, " "), line.value, one_line(line.comment));
    if (key.block == "decay") {
      widths += "DECAY " + text;
      continue;
    }
    if (std::exchange(block, key.block) != key.block) blocks += fmt::format("BLOCK {}\n", one_line(block));
    blocks += "  " + text;
  }
  return blocks + widths + quantum_numbers(model);
}

}  // namespace ampforge::model
