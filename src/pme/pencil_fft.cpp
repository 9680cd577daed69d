#include "pme/pencil_fft.hpp"

namespace ampforge::pme {
namespace {

/// A rank's box of the spectrum while `axis` is whole.
Box pencil(const Decomposition& decomposition, int axis, int rank) {
  const auto [px, py] = decomposition.ranks;
  const auto [kx, ky, kz] = decomposition.points;
  const Box whole{{}, {kx, ky, kz / 2 + 1}};
  return slab(slab(whole, axis == 0 ? 1 : 0, rank / py, px), axis == 2 ? 1 : 2, rank % py, py);
}

/// In real values, two to a point. The y pencils have y slowest, so that they too are columns of a matrix.
Distribution pencils(const Decomposition& decomposition, int axis) {
  return [=](int rank) {
    Box box = pencil(decomposition, axis, rank);
    box.begin[2] *= 2;
    box.size[2] *= 2;
    return axis == 1 ? Layout{box, box.size[2], Int64{box.size[0]} * box.size[2]} : Layout::dense(box);
  };
}

}  // namespace

PencilFft::PencilFft(const Team& team, Precision precision, const Decomposition& decomposition, void* real,
                     bool tune) {
  const int rank = team.ranks->rank();
  const Index3& points = decomposition.points;
  const Index3 period{points[0], points[1], 2 * (points[2] / 2 + 1)};
  const int first_whole_axis = team.ranks->size() == 1 ? 0 : decomposition.ranks[1] == 1 ? 1 : 2;
  spectrum_box_ = pencil(decomposition, 0, rank);

  const auto add_stage = [&](int axis, FftTask task) {
    const Layout layout = pencils(decomposition, axis)(rank);
    check_size(layout);
    Stage& stage = stages_.emplace_back();
    stage.values = team.queue->allocate(layout.values() * bytes_of(precision));
    if (layout.values() == 0) return;
    const Box box = pencil(decomposition, axis, rank);
    task.batch = static_cast<int>(box.count());
    for (int whole = task.real != nullptr ? first_whole_axis : axis; whole <= axis; ++whole) {
      task.lengths.push_back(points[whole]);
      task.batch /= box.size[whole];
    }
    task.complex = stage.values.data();
    stage.fft =
        team.queue->device() == Device::cpu ? plan_with_fftw(task) : plan_with_cufft(task, *team.queue);
  };

  add_stage(2, {.precision = precision, .real = real, .tune = tune});
  Distribution last = pencils(decomposition, 2);
  for (int axis = first_whole_axis - 1; axis >= 0; --axis) {
    add_stage(axis, {.precision = precision, .tune = tune});
    const Distribution next = pencils(decomposition, axis);
    stages_.back().from_last = std::make_unique<Redistribution>(team, precision, period, last, next);
    stages_.back().to_last = std::make_unique<Redistribution>(team, precision, period, next, last);
    last = next;
  }
}

void PencilFft::forward(Timers& timers) {
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    if (i > 0) {
      stages_[i].from_last->run(stages_[i - 1].values.data(), stages_[i].values.data());
      timers.lap(Phase::transpose);
    }
    if (stages_[i].fft) stages_[i].fft->forward();
    timers.lap(Phase::fft);
  }
}

void PencilFft::backward(Timers& timers) {
  for (std::size_t i = stages_.size(); i-- > 0;) {
    if (stages_[i].fft) stages_[i].fft->backward();
    timers.lap(Phase::fft);
    if (i > 0) {
      stages_[i].to_last->run(stages_[i].values.data(), stages_[i - 1].values.data());
      timers.lap(Phase::transpose);
    }
  }
}

}  // namespace ampforge::pme
