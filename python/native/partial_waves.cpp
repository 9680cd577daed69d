#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "core/error.hpp"
#include "core/whole_file.hpp"
#include "pwa/amplitudes/classes.hpp"
#include "pwa/fit/fitter.hpp"
#include "pwa/fit/page.hpp"
#include "pwa/generate/generator.hpp"

namespace ampforge::python {
namespace {

using EventMomenta = nb::ndarray<const double, nb::shape<-1, -1, 4>, nb::device::cpu>;
using EventWeights = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
using Numbers = std::vector<double>;

/// Copies events into the columns that `column(index)` points to.
template <class Column>
void copy_columns(const EventMomenta& momenta, std::size_t first, std::size_t count, const Column& column) {
  const auto view = momenta.view();
  for (std::size_t index = 0; index < 4 * view.shape(1); ++index) {
    double* const out = column(index);
    for (std::size_t event = 0; event < count; ++event)
      out[event] = view(first + event, index / 4, index % 4);
  }
}

void check_particles(const EventMomenta& momenta, const pwa::Reaction& reaction) {
  if (momenta.shape(1) == reaction.particles.size()) return;
  throw InputError("the momenta have {} particles, and the reaction {} has {}, the beam first",
                   momenta.shape(1), reaction.name, reaction.particles.size());
}

/// A compiled function of a reaction's events.
class WaveKernel {
 public:
  WaveKernel(const pwa::Model& model, const std::string& reaction, bool amplitudes, const std::string& device,
             bool single)
      : reaction_(model.configuration().reaction(reaction)),
        width_(amplitudes ? 2 * reaction_.amplitudes.size() : 1),
        kernel_(amplitudes ? amplitude_kernel(model, reaction_, backend::choose_target(device, 0))
                           : intensity_kernel(model, reaction_, backend::choose_target(device, 0),
                                              single ? graph::Type::f32 : graph::Type::f64)),
        model_(model) {}
  WaveKernel(const WaveKernel&) = delete;

  nb::object evaluate(const EventMomenta& momenta, int threads) {
    check_particles(momenta, reaction_);
    const std::size_t events = momenta.shape(0);
    Numbers results(events * width_);
    without_gil(threads, [&] {
      SignalPoll poll;
      constexpr std::size_t block = 1U << 18U;
      for (std::size_t start = 0; start < events; start += block, poll()) {
        const std::optional<std::size_t> failure = kernel_.run(
            std::min(block, events - start),
            [&](std::size_t first, std::size_t count, backend::Batch& inputs) {
              copy_columns(momenta, start + first, count,
                           [&](std::size_t i) { return inputs.column(static_cast<int>(i)).data(); });
            },
            {},
            [&](std::size_t first, std::size_t count, backend::Batch& outputs) {
              for (std::size_t i = 0; i < width_; ++i) {
                const double* column = outputs.column(static_cast<int>(i)).data();
                for (std::size_t event = 0; event < count; ++event)
                  results[(start + first + event) * width_ + i] = column[event];
              }
            });
        if (failure) refuse(momenta, start + *failure);
      }
    });
    return to_numpy(std::move(results), {events, width_});
  }

 private:
  [[noreturn]] void refuse(const EventMomenta& momenta, std::size_t event) const {
    pwa::Events one(momenta.shape(1), 1);
    one.source = fmt::format("momenta[{}]", event);
    copy_columns(momenta, event, 1, [&](std::size_t i) { return one.columns[i].data(); });
    explain_failure(model_, reaction_, one, 0);
  }

