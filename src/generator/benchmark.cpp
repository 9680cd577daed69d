#include "generator/benchmark.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>

#include "amplitude/matrix_element.hpp"
#include "backend/program.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "device/threads.hpp"
#include "generator/cuts.hpp"
#include "kinematics/rambo.hpp"
#include "process/subprocesses.hpp"
#include "sampling/random.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

/// Batch 0 gets the numbers of the points from parameter 0 on.
graph::Kernel random_kernel(int columns, std::uint32_t seed) {
  graph::Trace trace;
  sampling::RandomStream random(seed, 0, to_integer(trace.parameter(0)) + trace.event_index());
  for (int column = 0; column < columns; ++column) trace.output(0, column, random());
  return trace.kernel();
}

/// From batch 0 to the matrix element's inputs in batch 1, and whether the point passes the cuts in batch 2.
graph::Kernel rambo_kernel(const model::Model& model, const process::Recursion& recursion,
                           const BenchmarkRequest& request) {
  graph::Trace trace;
  std::vector<Real> masses;
  std::vector<FinalParticle> finals;
  std::array<double, 2> mass_sums{};  // Of the final and of the incoming particles.
  for (const process::Leg& leg : recursion.legs) {
    const double mass = std::abs(model.value(model.particles[leg.particle].mass));
    masses.emplace_back(mass);
    mass_sums[leg.incoming ? 1 : 0] += mass;
    if (!leg.incoming) finals.push_back({model.particles[leg.particle].pdg, mass});
  }
  const bool is_decay = recursion.incoming() == 1;
  const double energy = is_decay ? mass_sums[1] : request.energy;
  if (finals.size() < 2 || energy <= mass_sums[0] || energy < mass_sums[1]) {
    throw InputError(
        "process '{}' has no phase space at {} GeV; it needs two final particles, and an --energy above the "
        "masses",
        request.process, energy);
  }
  std::vector<Real> uniform(4 * finals.size());
  for (int column = 0; Real & number : uniform) number = trace.input(0, column++);

  std::vector<FourVector> momenta{{energy, 0, 0, 0}};
  if (!is_decay) {
    const Real p = kinematics::breakup_momentum(energy, masses[0], masses[1]);
    momenta = {{sqrt(square(p) + square(masses[0])), 0, 0, p},
               {sqrt(square(p) + square(masses[1])), 0, 0, -p}};
  }
  const kinematics::PhaseSpacePoint point =
      kinematics::rambo(energy, std::span(masses).last(finals.size()), uniform);
  momenta.insert(momenta.end(), point.momenta.begin(), point.momenta.end());
  for (int column = 0; const FourVector& p : momenta) {
    for (const Real& component : {p.e, p.x, p.y, p.z}) trace.output(1, column++, component);
  }
  const amplitude::Columns columns{static_cast<int>(momenta.size())};
  trace.output(1, columns.alpha_s(), model.alpha_s);
  trace.output(1, columns.helicity_choice(), trace.input(0, static_cast<int>(uniform.size())));
  trace.output(1, columns.flow_choice(), trace.input(0, static_cast<int>(uniform.size()) + 1));
  trace.output(
      2, 0, select(request.cuts ? Cuts(*request.cuts, finals).pass(point.momenta) : true, Real{1}, Real{0}));
  return trace.kernel();
}

struct Tally {
  BenchmarkResult::Seconds seconds;
  double passing = 0, sum = 0, squares = 0;
};

class Bench {
 public:
  Bench(const model::Model& model, const amplitude::MatrixElement& matrix_element,
        const BenchmarkRequest& request, backend::Target target)
      : target_(target),
        columns_(matrix_element.columns()),
        random_columns_(4 * (columns_.legs - matrix_element.recursion().incoming()) + 2),
        selects_(request.selects),
        source_(matrix_element.kernel({.selects = request.selects, .precision = request.precision},
                                      amplitude::DeviceTraits::of(target == backend::Target::cuda))) {
    const std::array kernels{random_kernel(random_columns_, request.seed),
                             rambo_kernel(model, matrix_element.recursion(), request), source_.kernel};
    device::parallel_for(kernels.size(),
                         [&](std::size_t i) { programs_[i] = backend::compile(kernels[i], target); });
  }

  [[nodiscard]] const amplitude::MatrixElementKernel& source() const { return source_; }
  [[nodiscard]] const backend::Program& program() const { return *programs_[2]; }
  [[nodiscard]] std::size_t bytes_per_event() const {
    return sizeof(double) * (random_columns_ + columns_.inputs() + amplitude::Columns::outputs + 1);
  }

