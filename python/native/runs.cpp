#include <algorithm>

#include "arrays.hpp"
#include "generator/run_card.hpp"
#include "interop/editable_model.hpp"
#include "run_thread.hpp"

namespace ampforge::python {
namespace {

/// Events with fewer particles than others end in zeros.
nb::dict event_arrays(const std::vector<io::Event>& events) {
  const std::size_t count = events.size();
  std::size_t width = 0;
  for (const io::Event& event : events) width = std::max(width, event.particles.size());
  const auto of_events = [&](auto io::Event::*field) {
    std::vector<std::decay_t<decltype(events[0].*field)>> values;
    for (const io::Event& event : events) values.push_back(event.*field);
    return to_numpy(std::move(values), {count});
  };
  const auto of_particles = [&]<class Field>(Field io::EventParticle::*field) {
    const auto flat = [&]<class Element>(std::size_t depth, const auto& first_of) {
      std::vector<Element> values(count * width * depth);
      for (std::size_t i = 0; i < count; ++i) {
        auto out = values.begin() + static_cast<std::ptrdiff_t>(i * width * depth);
        for (const io::EventParticle& particle : events[i].particles)
          out = std::copy_n(first_of(particle.*field), depth, out);
      }
      return values;
    };
    if constexpr (std::is_arithmetic_v<Field>) {
      return to_numpy(flat.template operator()<Field>(1, [](const Field& one) { return &one; }),
                      {count, width});
    } else {
      constexpr std::size_t depth = std::tuple_size_v<Field>;
      return to_numpy(flat.template operator()<typename Field::value_type>(
                          depth, [](const Field& some) { return some.data(); }),
                      {count, width, depth});
    }
  };
  const std::size_t weights = events.front().weights.size();
  std::vector<double> variations;
  for (const io::Event& event : events)
    variations.insert(variations.end(), event.weights.begin(), event.weights.end());

  nb::dict arrays;
  arrays["momenta"] = of_particles(&io::EventParticle::momentum);
  arrays["pdg"] = of_particles(&io::EventParticle::pdg);
  arrays["status"] = of_particles(&io::EventParticle::status);
  arrays["mothers"] = of_particles(&io::EventParticle::mothers);
  arrays["colours"] = of_particles(&io::EventParticle::colour);
  arrays["helicities"] = of_particles(&io::EventParticle::helicity);
  arrays["masses"] = of_particles(&io::EventParticle::mass);
  arrays["weight"] = of_events(&io::Event::weight);
  arrays["scale"] = of_events(&io::Event::scale);
  arrays["alpha_s"] = of_events(&io::Event::alpha_s);
  arrays["process"] = of_events(&io::Event::process);
  arrays["variations"] = to_numpy(std::move(variations), {count, weights});
  return arrays;
}

/// None after the last batch.
nb::object next_arrays(RunThread& run) {
  std::optional<std::vector<io::Event>> batch;
  without_gil(0, [&] {
    for (SignalPoll poll; !(batch = run.next());) poll();
  });
  if (batch->empty()) return nb::none();
  return event_arrays(*batch);
}

nb::dict run_summary(const RunThread& run) {
  const generator::RunResult& result = run.result().value();
  nb::dict processes;
  for (const generator::ProcessResult& part : result.processes)
    processes[nb::int_(part.number)] = nb::make_tuple(part.value, part.error);
  std::vector<std::string> variations;
  for (const io::WeightInfo& weight : result.weights) variations.push_back(weight.name);
  nb::dict fields;
  fields["value"] = result.value;
  fields["error"] = result.error;
  fields["unit"] = result.is_width ? "GeV" : "pb";
  fields["processes"] = processes;
  fields["seed"] = result.seed;
  fields["device"] = std::string(name(result.target));
  fields["unweighting_efficiency"] = static_cast<double>(result.events) / static_cast<double>(result.trials);
  fields["overweight_share"] = result.overweight_share;
  fields["variation_names"] = variations;
  fields["notes"] = run.notes();
  return fields;
}

void start_run(RunThread* self, const interop::EditableModel& source, const std::string& process,
               const std::string& run_card, const std::vector<std::pair<std::string, std::string>>& settings,
               const std::string& output, bool overwrite, const std::string& device,
               const std::string& precision, int threads, std::size_t batch_size) {
  const std::shared_ptr<const model::Model> model = source.current();
  generator::RunRequest request;
  request.processes = process::parse_processes(*model, process);
  for (const process::Definition& definition : request.processes) {
    for (const std::string& warning : definition.warnings) {
      if (PyErr_WarnEx(PyExc_UserWarning, warning.c_str(), 2) != 0) throw nb::python_error();
    }
  }
  if (!run_card.empty()) generator::read_run_card(run_card, request.settings);
  for (const auto& [name, value] : settings) assign_setting(name, value, "settings", request.settings);
  request.device = device;
  request.precision = amplitude::parse_precision(precision);
  if (!output.empty()) request.output = output;
  request.overwrite = overwrite;
  request.command = "the Python package";
  new (self) RunThread(model, std::move(request), threads, batch_size);
}

}  // namespace

void bind_runs(nb::module_& module) {
  nb::class_<RunThread>(module, "Run")
      .def("__init__", start_run)
      .def("next", next_arrays)
      .def("summary", run_summary)
      .def("stop", &RunThread::stop, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace ampforge::python
