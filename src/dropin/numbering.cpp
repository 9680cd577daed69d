#include "dropin/numbering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "amplitude/helicity_blocks.hpp"
#include "core/error.hpp"

namespace ampforge::dropin {
namespace {

using Numbers = std::vector<int>;

template <class Value>
std::vector<Value> in_client_order(const std::vector<Value>& by_leg, const Numbers& places) {
  std::vector<Value> result(by_leg.size());
  for (std::size_t leg = 0; leg < places.size(); ++leg) result[places[leg]] = by_leg[leg];
  return result;
}

Numbers client_flow(const amplitude::ColourTags& tags, const Numbers& places) {
  Numbers flow;
  for (const auto& [colour, anticolour] : in_client_order(tags, places))
    flow.insert(flow.end(), {colour, anticolour});
  return flow;
}

/// With the tags from 501, in the order in which they appear.
Numbers renamed_flow(Numbers flow) {
  std::map<int, int> names;
  for (int& tag : flow) {
    if (tag != 0)
      tag = (tag > 0 ? 1 : -1) * names.try_emplace(std::abs(tag), 501 + names.size()).first->second;
  }
  return flow;
}

std::vector<Numbering::Line> client_lines(const interop::Evaluator& subprocess,
                                          const process::Diagram& diagram) {
  std::vector<Numbering::Line> lines;
  for (const process::Propagator& propagator : diagram) {
    Numbering::Line& line =
        lines.emplace_back(Numbering::Line{0, subprocess.model().particles[propagator.particle].pdg});
    for (std::size_t leg = 0; leg < subprocess.places().size(); ++leg)
      line.legs |= (propagator.subset >> leg & 1U) << subprocess.places()[leg];
  }
  return lines;
}

/// What MadEvent tells channels apart by: the legs, colour, mass and width of each propagator.
std::set<Numbers> channel_key(const interop::Evaluator& subprocess, const std::vector<Numbering::Line>& lines,
                              bool with_poles) {
  const unsigned all = (1U << subprocess.places().size()) - 1;
  std::set<Numbers> key;
  for (const auto& [legs, pdg] : lines) {
    // MadEvent splits a vertex of four legs with a particle that is not the model's.
    const std::optional<int> index = process::particle_with_code(subprocess.model(), pdg);
    if (!index) continue;
    const model::Particle& particle = subprocess.model().particles[*index];
    key.insert({static_cast<int>((legs & 1U) != 0 ? all ^ legs : legs), std::abs(particle.colour),
                with_poles ? particle.mass : 0, with_poles ? particle.width : 0});
  }
  return key;
}

}  // namespace

amplitude::MatrixElementKernel weight_kernel(const interop::Evaluator& subprocess, bool t_channel_widths) {
  return subprocess.matrix_element().kernel(
      {.beams_along_z = false,
       .t_channel_widths = t_channel_widths,
       .selects = true,
       .flows_by_diagram = true,
       .lists_weights = true},
      subprocess.target() == backend::Target::cuda ? amplitude::Device::gpu : amplitude::Device::cpu);
}

Numbering own_numbering(const interop::Evaluator& subprocess, const amplitude::MatrixElementKernel& kernel) {
  Numbering numbering{.helicities = {{}}, .diagrams = static_cast<int>(kernel.diagrams.size())};
  const amplitude::HelicityBlocks states(subprocess.model(), subprocess.legs(), 1);
  for (int leg = 0; leg < std::ssize(subprocess.legs()); ++leg) {
    for (const Numbers& start : std::exchange(numbering.helicities, {})) {
      for (const int helicity : states.helicities(leg))
        numbering.helicities.emplace_back(start).push_back(helicity);
    }
  }
  std::ranges::sort(numbering.helicities);
  for (const amplitude::ColourTags& tags : kernel.flows)
    numbering.flows.push_back(renamed_flow(client_flow(tags, subprocess.places())));
  for (int diagram = 0; diagram < numbering.diagrams; ++diagram) {
    const std::vector<std::size_t>& flows = kernel.diagram_flows[diagram];
    numbering.channels.push_back(
        {diagram, client_lines(subprocess, kernel.diagrams[diagram]), {flows.begin(), flows.end()}});
  }
  return numbering;
}

Matching::Matching(const interop::Evaluator& subprocess, const amplitude::MatrixElementKernel& kernel,
                   const Numbering& numbering) {
  std::map<Numbers, int> known;
  for (const Numbers& configuration : numbering.helicities) known.emplace(configuration, known.size());
  for (const Numbers& own : kernel.helicities) {
    const Numbers configuration = in_client_order(own, subprocess.places());
    if (!known.contains(configuration)) {
      throw InputError(
          "the helicities {} occur, but have no number; export with the model and masses of the run",
          fmt::join(configuration, " "));
    }
    helicities.push_back(known[configuration]);
  }

  known.clear();
  for (int flow = 0; flow < std::ssize(numbering.flows); ++flow)
    known.emplace(renamed_flow(numbering.flows[flow]), flow);
  for (const amplitude::ColourTags& tags : kernel.flows)
    flows.push_back(
        known.try_emplace(renamed_flow(client_flow(tags, subprocess.places())), -1).first->second);

  // MadEvent lets a photon's channel stand for a Z or a Higgs boson in the t-channel, hence the second try.
  channels.resize(kernel.diagrams.size());
  for (const bool with_poles : {true, false}) {
    std::map<std::set<Numbers>, Numbers> by_key;
    for (int channel = 0; const Numbering::Channel& entry : numbering.channels)
      by_key[channel_key(subprocess, entry.lines, with_poles)].push_back(channel++);
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (channels[i].empty())
        channels[i] =
            by_key[channel_key(subprocess, client_lines(subprocess, kernel.diagrams[i]), with_poles)];
    }
  }
}

}  // namespace ampforge::dropin