  /// Takes batches of points from `next` until it reaches `events`.
  Tally work(std::atomic<std::size_t>& next, std::size_t events, std::size_t batch) const {
    backend::Queue queue(target_);
    backend::Batch random(target_, random_columns_, batch);
    backend::Batch points(target_, columns_.inputs(), batch);
    backend::Batch passes(target_, 1, batch);
    backend::Batch results(target_, amplitude::Columns::outputs, batch);
    const int outputs = selects_ ? amplitude::Columns::outputs : 1;
    const std::span<const double> values = results.column(amplitude::Columns::value);
    const std::span<const double> passed = passes.column(0);
    Tally tally;
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < events;) {
      const std::size_t count = std::min(batch, events - first);
      const auto timed = [&](int program, const backend::Arguments& arguments) {
        Stopwatch watch;
        programs_[program]->launch(queue, count, arguments);
        queue.wait();
        return watch.lap();
      };
      const std::array start{static_cast<double>(first)};
      tally.seconds.random_numbers += timed(0, {{&random}, {}, start});
      tally.seconds.phase_space += timed(1, {{&random, &points, &passes}});
      tally.seconds.matrix_elements += timed(2, {{&points, &results}, {}, source_.parameters});
      points.download(queue, count);
      passes.download(queue, count);
      Stopwatch watch;
      points.upload(queue, count, 0, selects_ ? columns_.inputs() : columns_.alpha_s() + 1);
      results.download(queue, count, 0, outputs);
      tally.seconds.copies += watch.lap();
      for (std::size_t i = 0; i < count; ++i) {
        const double value = passed[i] > 0 ? values[i] : 0;
        tally.passing += passed[i];
        tally.sum += value;
        tally.squares += value * value;
      }
    }
    return tally;
  }

 private:
  backend::Target target_;
  amplitude::Columns columns_;
  int random_columns_;
  bool selects_;
  amplitude::MatrixElementKernel source_;
  std::array<std::shared_ptr<const backend::Program>, 3> programs_;
};

}  // namespace

BenchmarkResult benchmark(const model::Model& model, const BenchmarkRequest& request) {
  Stopwatch watch;
  if (request.cuts) static_cast<void>(check_settings(*request.cuts));
  const amplitude::MatrixElement matrix_element(
      model, single_subprocess(model, process::parse_process(model, request.process)));
  BenchmarkResult result{.target = backend::choose_target(request.device, INFINITY)};
  const Bench bench(model, matrix_element, request, result.target);
  result.setup_seconds = watch.lap();
  result.tabled = bench.source().strategy.tabled;
  result.operations = bench.source().kernel.operations();
  result.launch_shape = bench.program().shape();

  const bool gpu = result.target == backend::Target::cuda;
  result.threads = gpu ? 1 : device::thread_count();
  // A CPU's batch stays in its cache; a GPU's is long enough to hide the launch. Both are multiples of any
  // vector.
  const auto points_for = [&](double operations) {
    return static_cast<std::size_t>(operations /
                                    static_cast<double>(result.operations + (gpu ? 20'000 : 2'000)));
  };
  result.batch = gpu ? std::bit_ceil(points_for(1e11) + 4096)
                     : std::min<std::size_t>(std::bit_ceil(points_for(2e7) + 16), 512);
  if (request.batch > 0) result.batch = request.batch;
  result.batch = std::min(result.batch,
                          backend::memory_budget(result.target) / result.threads / bench.bytes_per_event());
  result.events = request.events > 0
                      ? request.events
                      : (points_for(gpu ? 1e12 : 1.5e10) / result.batch + 1) * result.batch * result.threads;
  result.batch = std::min(result.batch, result.events);
  result.threads = static_cast<int>(
      std::min<std::size_t>(result.threads, (result.events + result.batch - 1) / result.batch));

  std::atomic<std::size_t> next = 0;
  if (gpu)
    static_cast<void>(bench.work(next, result.batch, result.batch));  // Loads the code and raises the clocks.
  next = 0;
  std::vector<Tally> tallies(result.threads);
  device::parallel_for(tallies.size(),
                       [&](std::size_t i) { tallies[i] = bench.work(next, result.events, result.batch); });

  Tally total;
  using Seconds = BenchmarkResult::Seconds;
  for (const Tally& tally : tallies) {
    for (const auto phase :
         {&Seconds::random_numbers, &Seconds::phase_space, &Seconds::matrix_elements, &Seconds::copies}) {
      result.seconds.*phase += tally.seconds.*phase / result.threads;
    }
    for (const auto sum : {&Tally::passing, &Tally::sum, &Tally::squares}) total.*sum += tally.*sum;
  }
  if (total.passing == 0)
    throw InputError("no point passed the cuts; loosen them, or raise --energy or --events");
  if (!std::isfinite(total.sum))
    throw RunError("a matrix element of '{}' is not finite; try --cuts", request.process);
  result.passing = static_cast<std::size_t>(total.passing);
  result.mean = total.sum / total.passing;
  result.error =
      std::sqrt(std::max(total.squares / total.passing - result.mean * result.mean, 0.0) / total.passing);
  return result;
}

}  // namespace ampforge::generator
