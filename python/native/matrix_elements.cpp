#include "arrays.hpp"
#include "core/error.hpp"
#include "interop/editable_model.hpp"
#include "interop/evaluator.hpp"
#include "process/named_subprocess.hpp"

namespace ampforge::python {
namespace {

using interop::EditableModel;
using interop::Evaluator;
using Momenta = nb::ndarray<const double>;
template <class Element>
using Dense = std::optional<nb::ndarray<Element>>;

void check_device(const Evaluator& evaluator, int device_type, const char* name) {
  if (device_type == nb::device::cpu::value || device_type == nb::device::cuda_host::value) return;
  if (device_type != nb::device::cuda::value && device_type != nb::device::cuda_managed::value)
    throw InputError("{} is on a device other than the CPU or a CUDA GPU", name);
  if (evaluator.target() != backend::Target::cuda)
    throw InputError("{} is on the GPU, and the work on the CPU", name);
}

/// (events, particles, 4), or (pages, events on a page, particles, 4), with any strides.
ampforge_batch batch_of(const Evaluator& evaluator, const Momenta& momenta) {
  check_device(evaluator, momenta.device_type(), "momenta");
  const std::size_t rank = momenta.ndim();
  AMPFORGE_EXPECT(rank == 3 || rank == 4);
  AMPFORGE_EXPECT(momenta.shape(rank - 2) == evaluator.legs().size() && momenta.shape(rank - 1) == 4);
  ampforge_batch batch{momenta.size() / (4 * evaluator.legs().size()),
                       momenta.data(),
                       {momenta.stride(rank - 3), momenta.stride(rank - 2), momenta.stride(rank - 1)}};
  if (batch.events > 0 && batch.layout.component == 0)
    throw InputError("the momenta's four components are one number");
  if (rank == 4) batch.layout.page_events = momenta.shape(1), batch.layout.page = momenta.stride(0);
  return batch;
}

template <class Element>
Element* dense(const Evaluator& evaluator, const Dense<Element>& array, std::size_t size, const char* name) {
  if (!array) return nullptr;
  check_device(evaluator, array->device_type(), name);
  if (array->size() != size) throw InputError("{} holds {} numbers, and needs {}", name, array->size(), size);
  std::int64_t stride = 1;
  for (std::size_t axis = array->ndim(); axis-- > 0 && size > 0;
       stride *= static_cast<std::int64_t>(array->shape(axis))) {
    if (array->shape(axis) > 1 && array->stride(axis) != stride)
      throw InputError("{} must be contiguous", name);
  }
  return array->data();
}

void evaluate(const Evaluator& evaluator, const Momenta& momenta, const Dense<const double>& alpha_s,
              const Dense<const double>& scale, const Dense<double>& values,
              const Dense<const double>& helicity_random, const Dense<const double>& colour_random,
              const Dense<int>& helicities, const Dense<int>& colours, const Dense<double>& colour,
              const Dense<double>& spin) {
  ampforge_batch batch = batch_of(evaluator, momenta);
  const std::size_t legs = evaluator.legs().size();
  const auto take = [&](const auto& array, std::size_t width, const char* name) {
    return dense(evaluator, array, batch.events * width, name);
  };
  batch.alpha_s = take(alpha_s, 1, "alpha_s");
  batch.scale = take(scale, 1, "scale");
  batch.helicity_random = take(helicity_random, 1, "helicity_random");
  batch.colour_random = take(colour_random, 1, "colour_random");
  batch.values = take(values, 1, "out");
  batch.helicities = take(helicities, legs, "helicities");
  batch.colours = take(colours, 2 * legs, "colours");
  batch.colour_correlations = take(colour, legs * legs, "colour");
  batch.spin_correlations = take(spin, 16 * legs, "spin");
  const nb::gil_scoped_release released;
  evaluator.evaluate(batch, SignalPoll());
}

/// Any library can take it over through DLPack.
nb::object empty_on_gpu(const std::vector<std::size_t>& shape, bool integers) {
  const nb::dlpack::dtype type = integers ? nb::dtype<int>() : nb::dtype<double>();
  std::size_t bytes = type.bits / 8;
  for (const std::size_t extent : shape) bytes *= extent;
  auto* memory = new device::cuda::Handle(device::cuda::allocate(bytes));
  const nb::capsule owner(memory,
                          [](void* kept) noexcept { delete static_cast<device::cuda::Handle*>(kept); });
  return nb::ndarray<nb::array_api>(memory->get(), shape.size(), shape.data(), owner, nullptr, type,
                                    nb::device::cuda::value)
      .cast();
}

nb::tuple particle_fields(const model::Model& model, const model::Particle& particle) {
  return nb::make_tuple(particle.name, particle.pdg, model.mass(particle), model.width(particle),
                        particle.charge, (particle.spin - 1) / 2.0, particle.colour);
}

std::vector<std::string> subprocess_names(const EditableModel& source, const std::string& process) {
  const std::shared_ptr<const model::Model> model = source.current();
  std::vector<std::string> names;
  for (const process::Group& group : group_subprocesses(*model, process::parse_processes(*model, process))) {
    for (const process::Subprocess& member : group.members)
      names.push_back(describe(*model, written_legs(group, member)));
  }
  return names;
}

void bind_model(nb::module_& module) {
  nb::class_<EditableModel>(module, "Model")
      .def("__init__",
           [](EditableModel* self, const std::string& name, const std::string& card, bool complex_masses,
              const std::vector<std::pair<std::string, std::string>>& changes) {
             const nb::gil_scoped_release released;
             auto* made = new (self) EditableModel(name, card, complex_masses);
             try {
               for (const auto& [what, value] : changes) made->set(what, value);
               static_cast<void>(made->current());
             } catch (...) {
               std::destroy_at(made);
               throw;
             }
           })
      .def("parameter",
           [](const EditableModel& self, const std::string& name) { return self.parameter(name); })
      .def("subprocesses", subprocess_names, nb::call_guard<nb::gil_scoped_release>())
      .def("describe", [](const EditableModel& self) {
        const std::shared_ptr<const model::Model> model = self.current();
        nb::list particles;
        for (const model::Particle& particle : model->particles)
          particles.append(particle_fields(*model, particle));
        nb::dict parameters;
        for (const model::Parameter& parameter : model->parameters)
          parameters[parameter.name.c_str()] = parameter.value;
        return nb::make_tuple(model->name, particles, parameters, model->param_card);
      });
}

}  // namespace

void bind_matrix_elements(nb::module_& module) {
  bind_model(module);
  module.def("empty_on_gpu", empty_on_gpu);
  const auto array = [](const char* name) { return nb::arg(name).noconvert() = nb::none(); };
  nb::class_<Evaluator>(module, "Evaluator")
      .def("__init__",
           [](Evaluator* self, const EditableModel& model, const std::string& process,
              const std::string& subprocess, const std::string& device, const std::string& precision,
              int threads, bool checks) {
             const nb::gil_scoped_release released;
             new (self) Evaluator(model.current(), {process,
                                                    subprocess,
                                                    device,
                                                    threads,
                                                    checks,
                                                    {.precision = amplitude::parse_precision(precision)}});
           })
      .def("evaluate", evaluate, "momenta"_a.noconvert(), array("alpha_s"), array("scale"), array("values"),
           array("helicity_random"), array("colour_random"), array("helicities"), array("colours"),
           array("colour"), array("spin"))
      .def("random_momenta",
           [](const Evaluator& self, std::size_t events, double energy, std::uint32_t seed) {
             std::vector<double> momenta(events * 4 * self.legs().size());
             std::vector<double> weights(events);
             without_gil(0,
                         [&] { self.random_momenta(events, energy, seed, momenta.data(), weights.data()); });
             return nb::make_tuple(to_numpy(std::move(momenta), {events, self.legs().size(), 4}),
                                   to_numpy(std::move(weights), {events}));
           })
      .def("describe", [](const Evaluator& self) {
        nb::list particles;
        for (const process::Leg& leg : self.legs())
          particles.append(particle_fields(self.model(), self.model().particles[leg.particle]));
        return nb::make_tuple(particles, self.incoming(), self.warnings());
      });
}

}  // namespace ampforge::python
