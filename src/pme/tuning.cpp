#include "pme/tuning.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <random>

#include "core/error.hpp"
#include "pme/error_model.hpp"
#include "pme/ewald.hpp"
#include "pme/kernels/atoms.hpp"
#include "pme/split.hpp"
#include "pme/window_designer.hpp"

namespace ampforge::pme {
namespace {

/// Roughly [ns] on one core. On a GPU the proportions are similar.
double cost(const Parameters& parameters, std::size_t atoms) {
  constexpr std::array<double, max_order - min_order + 1> per_atom{24, 30, 51, 68, 88, 112};
  double per_point = 3;
  for (const int points : parameters.grid)
    per_point += std::has_single_bit(static_cast<unsigned>(points)) ? 1.3 : 2.3;
  return per_atom[parameters.order - min_order] * static_cast<double>(atoms) +
         per_point * static_cast<double>(Box{{}, parameters.grid}.count());
}

/// The next even length whose prime factors FFT libraries have fast code for.
int fast_length_from(int length) {
  for (length += length % 2;; length += 2) {
    int rest = length % 7 == 0 ? length / 7 : length;
    for (const int factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return length;
  }
}

/// From coarse to fine: each refines the axes that had the widest spacing.
std::vector<Index3> grids_to_try(const Request& request, const Cell& cell) {
  if (request.grid) return {*request.grid};
  std::vector<Index3> grids;
  Index3 grid{max_order, max_order, max_order};
  while (std::ranges::max(grid) <= max_axis_points && Box{{}, grid}.count() <= max_local_values / 2) {
    grids.push_back(grid);
    const Vector3 spacings = spacings_of(cell, grid);
    for (int axis = 0; axis < 3; ++axis) {
      if (spacings[axis] > 0.99 * std::ranges::max(spacings)) grid[axis] = fast_length_from(grid[axis] + 1);
    }
  }
  return grids;
}

/// Parameters, and their RMS force error [kJ/mol/nm] according to the model.
struct Proposal {
  Parameters parameters;
  double estimate = 0;
};

/// Searches the parameters that a request leaves open.
class Search {
 public:
  Search(const System& whole, const Request& request)
      : whole_(whole),
        request_(request),
        base_{.cutoff = cutoff_for(request, whole.cell, whole.charges.size()),
              .window = request.window,
              .split = request.split},
        scale_(error_scale(whole)),
        grids_(grids_to_try(request, whole.cell)) {}

  /// The cheapest within `force_error`, and of those the most accurate. Failing that, the most accurate.
  [[nodiscard]] Proposal best(double force_error) {
    const auto price = [&](const Parameters& parameters) { return cost(parameters, whole_.charges.size()); };
    const auto rank = [&](const Proposal& proposal) {
      return std::tuple(std::max(proposal.estimate, force_error), price(proposal.parameters),
                        proposal.estimate);
    };
    Proposal best{base_, HUGE_VAL};
    const int highest =
        request_.grid ? std::clamp(std::ranges::min(*request_.grid), min_order, max_order) : max_order;
    for (const double beta : betas_to_try(force_error)) {
      Parameters parameters = base_;
      parameters.beta = beta;
      const ErrorModel model(parameters);
      for (int order = request_.order.value_or(min_order); order <= request_.order.value_or(highest);
           ++order) {
        parameters.order = checked_order(order);
        // The grids that could beat the best so far. Most orders fail on the finest of them already.
        std::vector<Parameters> rivals;
        for (const Index3& grid : grids_) {
          parameters.grid = grid;
          if (best.estimate > force_error || price(parameters) <= price(best.parameters))
            rivals.push_back(parameters);
        }
        if (rivals.empty()) continue;
        const auto fails = [&](const Parameters& rival) {
          return propose(model, rival).estimate > force_error;
        };
        Proposal rival = propose(model, rivals.back());
        if (rival.estimate <= force_error) {
          const auto coarsest = std::partition_point(rivals.begin(), rivals.end() - 1, fails);
          rival = propose(model, *std::ranges::min_element(coarsest, rivals.end(), {}, price));
        }
        if (rank(rival) < rank(best)) best = rival;
      }
    }
    return best;
  }

  [[nodiscard]] Proposal propose(const ErrorModel& model, Parameters parameters) {
    const Vector3 spacings = spacings_of(whole_.cell, parameters.grid);
    const int order = parameters.order;
    const bool optimal = parameters.window == WindowShape::optimal;
    if (optimal) parameters.window_spacing = std::ranges::max(spacings);
    const Window window =
        optimal ? designers_.try_emplace(order, order).first->second.design(model, parameters.window_spacing)
                : b_spline_window(order);
    return {parameters, scale_ * std::sqrt(model.total(window, spacings))};
  }

 private:
  /// Those that leave different shares of the squared error to the cutoff.
  [[nodiscard]] std::vector<double> betas_to_try(double force_error) const {
    if (request_.beta) return {*request_.beta};
    Parameters parameters = base_;
    const double largest = (request_.split == SplitShape::gaussian ? 6 : 4.4) / parameters.cutoff;
    parameters.beta = 1.5 / parameters.cutoff;
    std::vector<double> betas;
    for (const double share : {0.7, 0.4, 0.2, 0.05}) {
      while (parameters.beta < largest &&
             scale_ * std::sqrt(ErrorModel::truncation(parameters) / share) > force_error) {
        parameters.beta *= 1.002;
      }
      betas.push_back(parameters.beta);
    }
    return betas;
  }

  const System& whole_;
  Request request_;
  Parameters base_;
  double scale_;
  std::vector<Index3> grids_;
  std::map<int, WindowDesigner> designers_;  ///< By order.
};

/// Measures force errors on a sample of the atoms.
class Meter {
 public:
  /// For errors from about `smallest` on.
  Meter(const System& whole, double smallest) : whole_(whole), sample_(whole.charges.size()) {
    std::iota(sample_.begin(), sample_.end(), 0);
    if (sample_.size() > max_sample) {
      std::ranges::shuffle(sample_, std::mt19937(1));
      sample_.resize(max_sample);
    }
    Request accurate{.split = SplitShape::prolate, .order = max_order};
    // Order 8 cannot reach every accuracy on a grid that suits the usual cutoff.
    const double relative = smallest / error_scale(whole);
    accurate.cutoff = cutoff_for({}, whole.cell, whole.charges.size()) * (relative < 1e-5 ? 2.5 : 1.3);

    exact_ = forces(Search(whole, accurate).best(smallest / 30).parameters, Precision::f64);
  }

  struct Reading {
    double error = 0;
    double bound = 0;  ///< With three standard errors of the sampling on top.
  };

  [[nodiscard]] Reading read(const Parameters& parameters, Precision precision) const {
    if (sample_.empty()) return {};
    const std::vector<double> found = forces(parameters, precision);
    const auto count = static_cast<double>(sample_.size());
    double mean = 0;
    double mean_square = 0;
    for (std::size_t i = 0; i < found.size(); i += 3) {
      const Vector3 error{found[i] - exact_[i], found[i + 1] - exact_[i + 1], found[i + 2] - exact_[i + 2]};
      mean += dot(error, error) / count;
      mean_square += dot(error, error) * dot(error, error) / count;
    }
    const double unseen = 1 - count / static_cast<double>(whole_.charges.size());
    const double standard_error = std::sqrt(std::max(0.0, mean_square - mean * mean) * unseen / count);
    return {std::sqrt(mean), std::sqrt(mean + 3 * standard_error)};
  }

 private:
  [[nodiscard]] std::vector<double> forces(const Parameters& parameters, Precision precision) const {
    const std::vector<double> mesh =
        Ewald(parameters, precision, {.tune_fft = false}).reciprocal(whole_).forces;
    std::vector<double> total = real_space(whole_, parameters, sample_).forces;
    for (std::size_t i = 0; i < total.size(); ++i)
      total[i] += mesh[3 * static_cast<std::size_t>(sample_[i / 3]) + i % 3];
    return total;
  }

  static constexpr std::size_t max_sample = 8192;
  const System& whole_;
  std::vector<int> sample_;
  std::vector<double> exact_;
};

/// [kJ/mol/nm] No request below this is tried.
double rounding_error(Precision precision, double scale) {
  return scale * (precision == Precision::f32 ? 1e-7 : 1e-10);
}

void check_request(const Request& request, double scale) {
  const double smallest = rounding_error(request.precision, scale);
  if (!(request.force_error > 0 && std::isfinite(request.force_error))) {
    throw InputError("the force error is {} kJ/mol/nm, but must be positive", request.force_error);
  }
  if (request.force_error < smallest && !request.may_miss) {
    throw InputError(
        "a force error of {:g} kJ/mol/nm is below the {:.1g} that this precision allows for these charges",
        request.force_error, smallest);
  }
  if (request.cutoff && !(*request.cutoff > 0 && std::isfinite(*request.cutoff))) {
    throw InputError("the cutoff is {} nm, but must be positive", *request.cutoff);
  }
  if (request.grid) Decomposition{*request.grid}.check(1);
}

Choice choose_alone(const System& whole, const Request& request) {
  check_request(request, error_scale(whole));
  Search search(whole, request);
  double wanted = request.force_error;
  if (request.may_miss) {
    wanted = std::max(wanted, 10 * rounding_error(request.precision, error_scale(whole)));
    while (search.best(wanted).estimate > wanted) wanted *= 2;
  }
  const Meter meter(whole, wanted);
  const std::size_t atoms = whole.charges.size();
  // Forces that cancel by symmetry, as in a perfect crystal, must not lead to a mesh that suits nothing else.
  const double loosest = 3 * wanted;
  constexpr int rounds_to_improve = 4;
  constexpr int max_rounds = 10;
  Choice best{.force_error = HUGE_VAL};
  bool met = false;
  double target = wanted;
  for (int round = 0; round < (met ? rounds_to_improve : max_rounds); ++round) {
    const Proposal proposal = search.best(target);
    const bool at_limit = proposal.estimate > target;
    if (at_limit && !request.grid) break;  // Its grid is the largest there is.
    if (met && cost(proposal.parameters, atoms) >= cost(best.parameters, atoms)) break;
    const Meter::Reading reading = meter.read(proposal.parameters, request.precision);
    const bool meets = reading.bound <= wanted;
    const bool stuck = !met && reading.error > std::max(0.98 * best.force_error, 1.5 * wanted);
    if (meets || (!met && reading.error < best.force_error)) best = {proposal.parameters, reading.error};
    met |= meets;
    if (at_limit || stuck || reading.bound == 0) break;
    target = std::clamp(proposal.estimate * wanted / reading.bound * (meets ? 1 : 0.95), target / 4, loosest);
  }
  if (!met && !request.may_miss) {
    throw InputError(
        "a force error of {:g} kJ/mol/nm cannot be met (the nearest is {:.2g}); allow more, or leave more "
        "parameters free{}",
        wanted, std::isfinite(best.force_error) ? best.force_error : search.best(wanted).estimate,
        request.precision == Precision::f32 ? ", or use f64" : "");
  }
  return best;
}

}  // namespace

Vector3 spacings_of(const Cell& cell, const Index3& grid) {
  return {cell.length(0) / grid[0], cell.length(1) / grid[1], cell.length(2) / grid[2]};
}

double cutoff_for(const Request& request, const Cell& cell, std::size_t atoms) {
  if (request.cutoff) return *request.cutoff;
  if (request.beta && request.split == SplitShape::gaussian) return Split({.beta = *request.beta}).range();
  const double volume_per_atom = cell.volume() / static_cast<double>(std::max<std::size_t>(atoms, 1));
  return std::max(1.0, std::cbrt(100 * volume_per_atom / (4 * pi / 3)));
}

Choice choose_parameters(const System& held, const Request& request, device::Communicator& ranks) {
  const System whole = whole_system(held, ranks);
  Choice choice;
  device::fail_together(ranks, [&] {
    if (ranks.rank() == 0) choice = choose_alone(whole, request);
  });
  return device::from_each_rank(ranks, choice)[0];
}

double measure_force_error(const System& whole, const Parameters& parameters, Precision precision) {
  const double estimate =
      error_scale(whole) *
      std::sqrt(
          ErrorModel(parameters).total(make_window(parameters), spacings_of(whole.cell, parameters.grid)));
  return Meter(whole, std::max(estimate / 3, rounding_error(Precision::f64, error_scale(whole))))
      .read(parameters, precision)
      .error;
}

}  // namespace ampforge::pme
