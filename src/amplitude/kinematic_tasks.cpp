#include "amplitude/kinematic_tasks.hpp"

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
  // Near a pole, numerators cancel down to the angle between the legs, sqrt(|denominator|) / energy.
  // Longitudinal vectors each grow as energy / mass, while their amplitude does not.
  Task task{{stability_task}};
  for (const PlannedCurrent& current : plan_.currents) {
    if (!current.has_propagator) continue;
    task.arguments.push_back(propagator(current));
    task.shape.push_back(current.subset);
  }
  const std::size_t poles = task.arguments.size();
  const auto particle = [&](std::size_t leg) -> const model::Particle& {
    return model_.particles[recursion_.legs[leg].particle];
  };
  for (std::size_t leg = 0; leg < recursion_.legs.size(); ++leg) {
    task.arguments.push_back(momentum(1U << leg));
    task.arguments.push_back(narrowed(parameter({particle(leg).mass}, {model_.value(particle(leg).mass)})));
  }
  return add_task(schedule_, task, [&](TaskInputs& in) {
    const auto energy = [&](std::size_t leg) { return abs(element(in.arguments[poles + 2 * leg], 0)); };
    Real nearest = 1;
    for (std::size_t i = 0; i < poles; ++i) {
      Real sum;
      for (auto left = static_cast<Subset>(task.shape[i + 1]); left != 0; left &= left - 1)
        sum += energy(std::countr_zero(left));
      nearest =
          max(nearest, square(sum) * (abs(element(in.arguments[i], 0)) + abs(element(in.arguments[i], 1))));
    }
    Real growth = 1;
    for (std::size_t leg = 0; leg < recursion_.legs.size(); ++leg) {
      const Real mass = element(in.arguments[poles + 2 * leg + 1], 0);
      if (particle(leg).spin == 3 && !mass.is_zero()) growth *= energy(leg) / mass;
    }
    return Values{sqrt(nearest) * growth};
  });
}

Bundle KinematicTasks::weight() {
  double constant =
      std::norm(plan_.currents.back().normalisation) / process::symmetry_factor(recursion_.legs);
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
