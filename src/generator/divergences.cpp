#include "generator/divergences.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/error.hpp"
#include "generator/soft_divergence.hpp"

namespace ampforge::generator {
namespace {

bool can_be_on_shell(const Pole& pole, const Cuts& cuts, const Beams& beams) {
  double others = 0;
  for (std::size_t i = 0; i < cuts.masses().size(); ++i)
    others += (~pole.finals >> i & 1U) * cuts.masses()[i];
  const bool fixed = beams.hadrons() == 0 && std::popcount(pole.finals) == std::ssize(cuts.masses());
  const double mass_squared = pole.mass * pole.mass;
  return !pole.t_channel && !fixed && pole.mass + others < beams.energy() &&
         mass_squared > (1 + 1e-12) * cuts.min_mass_squared(pole.finals) &&
         mass_squared < cuts.max_mass_squared(pole.finals);
}

}  // namespace

void refuse_divergence(const model::Model& model, std::string_view process, const Integrand& integrand,
                       const Pole& pole) {
  const std::span finals = std::span(integrand.recursion().legs).subspan(integrand.recursion().incoming());
  const bool far_side = pole.t_channel && 2 * std::popcount(pole.finals) > std::ssize(finals);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < finals.size(); ++i) {
    if (((pole.finals >> i & 1U) != 0) != far_side) names.push_back(model.particles[finals[i].particle].name);
  }
  const std::string_view fault =
      pole.t_channel ? "goes soft or along a beam; add a cut on transverse momentum, such as ptj, pta or ptl"
                     : "go soft or collinear; add cuts on transverse momentum and Delta R (such as ptj "
                       "and drjj) or on their mass (such as mmjj or mmll)";
  throw InputError("the cross section of '{}' diverges where {} {}", process, fmt::join(names, " and "),
                   fault);
}

void refuse_hidden_divergences(const RunSetup& setup, std::string_view process, const Integrand& integrand) {
  const Cuts& cuts = integrand.cuts();
  for (const Pole& pole : integrand.channels().poles) {
    if (pole.width > 0 || !can_be_on_shell(pole, cuts, setup.beams)) continue;
    throw InputError(
        "the cross section of '{}' diverges: an internal particle of {:.6g} GeV can be on shell and has no "
        "width; "
        "give it one in the param card",
        process, pole.mass);
  }
  // xqcut is no part of the cuts, and screens the jets.
  if (setup.settings.xqcut > 0) return;
  if (const auto pole = soft_divergence(setup.model, integrand.recursion(), integrand.channels(), cuts,
                                        integrand.beams())) {
    refuse_divergence(setup.model, process, integrand, *pole);
  }
}

}  // namespace ampforge::generator
