#include "interop/batch_runner.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <thread>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/given_points.hpp"

namespace ampforge::interop {

static_assert(Legs::most >= process::max_legs);

struct BatchRunner::Workspace {
  backend::Queue queue;
  std::unique_ptr<Transfer> transfer;
  std::optional<backend::Batch> points, results;

  const backend::Batch& sized(std::optional<backend::Batch>& batch, int columns, std::size_t events) const {
    if (!batch || batch->columns() < columns || batch->capacity() < events)
      batch.emplace(queue.target(), columns, std::bit_ceil(events));
    return *batch;
  }
};

BatchRunner::BatchRunner(const model::Model& model, const amplitude::MatrixElement& matrix_element,
                         const Setup& setup)
    : model_(model), setup_(setup), written_legs_(matrix_element.recursion().legs) {
  const process::Recursion& recursion = matrix_element.recursion();
  legs_ = {.count = matrix_element.columns().legs,
           .incoming = recursion.incoming(),
           .tolerance = generator::momentum_tolerance};
  for (int leg = 0; leg < legs_.count; ++leg) {
    legs_.places[leg] = setup.places.empty() ? leg : setup.places[leg];
    legs_.masses_squared[leg] = std::pow(model.mass(recursion.legs[leg].particle), 2);
    written_legs_[legs_.places[leg]] = recursion.legs[leg];
  }
  const double operations = matrix_element.estimated_operations() + 100;
  const auto events_for = [&](double work, double fewest, double most) {
    return std::bit_floor(static_cast<std::size_t>(std::clamp(work / operations, fewest, most)));
  };
  // A GPU's launch takes under a second. A CPU's batch stays in its first cache, and a stretch takes about
  // 100 microseconds.
  const bool gpu = setup.target == backend::Target::cuda;
  chunk_ = gpu ? events_for(1e12, 8192, 1 << 21) : events_for(4e6, backend::Batch::padding, 64);
  stretch_ = gpu ? chunk_ : events_for(4e6, backend::Batch::padding, 4096);
}

BatchRunner::~BatchRunner() = default;

template <class Work>
void BatchRunner::with_workspace(const Work& work) const {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Workspace> workspace;
  if (!idle_.empty()) {
    workspace = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  if (!workspace) {
    workspace = std::make_unique<Workspace>(
        Workspace{backend::Queue(setup_.target),
                  setup_.target == backend::Target::cuda ? gpu_transfer(legs_) : host_transfer(legs_)});
  }
  work(*workspace);
  lock.lock();
  idle_.push_back(std::move(workspace));
}

void BatchRunner::run(Job job) const {
  AMPFORGE_EXPECT(job.inputs.size() <= 4);
  ampforge_layout& layout = job.layout;
  if (layout.event == 0 && layout.particle == 0 && layout.component == 0 && layout.page_events == 0)
    layout = {std::ptrdiff_t{4} * legs_.count, 4, 1};
  const std::size_t stretches = (job.events + stretch_ - 1) / stretch_;
  if (stretches > 1 && setup_.threads != 1 && setup_.target != backend::Target::cuda) {
    return run_on_threads(
        job, std::min<std::size_t>(stretches, setup_.threads > 0 ? setup_.threads : device::thread_count()));
  }
  with_workspace([&](Workspace& workspace) {
    for (std::size_t first = 0; first < job.events; first += stretch_) {
      if (first > 0 && job.poll) job.poll();
      run_chunks(job, workspace, first, std::min(job.events, first + stretch_));
    }
  });
}

void BatchRunner::run_on_threads(const Job& job, std::size_t threads) const {
  std::atomic<std::size_t> next = 0;
  const std::thread::id caller = std::this_thread::get_id();
  device::parallel_for(threads, [&](std::size_t /*index*/) {
    try {
      with_workspace([&](Workspace& workspace) {
        for (std::size_t first = 0; (first = next.fetch_add(stretch_)) < job.events;) {
          run_chunks(job, workspace, first, std::min(job.events, first + stretch_));
          if (job.poll && std::this_thread::get_id() == caller) job.poll();
        }
      });
    } catch (...) {
      next = job.events;
      throw;
    }
  });
}

void BatchRunner::run_chunks(const Job& job, Workspace& workspace, std::size_t first, std::size_t end) const {
  for (; first < end; first += chunk_) {
    const Chunk chunk{job, first, std::min(chunk_, end - first)};
    const backend::Batch& points =
        workspace.sized(workspace.points, amplitude::Columns{legs_.count}.inputs(), chunk.count);
    const Transfer::Findings findings = workspace.transfer->load(chunk, workspace.queue, points);
    if (setup_.checks && (findings.faulty || findings.out_of_range)) refuse(chunk, findings, workspace);
    const Pass& pass = job.pass_for(findings.along_z);
    const backend::Batch& results = workspace.sized(workspace.results, pass.results, chunk.count);
    pass.launch(workspace.queue, chunk.count, points, results);
    const std::optional<std::size_t> bad = workspace.transfer->store(chunk, workspace.queue, pass, results);
    if (setup_.checks && bad) {
      throw InputError("event {} (from 0): the matrix element is not finite, as a propagator is on its pole",
                       first + *bad);
    }
  }
}

void BatchRunner::refuse(const Chunk& chunk, const Transfer::Findings& findings, Workspace& workspace) const {
  backend::Batch& points = *workspace.points;
  points.download(workspace.queue, chunk.count);
  if (!findings.faulty) {
    const Input& input = *findings.input;
    throw InputError("event {} (from 0): {} is {}, and must be {}", chunk.first + *findings.out_of_range,
                     input.name, points.column(input.column)[*findings.out_of_range],
                     input.high > 1e300 ? fmt::format("finite and at least {}", input.low)
                                        : fmt::format("from {} to {}", input.low, input.high));
  }
  std::vector<double> point(std::size_t{4} * legs_.count);
  for (int column = 0; column < std::ssize(point); ++column)
    point[4 * legs_.places[column / 4] + column % 4] = points.column(column)[*findings.faulty];
  const std::string fault = generator::fault_of(point, model_, written_legs_);
  throw InputError("event {} (from 0): {}", chunk.first + *findings.faulty,
                   fault.empty() ? "the momenta are not on shell and conserved to six digits" : fault);
}

}  // namespace ampforge::interop
