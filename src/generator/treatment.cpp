#include "generator/treatment.hpp"

#include <bit>

#include "core/error.hpp"
#include "generator/bias.hpp"
#include "generator/cluster_scales.hpp"

namespace ampforge::generator {
namespace {

/// Whether turning an event round gives one of equal weight with the beams' partons exchanged.
bool is_symmetric(const RunSetup& setup) {
  const Settings& settings = setup.settings;
  const auto is_oriented = [&](const std::string& text, Expression::Kind kind) {
    return !text.empty() && Expression(text, kind, settings.maxjetflavor).is_oriented();
  };
  return setup.beams.sides[0] == setup.beams.sides[1] &&
         (!settings.fixed_fac_scale1 || settings.dsqrt_q2fact1 == settings.dsqrt_q2fact2) &&
         !is_oriented(settings.custom_cut, Expression::Kind::truth) &&
         !is_oriented(settings.custom_scale, Expression::Kind::number) &&
         !is_oriented(settings.custom_bias, Expression::Kind::number);
}

std::vector<DecayedParticle> decayed_particles(const model::Model& model, const process::Recursion& recursion,
                                               const process::Subprocess& member) {
  std::vector<DecayedParticle> decayed;
  for (std::size_t i = 0; i < recursion.resonances.size(); ++i) {
    const model::Particle& particle = model.particles[member.resonances[i]];
    if (model.width(particle) == 0) {
      throw InputError(
          "{} decays in a chain but has no width; give it one in the param card, or set it to auto",
          particle.name);
    }
    decayed.push_back({particle.pdg, model.mass(particle), model.width(particle),
                       recursion.resonances[i].subset >> recursion.incoming()});
  }
  return decayed;
}

process::Subset frame_of(const RunSetup& setup, const process::Recursion& recursion,
                         const process::Subprocess& member) {
  if (setup.settings.me_frame == Settings{}.me_frame) return 0;
  process::Subset frame = 0;
  for (const int number : setup.settings.me_frame) {
    const auto position = std::ranges::find(member.positions, number - 1);
    if (position == member.positions.end()) {
      throw InputError("me_frame names particle {}, but '{}' has only {}", number,
                       describe(setup.model, recursion.legs), recursion.legs.size());
    }
    frame |= 1U << (position - member.positions.begin());
  }
  if (const int particle = member.particles[std::countr_zero(frame)];
      std::has_single_bit(frame) && setup.model.mass(particle) == 0) {
    throw InputError("me_frame names only {}, which is massless and has no rest frame",
                     setup.model.particles[particle].name);
  }
  const process::Subset incoming = (1U << recursion.incoming()) - 1;
  return frame == incoming || frame == (recursion.all_legs() ^ incoming) ? 0 : frame;
}

}  // namespace

std::pair<int, int> incoming_pair(const process::Subprocess& member) {
  return {member.particles[member.mirrored() ? 1 : 0], member.particles[member.mirrored() ? 0 : 1]};
}

Treatment treatment_of(const RunSetup& setup, const process::Recursion& recursion,
                       const process::Subprocess& member,
                       const std::set<std::pair<int, int>>& incoming_pairs) {
  const Settings& settings = setup.settings;
  std::vector<FinalParticle> finals;
  for (int leg = recursion.incoming(); leg < std::ssize(recursion.legs); ++leg) {
    const model::Particle& particle = setup.model.particles[member.particles[leg]];
    finals.push_back({particle.pdg, setup.model.mass(particle), recursion.legs[leg].from_decay()});
  }
  const std::vector<DecayedParticle> decayed = decayed_particles(setup.model, recursion, member);
  Treatment treatment{.cuts = {settings, finals, decayed},
                      .swapped = member.mirrored() && !is_symmetric(setup),
                      .frame = frame_of(setup, recursion, member)};
  if (!settings.custom_scale.empty())
    treatment.scale.emplace(settings.custom_scale, Expression::Kind::number, settings.maxjetflavor, finals,
                            decayed);
  if (const std::string bias = bias_expression(settings); !bias.empty())
    treatment.bias.emplace(bias, Expression::Kind::number, settings.maxjetflavor, finals, decayed);
  if (setup.beams.is_decay) {
    if (settings.ickkw > 0 || settings.xqcut > 0 || settings.xmtcentral > 0)
      throw InputError("MLM merging needs a collision; for a decay, set ickkw, xqcut and xmtcentral to 0");
  } else if (needs_clustering(settings)) {
    const auto [first, second] = incoming_pair(member);
    treatment.mixes_scales = settings.mix_beam_scales && setup.beams.hadrons() == 2 &&
                             !settings.fixed_fac_scale1 && !settings.fixed_fac_scale2 && first != second &&
                             incoming_pairs.contains({second, first});
    for (const int particle : member.particles) {
      const int code = std::abs(setup.model.particles[particle].pdg);
      treatment.parton_kinds.push_back(code == 21 || code <= settings.maxjetflavor ? 2
                                       : code <= settings.asrwgtflavor             ? 1
                                                                                   : 0);
    }
  }
  return treatment;
}

}  // namespace ampforge::generator
