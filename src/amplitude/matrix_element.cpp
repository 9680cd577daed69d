#include "amplitude/matrix_element.hpp"

#include <algorithm>

#include "amplitude/diagram_plan.hpp"
#include "amplitude/mirrored_pairs.hpp"
#include "amplitude/regular_plan.hpp"
#include "amplitude/selection.hpp"
#include "amplitude/stability.hpp"
#include "core/error.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::amplitude {
namespace {

using graph::Real;

constexpr double most_vetoed_diagrams = 20'000;

/// Adds all of a matrix element's tasks to a schedule, block of helicities by block.
class Lowering {
 public:
  Lowering(const model::Model& model, const process::Recursion& recursion, const Plan& plan,
           const ColourMatrix& colours, const Options& options, const Strategy& strategy)
      : model_(model),
        recursion_(recursion),
        plan_(plan),
        colours_(colours),
        options_(options),
        result_{.strategy = strategy},
        schedule_(strategy.tabled ? graph::tabled_schedule({strategy.wave_blocks, strategy.fused_nodes})
                                  : graph::unrolled_schedule()),
        helicities_(model, recursion.legs, strategy.block_helicities,
                    options.selects ? std::vector<Subset>{} : mirrored_pairs(recursion, plan)),
        kinematics_(model, recursion, plan, options, helicities_, *schedule_),
        currents_(plan, strategy, helicities_, kinematics_, *schedule_),
        selection_(model, recursion, plan, options, strategy.wave_blocks, *schedule_) {}

  /// If `flags`, it writes Columns::unstable.
  MatrixElementKernel run(bool flags) {
    const Bundle weight = kinematics_.weight();
    const Bundle condition = options_.precision == Precision::mixed
                                 ? add_condition(*schedule_, kinematics_, model_, recursion_, plan_)
                                 : zero_bundle;
    for (int block = 0; block < helicities_.blocks(); ++block) {
      if (block > 0) schedule_->start_block();
      add_block(block);
    }
    if (!options_.selects) totals_ = {add_sum(*schedule_, totals_)};

    Task task{{result_task}, {weight, condition}};
    task.arguments.insert(task.arguments.end(), totals_.begin(), totals_.end());
    std::ranges::copy(selection_.arguments(kinematics_), std::back_inserter(task.arguments));
    schedule_->add(task, [&](TaskInputs& inputs) {
      write_results(inputs, flags);
      return std::vector<Values>{};
    });
    result_.kernel = schedule_->finish();
    result_.parameters = kinematics_.parameters();
    result_.flows = selection_.flows();
    result_.diagram_flows = selection_.diagram_flows();
    return std::move(result_);
  }

 private:
  void add_block(int block) {
    std::vector<Bundle> amplitudes;
    for (int colour = 0; colour < std::ssize(plan_.amplitude().components); ++colour) {
      amplitudes.push_back(currents_.component({plan_.amplitude_index, colour}, block));
    }
    const std::size_t size = plan_.amplitude().basis.vectors().size();
    std::vector<Factors> products;
    std::vector<Bundle> squares;
    for (const auto& [first, second] : recursion_.interferences) {
      Factors& factors = products.emplace_back(1, std::span(amplitudes).subspan(first * size, size));
      if (second != first) factors.push_back(std::span(amplitudes).subspan(second * size, size));
      std::ranges::copy(add_colour_sum(*schedule_, colours_, factors, result_.strategy.squares_per_task,
                                       options_.selects, options_.current_type()),
                        std::back_inserter(squares));
    }
    totals_.push_back(add_sum(*schedule_, squares));
    selection_.add_block(products, currents_, block);
  }

  void write_results(TaskInputs& inputs, bool flags) {
    const std::span arguments(inputs.arguments);
    const Real total = options_.selects ? draw_helicities(inputs.trace, arguments.subspan(2, totals_.size()))
                                        : element(arguments[2], 0);
    const Real share = selection_.trace(inputs.trace, arguments.subspan(2 + totals_.size()));
    inputs.trace.output(1, Columns::value, element(arguments[0], 0) * total * share);
    if (!flags) return;
    const graph::Mask stable =
        arguments[1] == nullptr
            ? true
            : (element(arguments[1], 0) < largest_stable_condition) & (total > 1e-30) & (total < 1e30);
    inputs.trace.output(1, Columns::unstable, select(stable, Real{0}, Real{1}));
  }

