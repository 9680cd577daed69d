#include "generator/benchmark.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <deque>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "device/threads.hpp"
#include "generator/cuts.hpp"
#include "generator/flat_point.hpp"
#include "process/subprocesses.hpp"
#include "sampling/random.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

/// The first two are the matrix element's.
enum BenchBatch : std::uint8_t { points_batch, results_batch, random_batch, passes_batch };

/// For the points from parameter 0 on.
graph::Kernel random_kernel(int columns, std::uint32_t seed) {
  graph::Trace trace;
  sampling::RandomStream random(seed, 0, to_integer(trace.parameter(0)) + trace.event_index());
  for (int column = 0; column < columns; ++column) trace.output(random_batch, column, random());
  return trace.kernel();
}

graph::Kernel rambo_kernel(const model::Model& model, const process::Recursion& recursion,
                           const BenchmarkRequest& request) {
  graph::Trace trace;
  std::vector<FinalParticle> finals;
  for (const process::Leg& leg : recursion.legs) {
    if (!leg.incoming) finals.push_back({model.particles[leg.particle].pdg, model.mass(leg.particle)});
  }
  std::vector<Real> uniform(4 * finals.size());
  for (int column = 0; Real & number : uniform) number = trace.input(random_batch, column++);
  const std::vector<FourVector> momenta = flat_point(model, recursion.legs, request.energy, uniform).momenta;
  for (int column = 0; const FourVector& p : momenta) {
    for (const Real& component : {p.e, p.x, p.y, p.z}) trace.output(points_batch, column++, component);
  }
  const amplitude::Columns columns{static_cast<int>(momenta.size())};
  trace.output(points_batch, columns.alpha_s(), model.alpha_s);
  trace.output(points_batch, columns.helicity_choice(),
               trace.input(random_batch, static_cast<int>(uniform.size())));
  trace.output(points_batch, columns.flow_choice(),
               trace.input(random_batch, static_cast<int>(uniform.size()) + 1));
  trace.output(
      passes_batch, 0,
      select(request.cuts ? Cuts(*request.cuts, finals).pass(std::span(momenta).last(finals.size())) : true,
             Real{1}, Real{0}));
  return trace.kernel();
}

}  // namespace

/// One thread's buffers and tallies.
class Benchmark::Worker {
 public:
  Worker(const Benchmark& owner, const Candidate& candidate, const Tuning& tuning)
      : owner_(owner), candidate_(candidate), share_((tuning.batch + tuning.streams - 1) / tuning.streams) {
    for (int stream = 0; stream < tuning.streams; ++stream) parts_.emplace_back(owner, share_);
  }

  void process(std::size_t first, std::size_t count) {
    for (Part& part : parts_) {
      part.parameters = candidate_.matrix_element.source().parameters;
      part.parameters.push_back(static_cast<double>(first));
      part.count = std::min(share_, count);
      first += part.count;
      count -= part.count;
    }
    if (candidate_.fused) {
      seconds.matrix_elements += timed([&](Part& part) { part.launch(*candidate_.fused, part.parameters); });
    } else {
      seconds.random_numbers +=
          timed([&](Part& part) { part.launch(*owner_.programs_[0], std::span(part.parameters).last(1)); });
      seconds.phase_space += timed([&](Part& part) { part.launch(*owner_.programs_[1], {}); });
      seconds.matrix_elements += timed([&](Part& part) {
        candidate_.matrix_element.launch(part.queue, part.count, part.points, part.results);
      });
    }
    for (Part& part : parts_) tally(part);
  }

  BenchmarkResult::Seconds seconds;
  double passing = 0, sum = 0, squares = 0;

 private:
  struct Part {
    Part(const Benchmark& owner, std::size_t capacity)
        : queue(owner.target_),
          points(owner.target_, owner.matrix_element_.columns().inputs(), capacity),
          results(owner.target_, amplitude::Columns::outputs, capacity),
          random(owner.target_, owner.random_columns_, capacity),
          passes(owner.target_, 1, capacity) {}

    void launch(const backend::Program& program, std::span<const double> values) {
      program.launch(queue, count, {{&points, &results, &random, &passes}, {}, values});
    }

    backend::Queue queue;
    backend::Batch points, results, random, passes;
    std::vector<double> parameters;  ///< The matrix element's, then the number of the first point.
    std::size_t count = 0;
  };

  template <class Launch>
  double timed(const Launch& launch) {
    Stopwatch watch;
    for (Part& part : parts_) launch(part);
    for (const Part& part : parts_) part.queue.wait();
    return watch.lap();
  }

  void tally(Part& part) {
    const amplitude::Columns columns = owner_.matrix_element_.columns();
    const bool selects = owner_.options_.selects;
    const std::span<const double> values = part.results.column(amplitude::Columns::value);
    const std::span<const double> passed = part.passes.column(0);
    part.points.download(part.queue, part.count);
    part.passes.download(part.queue, part.count);
    Stopwatch watch;
    part.points.upload(part.queue, part.count, 0, selects ? columns.inputs() : columns.alpha_s() + 1);
    part.results.download(part.queue, part.count, 0, selects ? amplitude::Columns::flow + 1 : 1);
    seconds.copies += watch.lap();
    for (std::size_t i = 0; i < part.count; ++i) {
      const double value = passed[i] > 0 ? values[i] : 0;
      passing += passed[i];
      sum += value;
      squares += value * value;
    }
  }

