#include "pme/mesh_grids.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pme/mesh_view.hpp"
#include "pme/window_designer.hpp"

namespace ampforge::pme {
namespace {

double sum_every(const double* values, int count, int stride) {
  double sum = 0;
  for (int i = 0; i < count; ++i, values += stride) sum += *values;
  return sum;
}

}  // namespace

double MeshTerm::energy() const { return sum_every(energies.data<double>(), partial_sums, 1); }

double MeshTerm::virial(int component) const {
  return sum_every(virials.data<double>() + component, partial_sums, virial_components);
}

template <class Real>
MeshGrids<Real>::MeshGrids(const Team& team, const Decomposition& decomposition, const Parameters& parameters,
                           const MeshOptions& options)
    : queue_(team.queue), fft_queue_(team.queue), points_(decomposition.points) {
  constexpr Precision precision = precision_of<Real>;
  const Window window = make_window(parameters);
  const int order = parameters.order;
  decomposition.check(team.ranks->size());
  if (std::ranges::min(points_) < order) {
    throw InputError("the grid is {} x {} x {}, but order {} needs as many points on each axis", points_[0],
                     points_[1], points_[2], order);
  }

  const Distribution owned = [&](int rank) { return Layout::dense(decomposition.owned(rank)); };
  const Distribution stored = [&](int rank) {
    if (decomposition.owned(rank).count() == 0) return Layout{};
    return Layout::dense(decomposition.stored(rank, {{}, {order - 1, order - 1, order - 1}}),
                         points_[2] + lane_count(order));
  };
  owned_ = decomposition.owned(team.ranks->rank());
  stored_ = stored(team.ranks->rank());
  check_size(stored_);

  const bool on_gpu = queue_->device() != Device::cpu;
  const bool mixed = on_gpu && options.fft_on_host;
  kernels_ = fft_kernels_ = on_gpu ? make_cuda_kernels<Real>(order, *queue_) : make_host_kernels<Real>(order);
  if (mixed) {
    fft_queue_ = make_queue(Device::cpu);
    fft_kernels_ = make_host_kernels<Real>(order);
  }

  const std::vector<double> coefficients = window.coefficients();
  window_ = queue_->upload(std::vector<Real>(coefficients.begin(), coefficients.end()));
  for (int axis = 0; axis < 3; ++axis)
    inverse_moduli_[axis] = fft_queue_->upload(window.inverse_moduli(points_[axis]));
  grid_ = queue_->allocate(stored_.values() * sizeof(Real));
  if (options.reproducible) fixed_grid_ = queue_->allocate(stored_.values() * sizeof(Int64));
  const std::size_t fft_bytes = owned_.count() * sizeof(Real);
  fft_grid_ = mixed ? queue_->allocate_on_host(fft_bytes) : queue_->allocate(fft_bytes);
  invalid_ = queue_->allocate_on_host(sizeof(int));

  to_fft_ = std::make_unique<Redistribution>(team, precision, points_, stored, owned);
  from_fft_ = std::make_unique<Redistribution>(team, precision, points_, owned, stored);
  fft_ = std::make_unique<PencilFft>(Team{team.ranks, fft_queue_}, precision, decomposition, fft_grid_.data(),
                                     options.tune_fft && !options.reproducible);
}

template <class Real>
MeshTerm MeshGrids<Real>::make_term(const Interaction& interaction) const {
  const Box& box = fft_->spectrum_box();
  const int sums = fft_kernels_->partial_sums(box.size);
  return {interaction, fft_queue_->allocate(box.count() * sizeof(Real)),
          fft_queue_->allocate_on_host(sums * sizeof(double)),
          fft_queue_->allocate_on_host(sums * sizeof(double) * virial_components), sums};
}

template <class Real>
AtomTask<Real> MeshGrids<Real>::sort(const Cell& cell, std::span<const Real> positions, Timers& timers) {
  AtomTask<Real> task{.mesh = view_of<Real>(cell, points_, owned_),
                      .positions = positions.data(),
                      .grid = grid_.data<Real>(),
                      .fixed_grid = fixed_grid_.data<Int64>(),
                      .invalid = invalid_.data<int>(),
                      .count = static_cast<int>(positions.size() / 3)};
  task.mesh.x_stride = static_cast<int>(stored_.x_stride);
  task.mesh.y_stride = static_cast<int>(stored_.y_stride);
  task.mesh.window = window_.data<Real>();
  kernels_->sort(task);
  timers.lap(Phase::sort);
  return task;
}

template <class Real>
void MeshGrids<Real>::spread(const AtomTask<Real>& task, Timers& timers) {
  if (task.fixed_grid != nullptr) {
    queue_->clear(task.fixed_grid, stored_.values() * sizeof(Int64));
    kernels_->spread(task);
    kernels_->leave_fixed_point(task, stored_.values());
  } else {
    queue_->clear(task.grid, stored_.values() * sizeof(Real));
    kernels_->spread(task);
  }
  timers.lap(Phase::spread);
  to_fft_->run(task.grid, fft_grid_.data());
  timers.lap(Phase::halo);
}

template <class Real>
void MeshGrids<Real>::solve(const MeshTerm& term, const Cell& cell, bool weighs, Timers& timers) {
  if (fft_queue_ != queue_) queue_->wait();
  fft_->forward(timers);
  SpectrumTask<Real> task{.reciprocal = cell.reciprocal(),
                          .inverse_volume = 1 / cell.volume(),
                          .spectrum = static_cast<Real*>(fft_->spectrum()),
                          .influence = term.influence.data<Real>(),
                          .sums = term.virials.data<double>(),
                          .points = points_,
                          .begin = fft_->spectrum_box().begin,
                          .size = fft_->spectrum_box().size};
  for (int axis = 0; axis < 3; ++axis)
    task.inverse_moduli[axis] = inverse_moduli_[axis].template data<double>();
  if (weighs) fft_kernels_->weigh(task, term.interaction);
  task.sums = term.energies.data<double>();
  fft_kernels_->convolve(task);
  timers.lap(Phase::solve);
  fft_->backward(timers);
}

template <class Real>
void MeshGrids<Real>::gather(const AtomTask<Real>& task, Timers& timers) {
  from_fft_->run(fft_grid_.data(), task.grid);
  timers.lap(Phase::halo);
  kernels_->gather(task);
  timers.lap(Phase::gather);
}

template class MeshGrids<float>;
template class MeshGrids<double>;

}  // namespace ampforge::pme