  const pwa::Reaction& reaction_;
  std::size_t width_;
  pwa::EventKernel kernel_;
  const pwa::Model& model_;
};

/// A reader line whose events are in these arrays.
pwa::Line array_sample(const std::string& name, const EventMomenta& momenta,
                       const std::optional<EventWeights>& weights) {
  if (weights && weights->shape(0) != momenta.shape(0))
    throw InputError("{} has {} events and {} weights", name, momenta.shape(0), weights->shape(0));
  return {name, "array", {}, [=](const pwa::EventUser& use) {
            SignalPoll poll;
            constexpr std::size_t block = 16384;
            for (std::size_t first = 0; first < momenta.shape(0); first += block, poll()) {
              pwa::Events events(momenta.shape(1), std::min(block, momenta.shape(0) - first));
              events.source = name;
              copy_columns(momenta, first, events.size(),
                           [&](std::size_t i) { return events.columns[i].data(); });
              for (std::size_t i = 0; weights && i < events.size(); ++i)
                events.columns.back()[i] = (*weights)(first + i);
              for (const Numbers& column : events.columns) {
                const auto bad = std::ranges::find_if(column, [](double x) { return !std::isfinite(x); });
                if (bad != column.end())
                  throw InputError("{}: event {} holds {}", name, first + (bad - column.begin()), *bad);
              }
              use(events);
            }
          }};
}

void bind_configuration(nb::module_& module) {
  using pwa::Configuration;
  nb::class_<Configuration>(module, "WaveConfiguration")
      .def(nb::init<const Configuration&>())
      .def_static("read", [](const std::string& path) { return pwa::read_configuration(path); })
      .def_static("parse", [](const std::string& text) { return pwa::parse_configuration(text, "<text>"); })
      .def("set_values",
           [](Configuration& self, const Numbers& values) {
             for (std::size_t i = 0; i < self.variables.size(); ++i) self.variables[i].value = values.at(i);
           })
      .def(
          "set_sample",
          [](Configuration& self, const std::string& reaction, const std::string& keyword,
             const std::string& name, const EventMomenta& momenta,
             const std::optional<EventWeights>& weights) {
            pwa::Reaction& own = self.reactions[&self.reaction(reaction) - self.reactions.data()];
            check_particles(momenta, own);
            own.samples[keyword] = array_sample(name, momenta, weights);
            own.reads_integrals = own.reads_integrals && (keyword == "data" || keyword == "bkgnd");
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("describe", [](const Configuration& self) {
        nb::list reactions;
        for (const pwa::Reaction& reaction : self.reactions) {
          nb::list amplitudes;
          for (const pwa::Amplitude& amplitude : reaction.amplitudes) amplitudes.append(amplitude.name);
          reactions.append(nb::make_tuple(reaction.name, reaction.particles, amplitudes));
        }
        nb::dict values;
        for (const pwa::Variable& variable : self.variables) values[variable.name.c_str()] = variable.value;
        return nb::make_tuple(reactions, values);
      });
}

nb::tuple generate_waves(const pwa::Model& model, const std::string& reaction_name,
                         const pwa::ProductionRequest& request, std::size_t count, std::uint64_t seed,
                         bool flat, bool weighted, const std::string& device, bool single, int threads) {
  const pwa::Reaction& reaction = model.configuration().reaction(reaction_name);
  const std::size_t width = 4 * reaction.particles.size();
  pwa::Warnings warnings;
  Numbers momenta;
  Numbers weights;
  without_gil(threads, [&] {
    momenta.reserve(count * width);
    pwa::Generation generation{count, seed, flat, weighted};
    generation.target = choose_target(device, reaction, generation);
    generation.precision = single ? graph::Type::f32 : graph::Type::f64;
    generation.progress = [poll = SignalPoll()](double /*done*/) mutable { poll(); };
    generate(model, reaction, resolve_production(request, model.configuration(), reaction, warnings),
             generation, [&](const pwa::Events& events) {
               for (std::size_t event = 0; event < events.size(); ++event) {
                 for (std::size_t i = 0; i < width; ++i) momenta.push_back(events.columns[i][event]);
                 weights.push_back(weighted ? events.weights()[event] : 1);
               }
             });
  });
  return nb::make_tuple(to_numpy(std::move(momenta), {count, width / 4, 4}),
                        to_numpy(std::move(weights), {count}), warnings.messages());
}

void bind_generation(nb::module_& module) {
  using Request = pwa::ProductionRequest;
  nb::class_<Request> request(module, "Production");
  request.def(nb::init())
      .def_rw("mass_shape", &Request::mass_shape)
      .def_rw("beam_file", &Request::beam_file)
      .def_rw("particles", &Request::particles)
      .def_rw("low_t", &Request::low_t)
      .def_rw("high_t", &Request::high_t);
  for (const auto& [name, field] : {std::pair{"low_mass", &Request::low_mass},
                                    {"high_mass", &Request::high_mass},
                                    {"slope", &Request::slope},
                                    {"electron_energy", &Request::electron_energy},
                                    {"coherent_edge", &Request::coherent_edge},
                                    {"low_energy", &Request::low_energy},
                                    {"high_energy", &Request::high_energy}}) {
    request.def_rw(name, field);
  }
  module.def("generate_waves", generate_waves);
}

/// A likelihood and its fitter. Points hold the values of all the configuration's variables.
struct WaveFitter {
  WaveFitter(const pwa::Model& model, const std::string& device, int thread_limit) : threads(thread_limit) {
    without_gil(threads, [&] { likelihood.emplace(model, backend::choose_target(device, 0)); });
    likelihood->poll = SignalPoll();
  }
  WaveFitter(const WaveFitter&) = delete;

  template <class Work>
  auto run(int most_calls, const Work& work) {
    std::optional<std::invoke_result_t<Work, const pwa::Fitter&>> result;
    without_gil(threads, [&] { result.emplace(work(pwa::Fitter(*likelihood, most_calls))); });
    return std::move(*result);
  }

  int threads;
  std::optional<pwa::Likelihood> likelihood;
};

nb::dict fit_summary(WaveFitter& fitter, const pwa::Results& results) {
  const auto pair_of = [](const pwa::Estimate& estimate) {
    return nb::make_tuple(estimate.value, estimate.error);
  };
  nb::dict yields;
  for (const pwa::Yield& yield : results.yields())
    yields[yield.name.c_str()] =
        nb::make_tuple(pair_of(yield.corrected), pair_of(yield.detected), pair_of(yield.fraction));
  nb::dict phases;
  for (const pwa::Phase& phase : results.phases())
    phases[nb::make_tuple(phase.amplitude, phase.reference)] = pair_of(phase.difference);
  nb::dict parameters;
  for (const auto& [name, variable] : results.names())
    parameters[name.c_str()] = nb::make_tuple(results.values()[variable], results.error(variable));
  const pwa::Minimum& minimum = results.minimum();
  nb::dict fields;
  fields["value"] = minimum.value;
  fields["status"] = minimum.matrix_status();
  fields["fault"] = pwa::Fitter(*fitter.likelihood, 0).fault(minimum, 3);
  fields["values"] = results.values();
  fields["covariance"] = to_numpy(minimum.covariance, {minimum.values.size(), minimum.values.size()});
  fields["parameters"] = parameters;
  fields["yields"] = yields;
  fields["phases"] = phases;
  return fields;
}

void write_fit(WaveFitter& self, const pwa::Results& results, const std::string& path,
               const std::string& kind) {
  WholeFile file(path);
  without_gil(self.threads, [&] {
    file.write(kind == "html"   ? fit_page(*self.likelihood, results)
               : kind == "seed" ? results.seed_file()
                                : results.fit_file());
  });
  file.commit();
}

void bind_fits(nb::module_& module) {
  using pwa::Fitter;
  const nb::class_<pwa::Results> results_class(module, "WaveResults");
  nb::class_<WaveFitter>(module, "WaveFitter")
      .def(nb::init<const pwa::Model&, const std::string&, int>(), nb::keep_alive<1, 2>())
      .def("describe",
           [](WaveFitter& self) {
             return nb::make_tuple(self.likelihood->varying(), self.likelihood->warnings().messages());
           })
      .def("at",
           [](WaveFitter& self, const Numbers& varying, bool with_hessian) {
             AMPFORGE_EXPECT(varying.size() == self.likelihood->varying().size());
             const pwa::Derivatives at =
                 self.run(0, [&](const Fitter&) { return self.likelihood->at(varying, with_hessian); });
             return nb::make_tuple(at.value, at.gradient, at.hessian);
           })
      .def("check_start",
           [](WaveFitter& self) { self.run(0, [](const Fitter& fitter) { return fitter.at_start(); }); })
      .def("random_start",
           [](WaveFitter& self, std::uint64_t seed, std::uint64_t index) {
             return self.run(0, [&](const Fitter& fitter) { return fitter.random_start(seed, index); });
           })
      .def(
          "fit",
          [](WaveFitter& self, const Numbers& start, int most_calls) {
            return self.run(most_calls, [&](const Fitter& fitter) {
              return pwa::Results(*self.likelihood, fitter.fit(start));
            });
          },
          nb::keep_alive<0, 1>())
      .def(
          "bootstrap",
          [](WaveFitter& self, const Numbers& start, int most_calls, std::uint64_t seed,
             std::uint64_t index) {
            return self.run(most_calls,
                            [&](const Fitter& fitter) { return fitter.bootstrap(start, seed, index); });
          },
          nb::keep_alive<0, 1>())
      .def("summary", fit_summary)
      .def("write", write_fit);
}

}  // namespace

void bind_partial_waves(nb::module_& module) {
  bind_configuration(module);
  nb::class_<pwa::Model>(module, "WaveModel")
      .def("__init__",
           [](pwa::Model* self, const pwa::Configuration& configuration,
              const std::vector<std::string>& plug_ins) {
             const std::vector<std::filesystem::path> paths(plug_ins.begin(), plug_ins.end());
             new (self) pwa::Model(configuration, pwa::load_classes(paths));
           })
      .def("warnings", &pwa::Model::warnings);
  nb::class_<WaveKernel>(module, "WaveKernel")
      .def(nb::init<const pwa::Model&, const std::string&, bool, const std::string&, bool>(),
           nb::keep_alive<1, 2>(), nb::call_guard<nb::gil_scoped_release>())
      .def("evaluate", &WaveKernel::evaluate);
  bind_generation(module);
  bind_fits(module);
}

}  // namespace ampforge::python