  /// As in MadGraph, an interference is drawn by its size. Returns the sum.
  Real draw_helicities(graph::Trace& trace, std::span<const Values* const> blocks) {
    const Real choice = trace.input(0, Columns{static_cast<int>(recursion_.legs.size())}.helicity_choice());
    Values sizes;
    Real sum;
    for (int block = 0; block < helicities_.blocks(); ++block) {
      for (int within = 0; blocks[block] != nullptr && within < std::ssize(*blocks[block]); ++within) {
        const Real& value = (*blocks[block])[within];
        if (value.is_zero()) continue;
        const auto index = static_cast<double>(sizes.size());
        sum += options_.given_helicity ? select(equal(choice, index), value, 0) : value;
        sizes.push_back(recursion_.parts > 1 ? abs(value) : value);
        std::vector<int>& drawn = result_.helicities.emplace_back();
        for (int leg = 0; leg < std::ssize(recursion_.legs); ++leg)
          drawn.push_back(helicities_.helicities(leg)[helicities_.state(leg, block, within)]);
      }
    }
    if (options_.lists_weights) {
      list_weights(trace, Columns::helicity_weights_batch, sizes);
    } else {
      trace.output(1, Columns::helicity, Draw(sizes, choice).index);
    }
    return sum;
  }

  const model::Model& model_;
  const process::Recursion& recursion_;
  const Plan& plan_;
  const ColourMatrix& colours_;
  const Options& options_;
  MatrixElementKernel result_;
  std::unique_ptr<graph::Schedule> schedule_;
  HelicityBlocks helicities_;
  KinematicTasks kinematics_;
  CurrentTasks currents_;
  Selection selection_;
  std::vector<Bundle> totals_;  ///< One, or one for each block if helicities are drawn.
};

}  // namespace

MatrixElement::MatrixElement(const model::Model& model, process::Recursion recursion)
    : model_(&model), recursion_(std::move(recursion)), plan_(std::make_shared<Plan>(model, recursion_)) {
  const ColourBasis& basis = plan_->amplitude().basis;
  if (basis.vectors().empty()) {
    throw InputError("the diagrams of '{}' all vanish by colour", process::describe(model, recursion_.legs));
  }
  colours_ = std::make_shared<ColourMatrix>(basis);
}

MatrixElementKernel MatrixElement::kernel(const Options& options, const Strategy& strategy) const {
  Options used = options;
  // Exact zeros in the beams would give each table a second set of routines.
  used.beams_along_z = options.beams_along_z && !strategy.tabled;
  const bool mixed = options.precision == Precision::mixed;
  if (mixed && !has_known_condition(recursion_, *plan_)) used.precision = Precision::f64;

  const double diagrams = count_diagrams(recursion_);
  const bool vetoes = options.bw_cutoff > 0 && !recursion_.vetoed.empty();
  if (vetoes && diagrams > most_vetoed_diagrams) {
    throw InputError("'{}' has {} diagrams, and '$' allows {}; use '$$' or '/'",
                     process::describe(*model_, recursion_.legs), diagrams, most_vetoed_diagrams);
  }
  const bool singles =
      vetoes || (options.flows_by_diagram &&
                 diagrams <= (options.lists_weights ? most_vetoed_diagrams : most_drawn_diagrams));
  std::optional<Plan> own;
  if (strategy.fermion_weight != 1 || strategy.regular || singles) {
    const process::Recursion cut = build_recursion(*model_, recursion_.recipe, strategy.fermion_weight);
    own.emplace(*model_, cut);
    if (strategy.regular) make_regular(*own);
    if (singles) add_single_diagrams(*own, cut);
  }
  const Plan& plan = own ? *own : *plan_;
  MatrixElementKernel result = Lowering(*model_, recursion_, plan, *colours_, used, strategy).run(mixed);
  if (singles && options.flows_by_diagram) result.diagrams = listed_diagrams(*model_, plan, recursion_);
  return result;
}

double MatrixElement::estimated_operations() const {
  const HelicityBlocks all(*model_, recursion_.legs, INT32_MAX);
  double operations = 0;
  for (const PlannedCurrent& current : plan_->currents) {
    constexpr double per_product = 16;
    operations += per_product * static_cast<double>(current.products.size()) * all.size(current.subset);
  }
  return operations;
}

}  // namespace ampforge::amplitude
