#include "pme/ewald.hpp"

#include "arrays.hpp"
#include "device/mpi.hpp"
#include "pme/kernels/spectrum.hpp"
#include "pme/pqr.hpp"
#include "pme/tuning.hpp"

namespace ampforge::python {
namespace {

template <class Element>
using Flat = nb::ndarray<const Element, nb::c_contig, nb::device::cpu>;

std::shared_ptr<device::Communicator> ranks_of(int fortran_handle) {
  return fortran_handle < 0 ? device::alone() : device::mpi::duplicate(fortran_handle);
}

pme::Precision mesh_precision(bool single) { return single ? pme::Precision::f32 : pme::Precision::f64; }
pme::WindowShape window_of(bool optimal) {
  return optimal ? pme::WindowShape::optimal : pme::WindowShape::b_spline;
}
pme::SplitShape split_of(bool prolate) {
  return prolate ? pme::SplitShape::prolate : pme::SplitShape::gaussian;
}

void make_system(pme::System* self, const pme::Matrix3& cell, const Flat<double>& positions,
                 const Flat<double>& charges, const Flat<int>& exclusions) {
  new (self) pme::System{{cell},
                         {positions.data(), positions.data() + positions.size()},
                         {charges.data(), charges.data() + charges.size()}};
  for (std::size_t i = 1; i < exclusions.size(); i += 2)
    self->exclusions.push_back({exclusions.data()[i - 1], exclusions.data()[i]});
}

nb::tuple term_arrays(pme::Coulomb::Terms terms) {
  const std::size_t atoms = terms.potentials.size();
  return nb::make_tuple(terms.energy, to_numpy(std::move(terms.forces), {atoms, 3}), terms.virial,
                        to_numpy(std::move(terms.potentials), {atoms}));
}

nb::tuple choose(const pme::System& system, double force_error, std::optional<double> cutoff,
                 std::optional<double> beta, std::optional<pme::Index3> grid, std::optional<int> order,
                 bool optimal, bool prolate, bool single, int ranks, int threads) {
  pme::Parameters chosen;
  without_gil(threads, [&] {
    const pme::Request request{
        force_error, mesh_precision(single), window_of(optimal), split_of(prolate), cutoff, beta, grid,
        order};
    chosen = choose_parameters(system, request, *ranks_of(ranks)).parameters;
  });
  return nb::make_tuple(chosen.beta, chosen.grid, chosen.order, chosen.cutoff, chosen.window_spacing);
}

void make_ewald(pme::Ewald* self, double beta, const pme::Index3& grid, int order, double cutoff,
                double spacing, bool optimal, bool prolate, bool single, bool gpu, bool reproducible,
                bool tune_fft, int ranks) {
  new (self) pme::Ewald({beta, cutoff, grid, order, window_of(optimal), split_of(prolate), spacing},
                        mesh_precision(single),
                        {.device = gpu ? pme::Device::cuda : pme::Device::cpu,
                         .reproducible = reproducible,
                         .tune_fft = tune_fft,
                         .timers = true},
                        ranks_of(ranks));
}

}  // namespace

void bind_ewald(nb::module_& module) {
  module.attr("coulomb_constant") = pme::coulomb_constant;
  nb::class_<pme::System>(module, "Charges").def("__init__", make_system);
  module.def("choose_ewald", choose, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("read_pqr", [](const std::string& path, bool exclude_residues) {
    pme::System system = pme::read_pqr(path, exclude_residues);
    const std::size_t atoms = system.charges.size();
    return nb::make_tuple(system.cell.vectors, to_numpy(std::move(system.positions), {atoms, 3}),
                          to_numpy(std::move(system.charges), {atoms}), system.exclusions);
  });
  nb::class_<pme::Ewald>(module, "Ewald")
      .def("__init__", make_ewald, nb::call_guard<nb::gil_scoped_release>())
      .def("compute",
           [](pme::Ewald& self, const pme::System& system, bool mesh_alone, int threads) {
             pme::Coulomb::Terms terms;
             without_gil(threads,
                         [&] { terms = mesh_alone ? self.reciprocal(system) : self.compute(system).total; });
             return term_arrays(std::move(terms));
           })
      .def("seconds", [](const pme::Ewald& self) {
        nb::dict phases;
        for (std::size_t i = 0; i < pme::phase_names.size(); ++i)
          phases[std::string(pme::phase_names[i]).c_str()] = self.seconds()[i];
        return phases;
      });
}

}  // namespace ampforge::python
