#include "amplitude/kinematic_tasks.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "amplitude/propagators.hpp"
#include "amplitude/wavefunctions.hpp"
#include "model/tracing.hpp"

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

Complex inverse_denominator(const FourVector& p, const Values* pole) {
  return graph::inverse({mass_squared(p) - element(pole, 0), element(pole, 1)});
}

/// Those of the states that have these helicities, each times the root of its weight in a polarised beam.
void keep_states(SpinStates& spins, std::span<const int> all, std::span<const int> kept,
                 double polarisation) {
  std::vector<std::vector<Complex>> states;
  for (const int helicity : kept) {
    std::vector<Complex>& state =
        states.emplace_back(spins.states[std::ranges::find(all, helicity) - all.begin()]);
    for (Complex& entry : state) entry *= std::sqrt(1 + (helicity < 0 ? -polarisation : polarisation));
  }
  spins.states = std::move(states);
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
      schedule_(schedule),
      columns_{static_cast<int>(recursion.legs.size())} {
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

  const bool negative = particle.spin == 2 && model_.value(particle.mass) < 0;
  const bool blocked = helicities_.is_blocked(leg);
  const bool ward = options_.ward_leg == leg;
  // f32 has a narrow range, so its states are normalised, and then scaled to make the amplitude a pure
  // number.
  const bool narrow = type() == graph::Type::f32;
  const bool scaled = narrow && leg >= 4;
  const std::vector<int> all = all_helicities(particle.spin, particle.mass != model::no_parameter);
  const std::vector<int>& kept = helicities_.helicities(leg);
  const double polarisation = incoming && all.size() == 2 ? options_.beam_polarisations.at(leg) : 0;
  const bool any_basis =
      !options_.selects && polarisation == 0 &&
      std::equal(kept.begin(), kept.end(), kept.rbegin(), [](int a, int b) { return a == -b; });
  const auto states = [&](TaskInputs& in) {
    const FourVector own = (incoming ? -1 : 1) * as_momentum(in.arguments[0]);
    SpinStates result = spin_states(particle.spin, own, element(in.arguments[1], 0), incoming, any_basis);
    if (negative) apply_gamma5(result);
    if (ward) {
      const SpinStates gauge = gauge_states(particle.spin, own, incoming);
      result = {{all.size(), gauge.states[0]}, gauge.weight};
      result.states.back() = gauge.states[1];
    }
    keep_states(result, all, kept, polarisation);
    if (narrow) {
      const Real scale = scaled ? own.e : 1;
      for (std::vector<Complex>& state : result.states) {
        for (Complex& entry : state) entry *= scale * sqrt(result.weight);
      }
      result.weight = 1 / square(convert(scale, graph::Type::f64));
    }
    return result;
  };
  Task task{{spin_task, particle.spin, incoming, blocked, ward, scaled, negative,
             std::bit_cast<std::int64_t>(polarisation)},
            {p, size_of(particle.mass)}};
  std::ranges::copy(kept, std::back_inserter(task.shape));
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

Bundle KinematicTasks::size_of(int name) { return parameter({name}, {std::abs(model_.value(name))}); }

Bundle KinematicTasks::mass(int leg) {
  return narrowed(size_of(model_.particles[recursion_.legs[leg].particle].mass));
}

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

int KinematicTasks::width_of(const PlannedCurrent& current) const {
  const bool kept =
      options_.t_channel_widths || model_.complex_mass_scheme || !recursion_.is_t_channel(current.subset);
  return kept ? current.particle->width : model::no_parameter;
}

Bundle KinematicTasks::pole(const PlannedCurrent& current) {
  const model::Particle& particle = *current.particle;
  const int width = width_of(current);
  const double mass = model_.value(particle.mass);
  const double breadth = std::abs(mass * model_.value(width));
  Number mass_term = mass;
  if (model_.complex_mass_scheme && mass != 0) mass_term *= std::sqrt(Number{1, -breadth / (mass * mass)});
  if (particle.spin > 2 && mass != 0) mass_term = 1.0 / (mass_term * mass_term);
  return parameter({particle.mass, width, particle.spin},
                   {mass * mass, breadth, mass_term.real(), mass_term.imag()});
}

Bundle KinematicTasks::propagator(const PlannedCurrent& current) {
  if (current.has_special_propagator()) return narrowed(special_propagator(current));
  const Bundle constants = pole(current);
  return once(known_, {propagator_task, static_cast<int>(current.subset), constants}, [&] {
    return add_task(
        schedule_, {{propagator_task}, {precise_momentum(current.subset), constants}}, [&](TaskInputs& in) {
          const Values* given = in.arguments[1];
          const Complex factor = inverse_denominator(as_momentum(in.arguments[0]), given);
          return converted(
              {with_unit_scale(factor.re), with_unit_scale(factor.im), element(given, 2), element(given, 3)},
              type());
        });
  });
}

Bundle KinematicTasks::special_propagator(const PlannedCurrent& current) {
  const model::Particle& particle = *current.particle;
  std::vector<int> name{special_propagator_task, particle.pdg};
  std::ranges::copy(current.helicities, std::back_inserter(name));
  Task task{{name.begin(), name.end()}};
  name.push_back(static_cast<int>(current.subset));
  return once(known_, name, [&] {
    task.arguments = {precise_momentum(current.subset), pole(current)};
    if (particle.propagator != model::standard_propagator) {
      for (const model::Propagator::Term& term : model_.propagators[particle.propagator].terms)
        task.arguments.push_back(formula(term.formula, {&current.subset, 1}, width_of(current)));
    }
    return add_task(schedule_, task, [&](TaskInputs& in) {
      const FourVector p = as_momentum(in.arguments[0]);
      std::vector<Complex> factors;
      for (const Values* term : std::span(in.arguments).subspan(2))
        factors.push_back(complex_element(term, 0));
      if (particle.propagator == model::standard_propagator)
        factors = {inverse_denominator(p, in.arguments[1]), complex_element(in.arguments[1], 1)};
      return as_values(propagator_matrix(model_, particle, current.helicities, p, factors));
    });
  });
}

Bundle KinematicTasks::off_shell(const process::Resonance& resonance) {
  const double mass = model_.mass(resonance.particle);
  const double width = model_.width(resonance.particle);
  // MadEvent never takes a broad resonance to be on shell.
  const double reach = width < 0.1 * mass ? options_.bw_cutoff * width : 0;
  const Bundle window = parameter({-3, resonance.particle, 0, 0, 0},
                                  {std::pow(std::max(mass - reach, 0.0), 2), std::pow(mass + reach, 2)});
  return add_task(
      schedule_, {{window_task}, {precise_momentum(resonance.subset), window}}, [](TaskInputs& in) {
        const Real s = mass_squared(as_momentum(in.arguments[0]));
        return Values{
            select((s > element(in.arguments[1], 0)) & (s < element(in.arguments[1], 1)), Real{0}, Real{1})};
      });
}

Bundle KinematicTasks::input(TaskKind kind, int column, double factor) {
  return once(known_, {static_cast<int>(kind), column}, [&] {
    return add_task(schedule_, {{kind, column}},
                    [&](TaskInputs& in) { return Values{factor * in.trace.input(0, column)}; });
  });
}

Bundle KinematicTasks::strong_coupling() {
  return input(strong_coupling_task, columns_.alpha_s(), 4 * std::numbers::pi);
}

Bundle KinematicTasks::formula(int index, std::span<const Subset> subsets, int width) {
  const model::EventFormula& source = model_.formulae[index];
  if (!source.reads_momenta) subsets = {};
  std::vector<int> name{formula_task, index, width};
  name.insert(name.end(), subsets.begin(), subsets.end());
  return once(known_, name, [&] {
    std::vector<double> constants;
    for (const Number constant : source.constants)
      constants.insert(constants.end(), {constant.real(), constant.imag()});
    Task task{{formula_task, source.shape},
              {parameter({-4, index, 0, 0, 0}, constants), size_of(width),
               source.reads_alpha_s ? input(formula_task, columns_.alpha_s(), 1) : zero_bundle,
               source.reads_scale ? input(formula_task, columns_.scale(), 1) : zero_bundle}};
    for (const Subset subset : subsets)
      task.arguments.push_back(subset == 0 ? zero_bundle : precise_momentum(subset));
    return add_task(schedule_, task, [&](TaskInputs& in) {
      const std::span given = std::span(in.arguments).subspan(4);
      FourVector balance;
      for (const Values* p : given) balance = balance - as_momentum(p);
      std::vector<std::array<Real, 4>> momenta;
      for (const Values* values : given) {
        const FourVector p = values == nullptr ? balance : as_momentum(values);
        momenta.push_back({p.e, p.x, p.y, p.z});
      }
      std::vector<Complex> numbers;
      for (std::size_t i = 0; i < source.constants.size(); ++i)
        numbers.push_back(complex_element(in.arguments[0], i));
      const Complex value = trace(source, {numbers, momenta, element(in.arguments[2], 0),
                                           element(in.arguments[3], 0), element(in.arguments[1], 0)});
      return Values{value.re, value.im};
    });
  });
}

Bundle KinematicTasks::coupling(int index, std::span<const Subset> branches) {
  const bool reads_momenta = std::ranges::any_of(plan_.vertices.couplings[index], [&](const auto& entry) {
    const int which = model_.couplings[entry.first].formula;
    return which != model::no_formula && model_.formulae[which].reads_momenta;
  });
  return narrowed(precise_coupling(index, reads_momenta ? branches : std::span<const Subset>{}));
}

Bundle KinematicTasks::precise_coupling(int index, std::span<const Subset> branches) {
  std::vector<int> name{coupling_task, index};
  name.insert(name.end(), branches.begin(), branches.end());
  return once(known_, name, [&] {
    std::map<std::pair<int, int>, Number> terms;  // By the power of g_s and the formula.
    for (const auto& [which, factor] : plan_.vertices.couplings[index]) {
      const model::Coupling& part = model_.couplings[which];
      terms[{plan_.strong_power ? 0 : part.strong_power.value_or(0), part.formula}] += factor * part.factor;
    }
    Task task{{coupling_task}};
    for (const auto& [kind, value] : terms) {
      const auto [power, which] = kind;
      task.shape.insert(task.shape.end(), {power, which == model::no_formula ? 0 : 1});
      task.arguments.push_back(parameter({-2, index, power, which}, {value.real(), value.imag()}));
      task.arguments.push_back(which == model::no_formula ? zero_bundle : formula(which, branches));
    }
    if (terms.size() == 1 && terms.contains({0, model::no_formula})) return task.arguments[0];
    task.arguments.push_back(strong_coupling());
    return add_task(schedule_, task, [&](TaskInputs& in) {
      Complex sum;
      for (std::size_t i = 0; i < 2 * terms.size(); i += 2) {
        const Complex term =
            complex_element(in.arguments[i], 0) *
            integer_power(sqrt(element(in.arguments.back(), 0)), static_cast<int>(task.shape[i + 1]));
        sum += task.shape[i + 2] == 0 ? term : term * complex_element(in.arguments[i + 1], 0);
      }
      return Values{sum.re, sum.im};
    });
  });
}

Bundle KinematicTasks::weight() {
  double constant = std::norm(plan_.amplitude().normalisation) / recursion_.symmetry_factor;
  constant *= 1U << helicities_.mirrored().size();
  for (int leg = 0; leg < recursion_.incoming(); ++leg) {
    constant /= std::abs(model_.particles[recursion_.legs[leg].particle].colour) *
                static_cast<double>(helicities_.helicities(leg).size());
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
