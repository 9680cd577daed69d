#include "io/hepmc_format.hpp"

#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/WriterAscii.h>

#include <cmath>
#include <sstream>

#include "core/error.hpp"
#include "core/version.hpp"

namespace ampforge::io {
namespace {

/// HepMC leaves 11 to 200 to the generator; these are Pythia's for the hard process.
enum HepmcStatus : std::uint8_t {
  hepmc_final = 1,
  hepmc_beam = 4,
  hepmc_incoming = 21,
  hepmc_resonance = 22
};

std::shared_ptr<HepMC3::GenRunInfo> hepmc_run(const RunInfo& run) {
  auto info = std::make_shared<HepMC3::GenRunInfo>();
  std::vector<std::string> names{"Default"};
  for (const WeightInfo& weight : run.weights) names.push_back(weight.name);
  info->set_weight_names(names);
  info->tools().push_back({"ampforge", std::string(version()), "leading-order events before any shower"});
  return info;
}

/// The library's text without its last line.
template <class Write>
std::string hepmc_text(const std::shared_ptr<HepMC3::GenRunInfo>& info, const Write& write) {
  std::ostringstream stream;
  {
    HepMC3::WriterAscii writer(stream, info);
    writer.set_precision(10);
    write(writer);
  }
  std::string text = std::move(stream).str();
  text.erase(text.rfind(hepmc_tail.substr(0, hepmc_tail.find('\n'))));
  return text;
}

/// Returns the event's particles. Hadron beams precede them, each with a vertex that leads to its parton.
std::vector<HepMC3::GenParticlePtr> add_hepmc_particles(const RunInfo& run, const Event& event,
                                                        HepMC3::GenEvent& record) {
  const auto add = [&](const HepMC3::FourVector& momentum, int pdg, int status, double mass) {
    auto particle = std::make_shared<HepMC3::GenParticle>(momentum, pdg, status);
    particle->set_generated_mass(mass);
    record.add_particle(particle);
    return particle;
  };
  const auto vertex_after = [&](const HepMC3::GenParticlePtr& mother) {
    if (mother->end_vertex()) return mother->end_vertex();
    auto vertex = std::make_shared<HepMC3::GenVertex>();
    vertex->add_particle_in(mother);
    record.add_vertex(vertex);
    return vertex;
  };
  std::array<HepMC3::GenParticlePtr, 2> hadrons;
  for (std::size_t side = 0; side < 2; ++side) {
    const RunInfo::Beam& beam = run.beams.at(side);
    if (std::abs(beam.pdg) == 2212)
      hadrons.at(side) =
          add({0, 0, side == 0 ? beam.energy : -beam.energy, beam.energy}, beam.pdg, hepmc_beam, 0);
  }
  std::vector<HepMC3::GenParticlePtr> particles;
  for (const EventParticle& p : event.particles) {
    const HepMC3::GenParticlePtr mother =
        p.status < 0 ? hadrons.at(particles.size()) : particles.at(p.mothers[0] - 1);
    const int status = p.status == 1   ? hepmc_final
                       : p.status == 2 ? hepmc_resonance
                       : mother        ? hepmc_incoming
                                       : hepmc_beam;
    particles.push_back(
        add({p.momentum[1], p.momentum[2], p.momentum[3], p.momentum[0]}, p.pdg, status, p.mass));
    if (!mother) continue;
    const HepMC3::GenVertexPtr vertex = vertex_after(mother);
    if (p.mothers[1] > p.mothers[0]) vertex->add_particle_in(particles.at(p.mothers[1] - 1));
    vertex->add_particle_out(particles.back());
  }
  return particles;
}

void fill_hepmc(const RunInfo& run, const Event& event, HepMC3::GenEvent& record) {
  const auto note = [&](const char* name, auto value, int particle = 0) {
    record.add_attribute(name, std::make_shared<HepMC3::StringAttribute>(fmt::format("{:.11g}", 1.0 * value)),
                         particle);
  };
  record.weights() = {event.weight};
  record.weights().insert(record.weights().end(), event.weights.begin(), event.weights.end());
  note("signal_process_id", event.process);
  note("event_scale", event.scale);
  note("alphaQED", event.alpha_qed);
  note("alphaQCD", event.alpha_s);
  for (std::size_t i = 0; const HepMC3::GenParticlePtr& particle : add_hepmc_particles(run, event, record)) {
    const EventParticle& p = event.particles[i++];
    if (p.colour[0] != 0) note("flow1", p.colour[0], particle->id());
    if (p.colour[1] != 0) note("flow2", p.colour[1], particle->id());
    if (p.status != 2) note("helicity", p.helicity, particle->id());
    if (p.lifetime != 0) note("ctau", p.lifetime, particle->id());
  }
}

}  // namespace

std::string hepmc_head(std::span<const HeaderBlock> header, const RunInfo& run) {
  if (run.events > INT32_MAX) throw InputError("HepMC numbers up to {} events; write LHE or HDF5", INT32_MAX);
  const std::shared_ptr<HepMC3::GenRunInfo> info = hepmc_run(run);
  // The library reads lines of up to 256 KiB, and a block takes one.
  for (const HeaderBlock& block : header) {
    constexpr std::size_t longest = 200'000;
    std::string text = block.text.substr(0, longest);
    std::erase_if(text, [](char c) { return c == '\r' || c == '\0'; });
    info->add_attribute(block.name, std::make_shared<HepMC3::StringAttribute>(text));
  }
  return hepmc_text(info, [](HepMC3::WriterAscii& /*writer*/) {});
}

std::string hepmc_events(const RunInfo& run, std::span<const Event> events, std::uint64_t first) {
  const std::shared_ptr<HepMC3::GenRunInfo> info = hepmc_run(run);
  double value = 0;
  double error = 0;
  for (const RunInfo::Process& process : run.processes) {
    value += process.cross_section;
    error = std::hypot(error, process.error);
  }
  const std::string text = hepmc_text(info, [&](HepMC3::WriterAscii& writer) {
    for (const Event& event : events) {
      HepMC3::GenEvent record(info);
      record.set_event_number(static_cast<int>(++first));
      // Before the event has its weights, so that it holds one value and not a copy for each weight.
      const auto cross_section = std::make_shared<HepMC3::GenCrossSection>();
      cross_section->set_cross_section(value, error);
      record.set_cross_section(cross_section);
      fill_hepmc(run, event, record);
      writer.write_event(record);
    }
  });
  return text.substr(std::min(text.size() - 1, text.find("\nE ")) + 1);
}

}  // namespace ampforge::io
