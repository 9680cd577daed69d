#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "core/error.hpp"
#include "device/mpi.hpp"
#include "device/threads.hpp"
#include "pme/ewald.hpp"
#include "pme/pqr.hpp"
#include "pme/tuning.hpp"

namespace ampforge::cli {
namespace {

struct PmeOptions {
  CommonOptions common;
  std::string file;
  pme::Request request;
  std::optional<double> force_error;
  std::vector<int> grid;
  std::vector<int> ranks;
  std::string window = "b-spline";
  std::string split = "gaussian";
  bool exclude_residues = false;
  pme::MeshOptions mesh{.tune_fft = false, .timers = true};
};

/// A run of the atoms for each rank, and the exclusions for the first.
pme::System share_of(const pme::System& whole, const device::Communicator& ranks) {
  const auto part = [&](const std::vector<double>& values, int width) {
    const auto start = [&](int rank) {
      return values.begin() + std::ssize(whole.charges) * rank / ranks.size() * width;
    };
    return std::vector(start(ranks.rank()), start(ranks.rank() + 1));
  };
  return {whole.cell, part(whole.positions, 3), part(whole.charges, 1),
          ranks.rank() == 0 ? whole.exclusions : std::vector<pme::Exclusion>{}};
}

/// Fills `request` and `mesh` from the other options.
void complete(PmeOptions& options, int rank_count) {
  const std::string& device = options.common.device;
  if (device != "auto" && device != "cpu" && device != "cuda") {
    throw InputError("pme has no device '{}'; use auto, cpu or cuda", device);
  }
  // One evaluation is over on the CPU before a GPU has started.
  options.mesh.device = device == "cuda" ? pme::Device::cuda : pme::Device::cpu;
  pme::Request& request = options.request;
  request.precision = options.common.precision == "f64" ? pme::Precision::f64 : pme::Precision::f32;
  request.window = options.window == "optimal" ? pme::WindowShape::optimal : pme::WindowShape::b_spline;
  request.split = options.split == "prolate" ? pme::SplitShape::prolate : pme::SplitShape::gaussian;
  request.force_error = options.force_error.value_or(request.force_error);
  request.may_miss = !options.force_error;
  if (!options.grid.empty()) request.grid = {options.grid[0], options.grid[1], options.grid[2]};
  if (!options.ranks.empty()) {
    options.mesh.ranks = {options.ranks[0], options.ranks[1]};
    pme::Decomposition{{1, 1, 1}, options.mesh.ranks}.check(rank_count);
  }
}

/// With beta and grid given and no accuracy asked for, nothing is tuned or measured.
std::optional<pme::Parameters> given_parameters(const PmeOptions& options, const pme::System& whole) {
  const pme::Request& request = options.request;
  if (!request.beta || !request.grid || options.force_error) return std::nullopt;
  return pme::Parameters{*request.beta,
                         cutoff_for(request, whole.cell, whole.charges.size()),
                         *request.grid,
                         request.order.value_or(4),
                         request.window,
                         request.split,
                         std::ranges::max(spacings_of(whole.cell, *request.grid))};
}

std::vector<pme::Vector3> as_triples(const std::vector<double>& values) {
  std::vector<pme::Vector3> triples;
  for (std::size_t i = 0; i < values.size(); i += 3)
    triples.push_back({values[i], values[i + 1], values[i + 2]});
  return triples;
}

nlohmann::ordered_json pme_summary(const PmeOptions& options, const pme::Parameters& parameters,
                                   const pme::Ewald& ewald, const pme::Coulomb& sum) {
  return {{"total_energy_kj_mol", sum.total.energy},
          {"reciprocal_energy_kj_mol", sum.reciprocal.energy},
          {"real_space_energy_kj_mol", sum.pairs},
          {"exclusion_energy_kj_mol", sum.excluded},
          {"self_energy_kj_mol", sum.self},
          {"background_energy_kj_mol", sum.background},
          {"atoms", sum.total.potentials.size()},
          {"beta_per_nm", parameters.beta},
          {"cutoff_nm", parameters.cutoff},
          {"grid", parameters.grid},
          {"order", parameters.order},
          {"window", options.window},
          {"split", options.split},
          {"ranks", ewald.decomposition().ranks},
          {"device", options.mesh.device == pme::Device::cuda ? "cuda" : "cpu"},
          {"precision", options.common.precision}};
}

void add_details(nlohmann::ordered_json& fields, const pme::Ewald& ewald, const pme::Coulomb& sum) {
  for (const auto& [name, terms] : {std::pair{"total", &sum.total}, {"reciprocal", &sum.reciprocal}}) {
    fields[fmt::format("{}_virial_kj_mol", name)] = terms->virial;
    fields[fmt::format("{}_forces_kj_mol_nm", name)] = as_triples(terms->forces);
    fields[fmt::format("{}_potentials_kj_mol_e", name)] = terms->potentials;
  }
  for (std::size_t phase = 0; phase < pme::phase_names.size(); ++phase) {
    fields["mesh_seconds"][std::string(pme::phase_names[phase])] = ewald.seconds()[phase];
  }
}

void sum_on_ranks(PmeOptions& options, const std::shared_ptr<device::Communicator>& ranks) {
  const bool reports = ranks->rank() == 0;
  std::optional<JsonReport> report;
  std::optional<pme::Parameters> parameters;
  pme::System held;
  device::fail_together(*ranks, [&] {
    complete(options, ranks->size());
    const pme::System whole = pme::read_pqr(options.file, options.exclude_residues);
    parameters = given_parameters(options, whole);
    held = share_of(whole, *ranks);
    report.emplace(reports ? options.common.json : "");
  });
  std::optional<pme::Choice> choice;
  if (!parameters) {
    choice = choose_parameters(held, options.request, *ranks);
    parameters = choice->parameters;
  }
  pme::Ewald ewald(*parameters, options.request.precision, options.mesh, ranks);
  pme::Coulomb sum = ewald.compute(held);
  for (std::vector<double>* values :
       {&sum.total.forces, &sum.total.potentials, &sum.reciprocal.forces, &sum.reciprocal.potentials}) {
    *values = device::joined<double>(*ranks, *values);
  }
  if (!reports) return;

  nlohmann::ordered_json fields = pme_summary(options, *parameters, ewald, sum);
  if (choice) fields["force_error_kj_mol_nm"] = choice->force_error;
  for (const auto& field : fields.items()) {
    const nlohmann::ordered_json& value = field.value();
    fmt::print("{:<28}{}\n", field.key(),
               value.is_number_float() ? fmt::format("{:.12g}", value.get<double>())
               : value.is_string()     ? value.get<std::string>()
                                       : value.dump());
  }
  if (options.common.json.empty()) return;
  add_details(fields, ewald, sum);
  report->write(std::move(fields));
}

void run_pme(PmeOptions& options) {
  std::shared_ptr<device::Communicator> ranks = device::mpi::world();
  try {
    device::with_threads(options.common.threads, [&] { sum_on_ranks(options, ranks); });
    return;
  } catch (const InputError& error) {
    if (ranks->size() == 1) throw;
    if (ranks->rank() == 0) fmt::print(stderr, "ampforge: {}\n", error.what());
  }
  // All ranks have this error. Ending MPI makes them wait until the first has reported it.
  ranks.reset();
  std::exit(2);
}

}  // namespace

void add_pme_command(CLI::App& app) {
  const auto options = std::make_shared<PmeOptions>();
  pme::Request& request = options->request;
  CLI::App& command =
      *app.add_subcommand("pme", "Coulomb energy and forces of a periodic system, by particle-mesh Ewald");
  command.add_option("system", options->file, "A PQR file with a CRYST1 line")->required();
  command.add_option(
      "--force-error", options->force_error,
      "RMS error of the total force [kJ/mol/nm] that the free parameters must meet (default: aim at 0.01)");
  command.add_option("--beta", request.beta, "Ewald splitting parameter [1/nm]");
  command.add_option("--grid", options->grid, "NX NY NZ: mesh points along the cell vectors")
      ->expected(3)
      ->allow_extra_args(false);
  command.add_option("--order", request.order, "Mesh points per axis that an atom touches, 3 to 8");
  command.add_option("--cutoff", request.cutoff,
                     "Of the real-space sum [nm] (default: 1, or converged if --beta is given)");
  command.add_option("--window", options->window, "The optimal window needs a coarser mesh than B-splines")
      ->transform(CLI::IsMember({"b-spline", "optimal"}, CLI::ignore_case))
      ->capture_default_str();
  command
      .add_option("--split", options->split, "The prolate split needs a coarser mesh than Ewald's Gaussian")
      ->transform(CLI::IsMember({"gaussian", "prolate"}, CLI::ignore_case))
      ->capture_default_str();
  command.add_flag("--exclude-residues", options->exclude_residues, "Atoms of one residue do not interact");
  command.add_option("--ranks", options->ranks, "PX PY: the grid of the ranks that mpirun started")
      ->expected(2)
      ->allow_extra_args(false);
  command.add_flag("--fft-on-host", options->mesh.fft_on_host,
                   "With --device cuda, transform and solve on the CPU");
  command.add_flag("--reproducible", options->mesh.reproducible, "The same bits in every run, on a GPU too");
  options->common.add_to(command);
  command.get_option("--device")->description("auto, cpu or cuda; auto takes the CPU");
  command.footer("Example: mpirun -n 4 ampforge pme water.pqr --beta 3.47 --grid 18 18 18 --ranks 2 2");
  command.callback([options] { run_pme(*options); });
}

}  // namespace ampforge::cli
