// Times the mesh and the halo exchange; docs/pme.md has the method and the figures.
#include <algorithm>
#include <chrono>
#include <numeric>
#include <sstream>

#include "core/error.hpp"
#include "device/mpi.hpp"
#include "device/threads.hpp"
#include "pme/halo.hpp"
#include "pme/mesh.hpp"
#include "pme/pqr.hpp"
#include "pme/tuning.hpp"

namespace ampforge::pme {
namespace {

constexpr const char* usage = R"(usage:
  bench_pme tune FILE.pqr FORCE_ERROR       parameters for that error at a cutoff of 1 nm, one set a line
  bench_pme error FILE.pqr SET...           the force error of each set
  bench_pme cpu|cuda FILE.pqr SET...        time for energy and forces in f32, on one thread a rank
  bench_pme halo cpu|cuda                   bandwidths of conversion, packing and unpacking
A SET is BETA,NX,NY,NZ,ORDER,WINDOW_SPACING,PROLATE_SPLIT; a spacing of 0 means B-splines.)";

using Ranks = std::shared_ptr<device::Communicator>;

Parameters parse_set(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream fields(text);
  Parameters set{.cutoff = 1};
  bool prolate_split = false;
  if (!(fields >> set.beta >> set.grid[0] >> set.grid[1] >> set.grid[2] >> set.order >> set.window_spacing >>
        prolate_split)) {
    throw InputError("{}", usage);
  }
  if (set.window_spacing > 0) set.window = WindowShape::optimal;
  if (prolate_split) set.split = SplitShape::prolate;
  return set;
}

/// The median over about half a second of calls, the same number on all ranks.
double median_seconds(device::Communicator& ranks, const std::function<void()>& work) {
  const auto timed = [&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  for (int warm_up = 0; warm_up < 3; ++warm_up) work();
  std::vector<double> seconds(
      std::clamp(static_cast<int>(0.5 / device::from_each_rank(ranks, timed())[0]), 7, 1000));
  std::ranges::generate(seconds, timed);
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

void tune(const System& system, double force_error) {
  const auto print = [&](const char* label, Request request) {
    request.force_error = force_error;
    request.precision = Precision::f32;
    request.cutoff = 1;
    const auto [set, error] = choose_parameters(system, request, *device::alone());
    fmt::print("{:.4f},{},{},{},{},{:.4f},{:d}  error {:.3f}  {}\n", set.beta, set.grid[0], set.grid[1],
               set.grid[2], set.order, set.window_spacing, set.split == SplitShape::prolate, error, label);
  };
  print("B-splines of order 4", {.order = 4});
  print("B-splines of order 5", {.order = 5});
  print("optimal window", {.window = WindowShape::optimal});
  print("optimal window, prolate split", {.window = WindowShape::optimal, .split = SplitShape::prolate});
}

void time_mesh(const System& system, Device device, const std::string& set, const Ranks& ranks) {
  const Parameters parameters = parse_set(set);
  std::string report = set;
  for (const bool timers : {false, true}) {
    Mesh<float> mesh(parameters,
                     {.device = device, .atoms_on_device = device == Device::cuda, .timers = timers}, ranks);
    // As under a domain decomposition, a rank holds the atoms of its own region.
    std::vector<float> positions;
    std::vector<float> charges;
    const Matrix3 reciprocal = system.cell.reciprocal();
    for (std::size_t atom = 0; atom < system.charges.size(); ++atom) {
      const Vector3 r{system.positions[3 * atom], system.positions[3 * atom + 1],
                      system.positions[3 * atom + 2]};
      const auto cell = [&](int axis) {
        const double fraction = dot(reciprocal[axis], r);
        return static_cast<int>((fraction - std::floor(fraction)) * parameters.grid[axis]) %
               parameters.grid[axis];
      };
      if (mesh.decomposition().owner(cell(0), cell(1)) != ranks->rank()) continue;
      positions.insert(positions.end(), r.begin(), r.end());
      charges.push_back(static_cast<float>(system.charges[atom]));
    }
    const std::array buffers{mesh.queue().upload(positions), mesh.queue().upload(charges),
                             mesh.queue().upload(positions)};
    const Atoms<float> atoms{{buffers[0].data<float>(), positions.size()},
                             {buffers[1].data<float>(), charges.size()},
                             {buffers[2].data<float>(), positions.size()}};
    const Step step{.cell = system.cell, .virial = false};
    const double energy = mesh.compute(step, atoms).energy;
    const PhaseSeconds first_step = mesh.seconds();
    int steps = 0;
    const double seconds = median_seconds(*ranks, [&] {
      mesh.compute(step, atoms);
      ++steps;
    });
    if (!timers)
      report += fmt::format("  {} rank(s)  {:.1f} us  energy {:.2f}  phases [us]:", ranks->size(),
                            1e6 * seconds, energy);
    for (std::size_t phase = 0; timers && phase < phase_names.size(); ++phase) {
      report += fmt::format(" {} {:.0f}", phase_names[phase],
                            1e6 * (mesh.seconds()[phase] - first_step[phase]) / steps);
    }
  }
  if (ranks->rank() == 0) fmt::print("{}\n", report);
}

/// Bytes read plus bytes written per second, beside a plain copy.
void time_halo(Device device) {
  const std::shared_ptr<Queue> queue = make_queue(device);
  const int points = device == Device::cuda ? 1024 : 256;
  const int width = points / 32;
  const Decomposition decomposition{{points, points, points / 2}, {2, 2}};
  const Layout pme =
      Layout::dense(decomposition.stored(0, {{width, width, 0}, {width, width, 0}}), points / 2 + 2);
  const Box block = decomposition.owned(0);
  const Buffer grid = queue->allocate(pme.values() * sizeof(float));
  const Buffer other = queue->allocate(pme.values() * sizeof(float));
  queue->clear(grid.data(), pme.values() * sizeof(float));
  queue->clear(other.data(), pme.values() * sizeof(float));

  double copy_rate = 0;
  const auto report = [&](const char* name, std::int64_t values_moved, const std::function<void()>& work) {
    constexpr int launches = 10;
    const double seconds = median_seconds(*device::alone(), [&] {
      for (int launch = 0; launch < launches; ++launch) work();
      queue->wait();
    });
    const double rate = static_cast<double>(values_moved * sizeof(float)) * launches / seconds;
    if (copy_rate == 0) copy_rate = rate;
    fmt::print("{:12} {:7.1f} GB/s  {:3.0f}% of a copy\n", name, 1e-9 * rate, 100 * rate / copy_rate);
  };
  report("copy", 2 * block.count(),
         [&] { queue->copy(other.data(), grid.data(), block.count() * sizeof(float)); });
  const GridConversion conversion(queue, Precision::f32, pme, Layout::dense(block));
  report("PME to FFT", 2 * block.count(), [&] { conversion.to_fft(grid.data(), other.data()); });
  report("FFT to PME", 2 * block.count(), [&] { conversion.to_pme(other.data(), grid.data()); });

  // The kernels of an exchange with eight neighbours, without its messages.
  std::vector<BoxSum> packing;
  std::vector<BoxSum> assigning;
  std::vector<BoxSum> adding;
  std::int64_t halo_values = 0;
  const std::array starts{-width, 0, block.size[0]};
  for (const int direction : {0, 1, 2, 3, 5, 6, 7, 8}) {
    const auto extent = [&](int side) { return side == 1 ? block.size[0] : width; };
    const Box part{{starts[direction / 3], starts[direction % 3], 0},
                   {extent(direction / 3), extent(direction % 3), block.size[2]}};
    const Rows packed{halo_values, Layout::dense(part).x_stride, part.size[2]};
    packing.push_back({part.size, packed, {rows_at(pme, part.begin)}});
    assigning.push_back({part.size, rows_at(pme, part.begin), {packed}});
    adding.push_back({part.size, rows_at(pme, part.begin), {packed}, true});
    halo_values += part.count();
  }
  const auto report_sums = [&](const char* name, int passes, const std::vector<BoxSum>& list) {
    const BoxSums sums(*queue, Precision::f32, list);
    report(name, passes * halo_values, [&] { sums.run(*queue, grid.data(), other.data()); });
  };
  report_sums("pack", 2, packing);
  report_sums("unpack", 2, assigning);
  report_sums("unpack, add", 3, adding);
}

void run(const std::vector<std::string>& words) {
  if (words.size() < 2) throw InputError("{}", usage);
  const auto device_of = [](const std::string& name) {
    if (name != "cpu" && name != "cuda") throw InputError("{}", usage);
    return name == "cpu" ? Device::cpu : Device::cuda;
  };
  if (words[0] == "halo") return time_halo(device_of(words[1]));
  const System system = read_pqr(words[1]);
  const Ranks ranks = device::mpi::world();
  for (const std::string& word : std::span(words).subspan(2)) {
    if (words[0] == "tune") {
      tune(system, std::stod(word));
    } else if (words[0] == "error") {
      fmt::print("{}  error {:.3f}\n", word, measure_force_error(system, parse_set(word), Precision::f32));
    } else {
      device::with_threads(1, [&] { time_mesh(system, device_of(words[0]), word, ranks); });
    }
  }
}

}  // namespace
}  // namespace ampforge::pme

int main(int count, char** arguments) {
  try {
    ampforge::pme::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
