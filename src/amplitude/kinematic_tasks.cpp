#include "amplitude/kinematic_tasks.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "amplitude/wavefunctions.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::amplitude {
namespace {

template <class Make>
Bundle once(std::map<std::vector<int>, Bundle>& known, const std::vector<int>& name, const Make& make) {
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const Bundle bundle = make();
  return known[name] = bundle;
}

graph::Type precise_type(const Options& options) {
  return options.precision == Precision::f32 ? graph::Type::f32 : graph::Type::f64;
}

Real element(const Values* values, int index) { return values == nullptr ? 0 : (*values)[index]; }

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

KinematicTasks::KinematicTasks(const model::Model& model, const process::Recursion& recursion,
                               const Plan& plan, const Options& options, const HelicityBlocks& helicities,
                               graph::Schedule& schedule)
    : model_(model),
      recursion_(recursion),
      plan_(plan),
      options_(options),
      helicities_(helicities),
      schedule_(schedule) {
  for (int leg = 0; leg < std::ssize(recursion.legs); ++leg) add_leg(leg);
}

void KinematicTasks::add_leg(int leg) {
  const bool incoming = recursion_.legs[leg].incoming;
  const model::Particle& particle = model_.particles[recursion_.legs[leg].particle];
  const Bundle p = known_[{momentum_task, 1 << leg}] =
      add_task(schedule_, {{momentum_task, leg}}, [&](TaskInputs& in) {
        const auto read = [&](int mu) {
          return convert(in.trace.input(0, Columns::momentum(leg, mu)), precise_type(options_));
        };
        FourVector own{read(0), read(1), read(2), read(3)};
        if (incoming && options_.beams_along_z) {
          own.x = own.y = 0;
          if (particle.mass == model::no_parameter) own.z = leg == 0 ? own.e : -own.e;
        }
        return as_values(incoming ? -own : own);
      });

  const Bundle mass = parameter({particle.mass}, {model_.value(particle.mass)});
  const bool blocked = helicities_.is_blocked(leg);
  const bool ward = options_.ward_leg == leg;
  // f32 has a narrow range, so its states are normalised, and then scaled to make the amplitude a pure
  // number.
  const bool narrow = type() == graph::Type::f32;
  const bool scaled = narrow && leg >= 4;
  const auto states = [&](TaskInputs& in) {
    const FourVector own = (incoming ? -1 : 1) * as_momentum(in.arguments[0]);
    SpinStates result =
        spin_states(particle.spin, own, element(in.arguments[1], 0), incoming, !options_.selects);
    if (ward) result = {{result.states.size(), {1.0, own.x / own.e, own.y / own.e, own.z / own.e}}};
    if (narrow) {
      const Real scale = scaled ? own.e : 1;
      for (std::vector<Complex>& state : result.states) {
        for (Complex& entry : state) entry *= scale * sqrt(result.weight);
      }
      result.weight = 1 / square(convert(scale, graph::Type::f64));
    }
    return result;
  };
  Task task{{spin_task, particle.spin, incoming, blocked, ward, scaled}, {p, mass}};
  task.uniform_results = !blocked;
  states_.push_back(schedule_.add(task, [&](TaskInputs& in) {
    std::vector<Values> results;
    for (const std::vector<Complex>& state : states(in).states) {
      if (results.empty() || !blocked) results.emplace_back();
      for (const Real& value : as_values(state))
        results.back().push_back(convert(with_unit_scale(value), type()));
    }
    return results;
  }));
  task.shape[0] = weight_task;
  weights_.push_back(add_task(schedule_, task, [&](TaskInputs& in) { return Values{states(in).weight}; }));
}

Bundle KinematicTasks::parameter(const std::vector<int>& name, const std::vector<double>& values) {
  std::vector<int> key{parameter_task};
  key.insert(key.end(), name.begin(), name.end());
  return once(known_, key, [&] {
    return add_task(schedule_, {{key.begin(), key.end()}}, [&](TaskInputs& in) {
      Values result;
      for (const double value : values) {
        result.push_back(value == 0 ? 0
                                    : convert(in.trace.parameter(static_cast<int>(parameters_.size())),
                                              precise_type(options_)));
        if (value != 0) parameters_.push_back(value);
      }
      return result;
    });
  });
}

Bundle KinematicTasks::narrowed(Bundle bundle) {
  if (options_.precision == Precision::f64 || bundle == zero_bundle) return bundle;
  return once(known_, {convert_task, bundle}, [&] {
    return add_task(schedule_, {{convert_task}, {bundle}},
                    [&](TaskInputs& in) { return converted(*in.arguments[0], type()); });
  });
}

Bundle KinematicTasks::momentum(Subset subset) { return narrowed(precise_momentum(subset)); }

Bundle KinematicTasks::precise_momentum(Subset subset) {
  return once(known_, {momentum_task, static_cast<int>(subset)}, [&] {
    Task task{{momentum_sum_task}};
    for (Subset left = subset; left != 0; left &= left - 1)
      task.arguments.push_back(precise_momentum(left & -left));
    return add_task(schedule_, task, [](TaskInputs& in) {
      FourVector sum;
      for (const Values* p : in.arguments) sum += as_momentum(p);
      return as_values(sum);
    });
  });
}

Bundle KinematicTasks::external(int leg, int block) const {
  return states_[leg][helicities_.is_blocked(leg) ? 0 : helicities_.state(leg, block)];
}

Bundle KinematicTasks::propagator(const PlannedCurrent& current) {
  const model::Particle& particle = *current.particle;
  const int width = options_.t_channel_widths || !recursion_.is_t_channel(current.subset)
                        ? particle.width
                        : model::no_parameter;
  return once(
      known_, {propagator_task, static_cast<int>(current.subset), particle.mass, width, particle.spin}, [&] {
        const double mass = model_.value(particle.mass);
        const double mass_term = particle.spin == 3 && mass != 0 ? 1 / (mass * mass) : mass;
        const Bundle constants = parameter({particle.mass, width, particle.spin},
                                           {mass * mass, std::abs(mass * model_.value(width)), mass_term});
        return add_task(
            schedule_, {{propagator_task}, {precise_momentum(current.subset), constants}},
            [&](TaskInputs& in) {
              const Values* given = in.arguments[1];
              const Complex factor = graph::inverse(
                  {mass_squared(as_momentum(in.arguments[0])) - element(given, 0), element(given, 1)});
              return converted({with_unit_scale(factor.re), with_unit_scale(factor.im), element(given, 2)},
                               type());
            });
      });
}

Bundle KinematicTasks::strong_coupling() {
  return once(known_, {strong_coupling_task}, [&] {
    return add_task(schedule_, {{strong_coupling_task}}, [&](TaskInputs& in) {
      const Columns columns{static_cast<int>(recursion_.legs.size())};
      return Values{4 * std::numbers::pi * in.trace.input(0, columns.alpha_s())};
    });
  });
}

Bundle KinematicTasks::coupling(int index) { return narrowed(precise_coupling(index)); }

Bundle KinematicTasks::precise_coupling(int index) {
  return once(known_, {coupling_task, index}, [&] {
    std::map<int, Number> by_power;
    for (const auto& [which, factor] : plan_.vertices.couplings[index]) {
      const model::Coupling& part = model_.couplings[which];
      by_power[plan_.strong_power ? 0 : *part.strong_power] += factor * part.factor;
    }
    Task task{{coupling_task}};
    for (const auto& [power, value] : by_power) {
      task.shape.push_back(power);
      task.arguments.push_back(parameter({-2, index, power, 0}, {value.real(), value.imag()}));
    }
    if (by_power.size() == 1 && by_power.contains(0)) return task.arguments[0];
    task.arguments.push_back(strong_coupling());
    return add_task(schedule_, task, [&](TaskInputs& in) {
      Complex sum;
      for (std::size_t i = 0; i < by_power.size(); ++i) {
        const Real power =
            integer_power(sqrt(element(in.arguments.back(), 0)), static_cast<int>(task.shape[i + 1]));
        sum += Complex{element(in.arguments[i], 0), element(in.arguments[i], 1)} * power;
      }
      return Values{sum.re, sum.im};
    });
  });
}

Bundle KinematicTasks::condition() {
  // How far the amplitude's terms may cancel. The constants were fitted with bench/precision.py.
  const std::size_t legs = recursion_.legs.size();
  const auto particle = [&](std::size_t leg) -> const model::Particle& {
    return model_.particles[recursion_.legs[leg].particle];
  };
  Task task{{stability_task}};
  for (std::size_t leg = 0; leg < legs; ++leg) {
    task.arguments.push_back(momentum(1U << leg));
    task.arguments.push_back(narrowed(parameter({particle(leg).mass}, {model_.value(particle(leg).mass)})));
  }
  std::vector<const PlannedCurrent*> poles;
  for (const PlannedCurrent& current : plan_.currents) {
    if (!current.has_propagator) continue;
    poles.push_back(&current);
    task.arguments.push_back(propagator(current));
  }
  return add_task(schedule_, task, [&](TaskInputs& in) {
    std::vector<FourVector> momenta;
    for (std::size_t leg = 0; leg < legs; ++leg) momenta.push_back(as_momentum(in.arguments[2 * leg]));

    // Near a pole, numerators cancel down to the angle between the legs, sqrt(|denominator|) / energy.
    // A massive vector's p p / M^2 magnifies rounding errors, unless it only ever meets conserved currents.
    const bool magnifies = joins_massive_vectors(model_, recursion_);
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
        worst = max(worst, 4 * radiation_zero(model_, recursion_.legs, momenta, momenta[leg]));
    }
    const auto is_w = [](const model::Particle& line) { return is_massive_vector(line) && line.charge != 0; };
    if (std::ranges::any_of(recursion_.currents, [&](const process::Current& current) {
          return is_w(model_.particles[current.particle]);
        }))
      worst = max(worst, 0.4 * helicity_zero(model_, recursion_.legs, momenta));
    return Values{max(worst, 4 * growth)};
  });
}

Bundle KinematicTasks::weight() {
  double constant = std::norm(plan_.amplitude().normalisation) / process::symmetry_factor(recursion_.legs);
  for (const process::Leg& leg : recursion_.legs) {
    const model::Particle& particle = model_.particles[leg.particle];
    if (leg.incoming) {
      constant /= std::abs(particle.colour) *
                  static_cast<double>(helicities(particle.spin, particle.mass != model::no_parameter).size());
    }
  }
  Task task{{weight_task}, weights_};
  task.arguments.push_back(strong_coupling());
  return add_task(schedule_, task, [&](TaskInputs& in) {
    Real product = constant * integer_power(element(in.arguments.back(), 0), plan_.strong_power.value_or(0));
    for (std::size_t leg = 0; leg < weights_.size(); ++leg) product *= element(in.arguments[leg], 0);
    return Values{product};
  });
}

}  // namespace ampforge::amplitude
