#include <algorithm>
#include <optional>
#include <string>

#include "core/c_calls.hpp"
#include "device/mpi.hpp"
#include "device/threads.hpp"
#include "pme/ampforge_pme.h"
#include "pme/ewald.hpp"
#include "pme/halo.hpp"
#include "pme/tuning.hpp"

using namespace ampforge;  // The C functions lie outside of all three.
using namespace ampforge::pme;
using namespace ampforge::c_calls;

struct ampforge_pme_mesh {
  std::shared_ptr<device::Communicator> ranks;
  int threads = 0;
  std::optional<Mesh<float>> in_single;
  std::optional<Mesh<double>> in_double;
};

struct ampforge_pme_halo {
  Team team;
  HaloExchange exchange;
};

namespace {

std::shared_ptr<device::Communicator> ranks_of(int communicator) {
  return communicator == AMPFORGE_PME_NO_MPI ? device::alone() : device::mpi::duplicate(communicator);
}

/// Ranks that learn of an error together also let go of their communicator together, outside of any
/// unwinding.
int guarded_on(int communicator,
               const std::function<void(const std::shared_ptr<device::Communicator>&)>& work) {
  std::shared_ptr<device::Communicator> ranks;
  return guarded([&] { work(ranks = ranks_of(communicator)); });
}

/// For an enumeration of two values, which are 0 and 1 in C.
template <class Enum>
Enum either(int value, const char* name, Enum zero, Enum one) {
  if (value != 0 && value != 1) throw InputError("`{}` is {}, but must be 0 or 1", name, value);
  return value == 0 ? zero : one;
}

Precision precision_from(int value) { return either(value, "precision", Precision::f64, Precision::f32); }
Device device_from(int value) { return either(value, "device", Device::cpu, Device::cuda); }

Cell cell_from(const double* values) {
  Cell cell;
  for (int k = 0; k < 9; ++k) cell.vectors[k / 3][k % 3] = values[k];
  return cell;
}

void store(const Matrix3& matrix, double* values) {
  for (int k = 0; values != nullptr && k < 9; ++k) values[k] = matrix[k / 3][k % 3];
}

Parameters parameters_from(const ampforge_pme_parameters& given) {
  return {given.beta,
          given.cutoff,
          std::to_array(given.grid),
          given.order,
          given.optimal_window != 0 ? WindowShape::optimal : WindowShape::b_spline,
          given.prolate_split != 0 ? SplitShape::prolate : SplitShape::gaussian,
          given.window_spacing};
}

System system_from(const ampforge_pme_system& given) {
  System system{cell_from(given.cell)};
  if (given.count > max_atoms_per_rank)
    throw InputError("{} atoms are more than a rank can hold", given.count);
  if (given.count > 0) {
    system.positions.assign(&required(given.positions, "positions"), given.positions + 3 * given.count);
    system.charges.assign(&required(given.charges, "charges"), given.charges + given.count);
  }
  for (std::size_t i = 0; i < given.exclusion_count; ++i) {
    const int* pair = &required(given.exclusions, "exclusions") + 2 * i;
    system.exclusions.push_back({pair[0], pair[1]});
  }
  return system;
}

template <class Real>
MeshResult compute(Mesh<Real>& mesh, const Step& step, const ampforge_pme_atoms& atoms) {
  const auto input = [&](const void* values, int width) {
    return std::span(static_cast<const Real*>(values), values != nullptr ? width * atoms.count : 0);
  };
  const auto output = [&](void* values, int width) {
    return std::span(static_cast<Real*>(values), values != nullptr ? width * atoms.count : 0);
  };
  return mesh.compute(step, {input(atoms.positions, 3), input(atoms.charges, 1), output(atoms.forces, 3),
                             output(atoms.potentials, 1), input(atoms.charges_b, 1),
                             output(atoms.potentials_b, 1), input(atoms.dispersion, 1)});
}

bool is_forward(int direction) { return either(direction, "direction", true, false); }

}  // namespace

const char* ampforge_pme_error() { return last_error.c_str(); }

int ampforge_pme_mesh_create(int communicator, const ampforge_pme_parameters* parameters,
                             const ampforge_pme_options* options, ampforge_pme_mesh** mesh) {
  return guarded_on(communicator, [&](const auto& ranks) {
    const ampforge_pme_options given = options != nullptr ? *options : ampforge_pme_options{};
    MeshOptions converted{.two_states = given.two_states != 0,
                          .dispersion_beta = given.dispersion_beta,
                          .fft_on_host = given.fft_on_host != 0,
                          .atoms_on_device = given.atoms_on_device != 0,
                          .ranks = std::to_array(given.ranks),
                          .reproducible = given.reproducible != 0,
                          .tune_fft = given.untuned_fft == 0,
                          .timers = given.timers != 0};
    Precision precision{};
    device::fail_together(*ranks, [&] {
      required(mesh, "mesh") = nullptr;
      required(parameters, "parameters");
      precision = precision_from(given.precision);
      converted.device = device_from(given.device);
      if (given.threads < 0) throw InputError("`threads` is {}, but must not be negative", given.threads);
    });
    auto made = std::make_unique<ampforge_pme_mesh>(ampforge_pme_mesh{ranks, given.threads});
    if (precision == Precision::f32) {
      made->in_single.emplace(parameters_from(*parameters), converted, ranks);
    } else {
      made->in_double.emplace(parameters_from(*parameters), converted, ranks);
    }
    *mesh = made.release();
  });
}