  const Benchmark& owner_;
  const Candidate& candidate_;
  std::size_t share_;
  std::deque<Part> parts_;
};

Benchmark::Benchmark(const model::Model& model, const BenchmarkRequest& request)
    : options_(request.options),
      matrix_element_(model, single_subprocess(model, process::parse_process(model, request.process))),
      target_(backend::choose_target(request.device, INFINITY)),
      kept_(model, matrix_element_, options_, target_),
      random_columns_(4 * (matrix_element_.columns().legs - matrix_element_.recursion().incoming()) + 2) {
  if (request.cuts) static_cast<void>(check_settings(*request.cuts));
  kernels_ = {random_kernel(random_columns_, request.seed),
              rambo_kernel(model, matrix_element_.recursion(), request)};
  device::parallel_for(kernels_.size(),
                       [&](std::size_t i) { programs_[i] = backend::compile(kernels_[i], target_); });
}

Benchmark::Candidate Benchmark::compile(const Tuning& tuning, bool fused) const {
  Candidate candidate{tuning, {matrix_element_, options_, target_, tuning}};
  const amplitude::MatrixElementKernel& source = candidate.matrix_element.source();
  candidate.tuning.strategy = source.strategy;
  if (fused) {
    const std::size_t parameters = source.parameters.size();
    candidate.fused =
        backend::compile(prepend(kernels_[0], prepend(kernels_[1], source.kernel, parameters), parameters),
                         target_, tuning.launch);
  }
  return candidate;
}

BenchmarkResult Benchmark::run(const Candidate& candidate, std::size_t events, double seconds) const {
  const bool gpu = target_ == backend::Target::cuda;
  BenchmarkResult result{
      .threads = gpu ? 1 : device::thread_count(),
      .tuning = candidate.tuning,
      .operations = candidate.matrix_element.source().kernel.operations(),
      .launch_shape = (candidate.fused ? *candidate.fused : candidate.matrix_element.program()).shape()};

  // Seconds a point, roughly, other phases included. A CPU's batch stays in its cache; a GPU's hides the
  // launch.
  const auto operations = static_cast<double>(result.operations);
  const double pace = gpu ? operations / 3e12 + 1e-8 : (operations + 2000) / 1.5e10;
  std::size_t batch = std::bit_ceil(static_cast<std::size_t>(gpu ? std::clamp(0.03 / pace, 8e3, 4e6)
                                                                 : std::clamp(1e-3 / pace, 16.0, 512.0)));
  if (result.tuning.batch > 0) batch = result.tuning.batch;
  const std::size_t bytes = sizeof(double) * (random_columns_ + matrix_element_.columns().inputs() +
                                              amplitude::Columns::outputs + 1);
  batch = std::min(
      {batch, backend::memory_budget(target_) / result.threads / bytes, events > 0 ? events : batch});
  result.tuning.batch = static_cast<int>(batch);
  result.events =
      events > 0 ? events : (static_cast<std::size_t>(seconds / pace) / batch + 1) * batch * result.threads;
  result.threads =
      static_cast<int>(std::min<std::size_t>(result.threads, (result.events + batch - 1) / batch));

  std::atomic<std::size_t> next = 0;
  std::vector<std::optional<Worker>> workers(result.threads);
  device::parallel_for(workers.size(), [&](std::size_t i) {
    Worker& worker = workers[i].emplace(*this, candidate, result.tuning);
    if (gpu) worker.process(0, batch);  // Loads the code and raises the clocks.
    worker.seconds = {};
    worker.passing = worker.sum = worker.squares = 0;
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < result.events;)
      worker.process(first, std::min(batch, result.events - first));
  });

  using Seconds = BenchmarkResult::Seconds;
  double squares = 0;
  for (const std::optional<Worker>& worker : workers) {
    for (const auto phase :
         {&Seconds::random_numbers, &Seconds::phase_space, &Seconds::matrix_elements, &Seconds::copies}) {
      result.seconds.*phase += worker->seconds.*phase / result.threads;
    }
    result.passing += static_cast<std::size_t>(worker->passing);
    result.mean += worker->sum;
    squares += worker->squares;
  }
  if (result.passing == 0)
    throw InputError("no point passed the cuts; loosen them, or raise --energy or --events");
  if (!std::isfinite(result.mean)) throw RunError("a matrix element is not finite; try --cuts");
  const auto passing = static_cast<double>(result.passing);
  result.mean /= passing;
  result.error = std::sqrt(std::max(squares / passing - result.mean * result.mean, 0.0) / passing);
  return result;
}

}  // namespace ampforge::generator
