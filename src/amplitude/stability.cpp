#include "amplitude/stability.hpp"

#include <algorithm>
#include <bit>

#include "amplitude/wavefunctions.hpp"

namespace ampforge::amplitude {
namespace {

constexpr int gluon = 21;
constexpr int photon = 22;

bool is_massive_vector(const model::Particle& particle) {
  return particle.spin == 3 && particle.mass != model::no_parameter;
}

bool joins_massive_vectors(const model::Model& model, const process::Recursion& recursion) {
  const auto counts = [&](int particle) { return is_massive_vector(model.particles[particle]); };
  for (const process::Current& current : recursion.currents) {
    for (const process::Join& join : current.joins) {
      if (std::ranges::count_if(model.vertices[join.vertex].particles, counts) > 1) return true;
    }
  }
  return false;
}

/// Grows without bound where all charged legs have the same charge / (p . k), and the amplitude vanishes.
/// Source: S. J. Brodsky and R. W. Brown, Phys. Rev. Lett. 49 (1982) 966.
Real radiation_zero(const model::Model& model, std::span<const process::Leg> legs,
                    std::span<const FourVector> momenta, const FourVector& k) {
  std::optional<Real> first;
  Real spread;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const double charge = model.particles[legs[leg].particle].charge * (legs[leg].incoming ? -1 : 1);
    if (charge == 0) continue;
    const Real ratio = charge / dot(momenta[leg], k);
    spread += abs(ratio - first.value_or(ratio));
    if (!first) first = ratio;
  }
  return first ? abs(*first) / spread : 0;
}

/// A gluon along a quark leaves the zero of the process without it, so each such pair is tried as one leg.
Real nearest_radiation_zero(const model::Model& model, std::span<const process::Leg> legs,
                            const std::vector<FourVector>& momenta, const FourVector& k) {
  Real nearest = radiation_zero(model, legs, momenta, k);
  for (std::size_t emitted = 0; emitted < legs.size(); ++emitted) {
    if (model.particles[legs[emitted].particle].pdg != gluon) continue;
    for (std::size_t quark = 0; quark < legs.size(); ++quark) {
      if (std::abs(model.particles[legs[quark].particle].colour) != 3) continue;
      std::vector<FourVector> merged = momenta;
      merged[quark] += momenta[emitted];
      nearest = max(nearest, radiation_zero(model, legs, merged, k));
    }
  }
  return nearest;
}

/// The largest 1 / (1 - cos theta) of two fermions: with one chirality alone, an amplitude may vanish there.
Real helicity_zero(const model::Model& model, std::span<const process::Leg> legs,
                   std::span<const FourVector> momenta) {
  const auto is_fermion = [&](std::size_t leg) { return model.particles[legs[leg].particle].spin == 2; };
  Real largest;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (is_fermion(i) && is_fermion(j))
        largest = max(largest, abs(momenta[i].e * momenta[j].e / dot(momenta[i], momenta[j])));
    }
  }
  return largest;
}

}  // namespace

bool has_known_condition(const process::Recursion& recursion, const Plan& plan) {
  return recursion.parts == 1 && std::ranges::none_of(plan.currents, [](const PlannedCurrent& current) {
           return current.spin() > 3 || current.has_special_propagator();
         });
}

Bundle add_condition(graph::Schedule& schedule, KinematicTasks& kinematics, const model::Model& model,
                     const process::Recursion& recursion, const Plan& plan) {
  // How far the amplitude's terms may cancel. The constants were fitted with bench/precision.py.
  const std::size_t legs = recursion.legs.size();
  const auto particle = [&](std::size_t leg) -> const model::Particle& {
    return model.particles[recursion.legs[leg].particle];
  };
  Task task{{stability_task}};
  for (std::size_t leg = 0; leg < legs; ++leg) {
    task.arguments.push_back(kinematics.momentum(1U << leg));
    task.arguments.push_back(kinematics.mass(static_cast<int>(leg)));
  }
  std::vector<const PlannedCurrent*> poles;
  for (const PlannedCurrent& current : plan.currents) {
    if (!current.has_propagator) continue;
    poles.push_back(&current);
    task.arguments.push_back(kinematics.propagator(current));
  }
  return add_task(schedule, task, [&](TaskInputs& in) {
    std::vector<FourVector> momenta;
    for (std::size_t leg = 0; leg < legs; ++leg) momenta.push_back(as_momentum(in.arguments[2 * leg]));

    // Near a pole, numerators cancel down to the angle between the legs, sqrt(|denominator|) / energy.
    // A massive vector's p p / M^2 magnifies rounding errors, unless it only ever meets conserved currents.
    const bool magnifies = joins_massive_vectors(model, recursion);
    Real nearest = 1;
    Real unitary = 1;
    for (std::size_t i = 0; i < poles.size(); ++i) {
      const Values* pole = in.arguments[2 * legs + i];
      Real energies;
      FourVector p;
      for (Subset left = poles[i]->subset; left != 0; left &= left - 1) {
        energies += abs(momenta[std::countr_zero(left)].e);
        p += momenta[std::countr_zero(left)];
      }
      nearest = max(nearest, square(energies) * (abs(element(pole, 0)) + abs(element(pole, 1))));
      if (magnifies && is_massive_vector(*poles[i]->particle))
        unitary = max(unitary, spatial_dot(p, p) * element(pole, 2));
    }

    // Longitudinal vectors each grow as energy / mass, while their amplitude does not.
    Real growth = 1;
    Real worst = max(sqrt(nearest * unitary), unitary / 2);
    for (std::size_t leg = 0; leg < legs; ++leg) {
      if (is_massive_vector(particle(leg)))
        growth *= abs(momenta[leg].e) / element(in.arguments[2 * leg + 1], 0);
      if (particle(leg).pdg == photon)
        worst = max(worst, max(Real{4}, sqrt(nearest) / 2) *
                               nearest_radiation_zero(model, recursion.legs, momenta, momenta[leg]));
    }
    const auto is_w = [](const model::Particle& line) { return is_massive_vector(line) && line.charge != 0; };
    if (std::ranges::any_of(recursion.currents, [&](const process::Current& current) {
          return is_w(model.particles[current.particle]);
        }))
      worst = max(worst, 0.4 * helicity_zero(model, recursion.legs, momenta));
    return Values{max(worst, 4 * growth)};
  });
}

}  // namespace ampforge::amplitude
