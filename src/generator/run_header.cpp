#include "generator/run_header.hpp"

#include <cmath>
#include <map>

#include "core/version.hpp"
#include "generator/run_card.hpp"

namespace ampforge::generator {
namespace {

std::vector<io::HeaderBlock> header_of(const RunSetup& setup, const RunRequest& request, double value) {
  std::vector<io::HeaderBlock> header{
      {"ampforge",
       fmt::format(
           "version = {}\ncommand = {}\nprocess = {}\nmodel = {}\ndevice = {}\nprecision = {}\nseed = {}\n",
           version(), request.command, describe(request.processes), setup.model.name, name(setup.target),
           name(setup.precision), setup.settings.iseed)}};
  header.insert(header.end(), request.header.begin(), request.header.end());
  header.push_back({"MGRunCard", format_run_card(setup.settings)});
  header.push_back({"slha", setup.model.param_card});
  header.push_back(
      {"MGGenerationInfo",
       fmt::format("#  Number of Events        :       {}\n#  Integrated weight (pb)  :       {:.10g}\n",
                   setup.settings.nevents, value)});
  return header;
}

}  // namespace

std::vector<GroupResult> group_results(Integrands& integrands, const Integral& integral) {
  std::vector<GroupResult> groups;
  for (std::size_t index = 0; index < integrands.size(); ++index) {
    const Integrand& integrand = integrands[index];
    std::vector<process::Leg> legs = integrand.recursion().legs;
    for (std::size_t leg = 0; leg < legs.size(); ++leg)
      legs[leg].particle = integrand.members()[0].particles[leg];
    const std::size_t others = integrand.members().size() - 1;
    groups.push_back({describe(integrands.setup().model, legs) +
                          (others > 0 ? fmt::format(" and {} like it", others) : ""),
                      integrand.process(), integral.values[index], std::sqrt(integral.variances[index])});
  }
  return groups;
}

RunResult run_result(Integrands& integrands, const RunRequest& request, const Integral& integral,
                     std::vector<GroupResult> groups) {
  const RunSetup& setup = integrands.setup();
  RunResult result{.is_width = setup.beams.is_decay,
                   .trials = integral.trials,
                   .overweight_share = integral.sample.overweight_share,
                   .seed = setup.settings.iseed,
                   .target = setup.target,
                   .groups = std::move(groups),
                   .history = integral.history,
                   .matrix_elements = integral.matrix_elements};
  std::map<int, ProcessResult> processes;
  for (const process::Definition& definition : request.processes)
    processes[definition.number].number = definition.number;
  for (const GroupResult& group : result.groups) {
    ProcessResult& own = processes[group.process];
    own.value += group.value;
    own.error = std::hypot(own.error, group.error);
  }
  for (const auto& [number, own] : processes) {
    result.processes.push_back(own);
    result.value += own.value;
    result.error = std::hypot(result.error, own.error);
  }
  result.header = header_of(setup, request, result.value);
  for (std::size_t index = 0; index < integrands.size(); ++index) {
    result.flows += integrands[index].sampling().flow.coordinates.empty() ? 0 : 1;
    result.guides += integrands[index].sampling().sieve.is_guided() ? 1 : 0;
  }
  return result;
}

double common_weight(const Settings& settings, const Integral& integral) {
  if (settings.event_norm == "unity") return 1;
  const double summing = integral.absolute / integral.sample.sum_of_weights;
  return settings.event_norm == "sum" ? summing : summing * static_cast<double>(settings.nevents);
}

io::RunInfo run_info(const RunSetup& setup, const Integral& integral,
                     std::span<const ProcessResult> processes) {
  io::RunInfo info{.weighting = setup.settings.event_norm == "average" ? -4 : -3};
  for (const auto& [number, value, error] : processes)
    info.processes.push_back(
        {number, value, error, integral.sample.largest_weight * common_weight(setup.settings, integral)});
  for (std::size_t side = 0; side < 2; ++side) {
    const Beam& beam = setup.beams.sides[side];
    info.beams[side] = {beam.pdg, beam.energy, beam.hadron ? setup.pdf_set->lhaid : 0};
  }
  return info;
}

}  // namespace ampforge::generator
