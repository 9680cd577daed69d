#include "pme/mesh.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "pme/checks.hpp"
#include "pme/mesh_grids.hpp"
#include "pme/owned_atoms.hpp"
#include "pme/split.hpp"

namespace ampforge::pme {
namespace {

/// Slabs need one transposition and pencils two, but thin slabs are mostly halo.
std::array<int, 2> choose_ranks(int count, const Parameters& parameters) {
  if (parameters.grid[0] / count >= parameters.order - 1) return {count, 1};
  int along_y = 1;
  for (int divisor = 2; divisor * divisor <= count; ++divisor) {
    if (count % divisor == 0) along_y = divisor;
  }
  return {count / along_y, along_y};
}

void check_step(const Step& step, const MeshOptions& options) {
  step.cell.check();
  if (!(step.lambda >= 0 && step.lambda <= 1))
    throw InputError("lambda is {}, but must be 0 to 1", step.lambda);
  if (step.lambda != 0 && !options.two_states) {
    throw InputError("lambda is {}, but the mesh was set up for one charge state", step.lambda);
  }
}

template <class Real>
Real* data_or_null(std::span<Real> values) {
  return values.empty() ? nullptr : values.data();
}

template <class Real>
bool same_arrays(const Atoms<Real>& a, const Atoms<Real>& b) {
  const auto identity = [](const Atoms<Real>& atoms) {
    return std::tuple(atoms.charges.size(), atoms.positions.data(), atoms.charges.data(),
                      atoms.charges_b.data(), atoms.dispersion.data(), atoms.forces.data(),
                      data_or_null(atoms.potentials), data_or_null(atoms.potentials_b));
  };
  return identity(a) == identity(b);
}

}  // namespace

template <class Real>
class Mesh<Real>::Implementation {
 public:
  Implementation(const Parameters& parameters, const MeshOptions& options,
                 std::shared_ptr<device::Communicator> ranks)
      : options_(options),
        decomposition_{parameters.grid, options.ranks == std::array{0, 0}
                                            ? choose_ranks(ranks->size(), parameters)
                                            : options.ranks},
        team_{std::move(ranks), make_queue(options.device)},
        timers_(options.timers ? team_.queue.get() : nullptr),
        grids_(team_, decomposition_, parameters, options),
        atoms_(team_, decomposition_, options) {
    if (options.atoms_on_device && options.device == Device::cpu) {
      throw InputError("the atoms are said to lie in GPU memory, but the device is the CPU");
    }
    const Interaction coulomb = Split(parameters).interaction();
    state_a_ = grids_.make_term(coulomb);
    if (options.two_states) state_b_ = grids_.make_term(coulomb);
    if (options.dispersion_beta != 0)
      dispersion_ = grids_.make_term(dispersion_interaction(options.dispersion_beta));
  }

  void start(const Step& step, const Atoms<Real>& held) {
    device::fail_together(*team_.ranks, [&] {
      if (started_) throw InputError("a step was started before the last one was finished");
      check_step(step, options_);
      check_lengths(held, options_);
    });
    require_agreement(*team_.ranks, "the cell, lambda or the wish for a virial", numbers_of(step));
    timers_.start();
    const Atoms<Real> owned = atoms_.fetch(step.cell, held);
    timers_.lap(Phase::move_atoms);

    // A new cell needs new influence functions, so the step after it differs from it too.
    const bool new_cell = step.cell != step_.cell;
    const bool repeats =
        !new_cell && !had_new_cell_ && numbers_of(step) == numbers_of(step_) && same_arrays(owned, owned_);
    const bool only_queues = team_.ranks->size() == 1 && !options_.fft_on_host && !options_.timers;
    step_ = step;
    had_new_cell_ = new_cell;
    held_ = held;
    owned_ = owned;
    grids_.reset_invalid();
    team_.queue->submit(repeats && only_queues, [&] { queue_terms(new_cell || step.virial); });
    started_ = true;
  }