int ampforge_pme_mesh_compute(ampforge_pme_mesh* mesh, const double* cell, double lambda,
                              const ampforge_pme_atoms* atoms, ampforge_pme_energies* energies,
                              double* virial) {
  return guarded([&] {
    device::fail_together(*required(mesh, "mesh").ranks, [&] {
      required(cell, "cell");
      if (required(atoms, "atoms").count > 0 && atoms->charges == nullptr)
        throw InputError("`charges` is NULL");
    });
    const Step step{cell_from(cell), lambda, virial != nullptr};
    device::with_threads(mesh->threads, [&] {
      const MeshResult result =
          mesh->in_single ? compute(*mesh->in_single, step, *atoms) : compute(*mesh->in_double, step, *atoms);
      if (energies != nullptr)
        *energies = {result.energy, result.coulomb_a, result.coulomb_b, result.dispersion};
      store(result.virial, virial);
    });
  });
}

int ampforge_pme_mesh_seconds(const ampforge_pme_mesh* mesh, const char* phase, double* seconds) {
  return guarded([&] {
    const PhaseSeconds& all =
        required(mesh, "mesh").in_single ? mesh->in_single->seconds() : mesh->in_double->seconds();
    const auto* const found = std::ranges::find(phase_names, std::string_view(&required(phase, "phase")));
    if (found == phase_names.end()) throw InputError("there is no phase '{}'", phase);
    required(seconds, "seconds") = all[found - phase_names.begin()];
  });
}

void ampforge_pme_mesh_destroy(ampforge_pme_mesh* mesh) { delete mesh; }

int ampforge_pme_real_space(int communicator, const ampforge_pme_parameters* parameters,
                            const ampforge_pme_system* system, double* energy, double* virial, double* forces,
                            double* potentials) {
  return guarded_on(communicator, [&](const auto& ranks) {
    System held;
    device::fail_together(*ranks, [&] {
      required(parameters, "parameters");
      held = system_from(required(system, "system"));
    });
    const RealSpace sum = real_space_of_held(held, parameters_from(*parameters), *ranks);
    if (energy != nullptr) *energy = sum.energy();
    store(sum.virial, virial);
    if (forces != nullptr) std::ranges::copy(sum.forces, forces);
    if (potentials != nullptr) std::ranges::copy(sum.potentials, potentials);
  });
}

int ampforge_pme_choose(int communicator, const ampforge_pme_system* system, double force_error,
                        int precision, ampforge_pme_parameters* parameters) {
  return guarded_on(communicator, [&](const auto& ranks) {
    System held;
    Request request;
    device::fail_together(*ranks, [&] {
      held = system_from(required(system, "system"));
      const Parameters fixed = parameters_from(required(parameters, "parameters"));
      request = {force_error, precision_from(precision), fixed.window, fixed.split};
      if (fixed.cutoff != 0) request.cutoff = fixed.cutoff;
      if (fixed.beta != 0) request.beta = fixed.beta;
      if (fixed.grid != Index3{}) request.grid = fixed.grid;
      if (fixed.order != 0) request.order = fixed.order;
    });
    const Parameters chosen = choose_parameters(held, request, *ranks).parameters;
    parameters->beta = chosen.beta;
    parameters->cutoff = chosen.cutoff;
    std::ranges::copy(chosen.grid, parameters->grid);
    parameters->order = chosen.order;
    parameters->window_spacing = chosen.window_spacing;
  });
}

int ampforge_pme_halo_create(int communicator, const ampforge_pme_grid* grid, ampforge_pme_halo** halo,
                             int* begin, int* size) {
  return guarded_on(communicator, [&](const auto& ranks) {
    Team team{ranks};
    Precision precision{};
    device::fail_together(*ranks, [&] {
      required(halo, "halo") = nullptr;
      required(begin, "begin");
      required(size, "size");
      precision = precision_from(required(grid, "grid").precision);
      team.queue = make_queue(device_from(grid->device));
    });
    HaloExchange exchange(team, precision, {std::to_array(grid->points), std::to_array(grid->ranks)},
                          {std::to_array(grid->low), std::to_array(grid->high)}, grid->row_length);
    std::ranges::copy(exchange.owned().begin, begin);
    std::ranges::copy(exchange.owned().size, size);
    *halo = new ampforge_pme_halo{team, std::move(exchange)};
  });
}

void* ampforge_pme_halo_stream(const ampforge_pme_halo* halo) {
  return halo != nullptr ? halo->team.queue->stream() : nullptr;
}

int ampforge_pme_halo_start(ampforge_pme_halo* halo, int direction, void* values) {
  return guarded([&] {
    HaloExchange& exchange = required(halo, "halo").exchange;
    is_forward(direction) ? exchange.start_forward(values) : exchange.start_reverse(values);
  });
}

int ampforge_pme_halo_finish(ampforge_pme_halo* halo, int direction, void* values) {
  return guarded([&] {
    HaloExchange& exchange = required(halo, "halo").exchange;
    is_forward(direction) ? exchange.finish_forward(values) : exchange.finish_reverse(values);
  });
}

void ampforge_pme_halo_destroy(ampforge_pme_halo* halo) { delete halo; }