  MeshResult finish() {
    if (!std::exchange(started_, false)) throw InputError("there is no step to finish");
    atoms_.deliver(held_);
    timers_.lap(Phase::move_atoms);
    team_.queue->wait();
    timers_.collect();

    enum { invalid, coulomb_a, coulomb_b, dispersion, virial };
    std::array<double, virial + virial_components> sums{static_cast<double>(grids_.met_invalid())};
    const auto add = [&](const std::optional<MeshTerm>& term, int slot, double weight) {
      if (!term) return;
      sums[slot] = term->energy();
      for (int k = 0; step_.virial && k < virial_components; ++k)
        sums[virial + k] += weight * term->virial(k);
    };
    add(state_a_, coulomb_a, 1 - step_.lambda);
    add(state_b_, coulomb_b, step_.lambda);
    add(dispersion_, dispersion, 1);
    device::sum_over_ranks(*team_.ranks, sums);

    const double energy =
        (1 - step_.lambda) * sums[coulomb_a] + step_.lambda * sums[coulomb_b] + sums[dispersion];
    if (sums[invalid] != 0 || !std::isfinite(energy)) {
      device::fail_together(*team_.ranks, [&] { atoms_.check_values(step_.cell, held_); });
      throw InputError("an atom's position or charge is too large for the mesh");
    }
    const double* v = &sums[virial];
    return {energy,
            sums[coulomb_a],
            sums[coulomb_b],
            sums[dispersion],
            {{{v[0], v[3], v[4]}, {v[3], v[1], v[5]}, {v[4], v[5], v[2]}}}};
  }

  [[nodiscard]] Queue& queue() const { return *team_.queue; }
  [[nodiscard]] const Decomposition& decomposition() const { return decomposition_; }
  [[nodiscard]] const PhaseSeconds& seconds() const { return timers_.seconds(); }

 private:
  void queue_terms(bool weighs) {
    AtomTask<Real> task = grids_.sort(step_.cell, owned_.positions, timers_);
    task.forces = owned_.forces.data();
    const auto run = [&](const std::optional<MeshTerm>& term, std::span<const Real> coefficients,
                         std::span<Real> potentials, double weight) {
      if (!term) return;
      task.coefficients = coefficients.data();
      task.potentials = data_or_null(potentials);
      task.force_weight = static_cast<Real>(weight);
      grids_.spread(task, timers_);
      grids_.solve(*term, step_.cell, weighs, timers_);
      grids_.gather(task, timers_);
      task.adds_forces = true;
    };
    run(state_a_, owned_.charges, owned_.potentials, 1 - step_.lambda);
    run(state_b_, owned_.charges_b, owned_.potentials_b, step_.lambda);
    run(dispersion_, owned_.dispersion, {}, 1);
  }

  MeshOptions options_;
  Decomposition decomposition_;
  Team team_;
  Timers timers_;
  MeshGrids<Real> grids_;
  OwnedAtoms<Real> atoms_;
  std::optional<MeshTerm> state_a_, state_b_, dispersion_;

  // Of the latest step.
  Step step_;
  Atoms<Real> held_;
  Atoms<Real> owned_;
  bool had_new_cell_ = false;
  bool started_ = false;
};

template <class Real>
Mesh<Real>::Mesh(const Parameters& parameters, const MeshOptions& options,
                 std::shared_ptr<device::Communicator> ranks) {
  require_agreement(
      *ranks, "the precision, parameters or options",
      as_numbers(sizeof(Real), parameters.beta, parameters.cutoff, parameters.grid[0], parameters.grid[1],
                 parameters.grid[2], parameters.order, parameters.window, parameters.split,
                 parameters.window_spacing, options.two_states, options.dispersion_beta, options.ranks[0],
                 options.ranks[1], options.reproducible));
  device::fail_together(
      *ranks, [&] { implementation_ = std::make_unique<Implementation>(parameters, options, ranks); });
}

template <class Real>
Mesh<Real>::Mesh(Mesh&&) noexcept = default;
template <class Real>
Mesh<Real>& Mesh<Real>::operator=(Mesh&&) noexcept = default;
template <class Real>
Mesh<Real>::~Mesh() = default;

template <class Real>
void Mesh<Real>::start(const Step& step, const Atoms<Real>& atoms) {
  implementation_->start(step, atoms);
}

template <class Real>
MeshResult Mesh<Real>::finish() {
  return implementation_->finish();
}

template <class Real>
Queue& Mesh<Real>::queue() const {
  return implementation_->queue();
}

template <class Real>
const Decomposition& Mesh<Real>::decomposition() const {
  return implementation_->decomposition();
}

template <class Real>
const PhaseSeconds& Mesh<Real>::seconds() const {
  return implementation_->seconds();
}

template class Mesh<float>;
template class Mesh<double>;

}  // namespace ampforge::pme
