#include "amplitude/matrix_element.hpp"

#include <algorithm>

#include "amplitude/colour_tasks.hpp"
#include "amplitude/current_tasks.hpp"
#include "amplitude/diagram_plan.hpp"
#include "amplitude/regular_plan.hpp"
#include "amplitude/wavefunctions.hpp"
#include "core/error.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::amplitude {
namespace {

using Shares = std::vector<std::pair<int, double>>;

/// Of KinematicTasks::condition: with it, f32 currents keep the matrix element within 1e-4.
constexpr double largest_stable_condition = 150;

ColourTags tags_of(const Flow& flow, const std::vector<process::Leg>& legs) {
  ColourTags tags(legs.size());
  int count = 0;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const int next = flow.next[leg];
    if (next < 0) continue;
    // The colour of an outgoing particle is the anticolour of the incoming one that it is crossed to.
    tags[leg][legs[leg].incoming ? 1 : 0] = tags[next][legs[next].incoming ? 0 : 1] = ++count;
  }
  return tags;
}

/// The index at which the running sum of the weights passes `uniform` times their total, and that total.
std::pair<Real, Real> draw(const Values& weights, const Real& uniform) {
  Values running{0};
  for (const Real& weight : weights) running.push_back(running.back() + weight);
  const Real threshold = uniform * running.back();
  Real index;
  for (std::size_t i = 1; i < weights.size(); ++i) index += select(running[i] < threshold, Real{1}, Real{0});
  return {index, running.back()};
}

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
        schedule_(strategy.tabled ? graph::tabled_schedule(strategy.regular) : graph::unrolled_schedule()),
        helicities_(model, recursion.legs, strategy.block_helicities),
        kinematics_(model, recursion, plan, options, helicities_, *schedule_),
        currents_(plan, strategy, helicities_, kinematics_, *schedule_) {
    if (options.selects) find_flows();
  }

  MatrixElementKernel run() {
    const Bundle weight = kinematics_.weight();
    const Bundle condition = options_.precision == Precision::mixed ? kinematics_.condition() : zero_bundle;
    for (int block = 0; block < helicities_.blocks(); ++block) {
      if (block > 0 && block % result_.strategy.wave_blocks == 0) {
        schedule_->start_wave();
        add_up_squares();  // In the next wave, where it runs beside other work.
      }
      add_block(block);
    }
    add_up_squares();

    Task task{{result_task}, {weight, condition}};
    task.arguments.insert(task.arguments.end(), totals_.begin(), totals_.end());
    task.arguments.insert(task.arguments.end(), flow_weights_.begin(), flow_weights_.end());
    task.arguments.insert(task.arguments.end(), diagram_weights_.begin(), diagram_weights_.end());
    schedule_->add(task, [this](TaskInputs& inputs) {
      write_results(inputs);
      return std::vector<Values>{};
    });
    result_.kernel = schedule_->finish();
    result_.parameters = kinematics_.parameters();
    return std::move(result_);
  }

 private:
  /// As in MadGraph, a flow that 1/N suppresses in every diagram is never drawn.
  void find_flows() {
    const PlannedCurrent& amplitude = plan_.amplitude();
    std::map<Flow, Shares> flows;
    for (int i = 0; i < std::ssize(amplitude.basis.vectors()); ++i) {
      for (const auto& [flow, share] : amplitude.basis.vectors()[i]) {
        if (amplitude.leading_flows.contains(flow)) flows[flow].emplace_back(i, share.real());
      }
    }
    for (auto& [flow, shares] : flows) {
      result_.flows.push_back(tags_of(flow, recursion_.legs));
      flow_shares_.push_back(std::move(shares));
    }
    flow_weights_.assign(flow_shares_.size(), zero_bundle);
    for (const int diagram : plan_.diagrams) {
      std::vector<std::size_t>& own = diagram_flows_.emplace_back();
      for (const auto& entry : plan_.currents[diagram].leading_flows) {
        if (const auto found = flows.find(entry.first); found != flows.end())
          own.push_back(std::distance(flows.begin(), found));
      }
    }
    diagram_weights_.assign(plan_.diagrams.size(), zero_bundle);
  }

  void add_block(int block) {
    std::vector<Bundle> amplitudes;
    for (int colour = 0; colour < std::ssize(plan_.amplitude().components); ++colour) {
      amplitudes.push_back(currents_.component({plan_.amplitude_index, colour}, block));
    }
    squares_.push_back(add_colour_sum(*schedule_, colours_, amplitudes, result_.strategy.squares_per_task,
                                      options_.selects, options_.current_type()));
    for (std::size_t i = 0; i < flow_shares_.size(); ++i) {
      flow_weights_[i] = add_flow_weight(*schedule_, flow_shares_[i], amplitudes, flow_weights_[i]);
    }
    for (std::size_t i = 0; i < plan_.diagrams.size(); ++i) {
      const std::array alone{currents_.component({plan_.diagrams[i]}, block)};
      diagram_weights_[i] = add_flow_weight(*schedule_, {{0, 1}}, alone, diagram_weights_[i]);
    }
  }

  void add_up_squares() {
    for (const std::vector<Bundle>& block : squares_) {
      if (options_.selects) {
        totals_.push_back(add_sum(*schedule_, block));
      } else {
        totals_.insert(totals_.end(), block.begin(), block.end());
      }
    }
    if (!options_.selects) totals_ = {add_sum(*schedule_, totals_)};
    squares_.clear();
  }

  void write_results(TaskInputs& inputs) {
    const auto first_of = [](const Values* values) { return values == nullptr ? 0 : values->front(); };
    const Real weight = first_of(inputs.arguments[0]);
    const auto write_value = [&](const Real& total) {
      inputs.trace.output(1, Columns::value, weight * total);
      if (inputs.arguments[1] == nullptr) return;
      const graph::Mask stable =
          (first_of(inputs.arguments[1]) < largest_stable_condition) & (total > 1e-30) & (total < 1e30);
      inputs.trace.output(1, Columns::unstable, select(stable, Real{0}, Real{1}));
    };
    if (!options_.selects) return write_value(first_of(inputs.arguments[2]));

    Values by_helicity;
    for (int block = 0; block < helicities_.blocks(); ++block) {
      const Values* values = inputs.arguments[2 + block];
      for (int within = 0; values != nullptr && within < std::ssize(*values); ++within) {
        if ((*values)[within].is_zero()) continue;
        by_helicity.push_back((*values)[within]);
        result_.helicities.push_back(helicities_of(block, within));
      }
    }
    Values by_flow;
    std::transform(inputs.arguments.begin() + 2 + helicities_.blocks(), inputs.arguments.end(),
                   std::back_inserter(by_flow), first_of);

    const Columns columns{static_cast<int>(recursion_.legs.size())};
    const auto [helicity, total] = draw(by_helicity, inputs.trace.input(0, columns.helicity_choice()));
    write_value(total);
    inputs.trace.output(1, Columns::helicity, helicity);
    inputs.trace.output(
        1, Columns::flow,
        draw(flow_probabilities(by_flow), inputs.trace.input(0, columns.flow_choice())).first);
  }

  /// From the squares of the flows and then of the diagrams. Each diagram shares its own out among its flows.
  [[nodiscard]] Values flow_probabilities(std::span<const Real> squares) const {
    const std::span flows = squares.first(flow_shares_.size());
    // Not quite zero, so that the flows' own squares decide where no diagram does.
    Values result;
    for (const Real& flow : flows) result.push_back(1e-100 * flow);
    for (std::size_t diagram = 0; diagram < diagram_flows_.size(); ++diagram) {
      Real sum = 1e-200;
      for (const std::size_t flow : diagram_flows_[diagram]) sum += flows[flow];
      const Real share = squares[flows.size() + diagram] / sum;
      for (const std::size_t flow : diagram_flows_[diagram]) result[flow] += share * flows[flow];
    }
    return diagram_flows_.empty() ? Values(flows.begin(), flows.end()) : result;
  }

  [[nodiscard]] std::vector<int> helicities_of(int block, int within) const {
    std::vector<int> values;
    for (int leg = 0; leg < std::ssize(recursion_.legs); ++leg) {
      const model::Particle& particle = model_.particles[recursion_.legs[leg].particle];
      values.push_back(helicities(
          particle.spin, particle.mass != model::no_parameter)[helicities_.state(leg, block, within)]);
    }
    return values;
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
  std::vector<std::vector<Bundle>> squares_;  ///< Of the blocks that are not yet in `totals_`.
  std::vector<Bundle> totals_;                ///< One, or one for each block if helicities are drawn.
  std::vector<Shares> flow_shares_;
  std::vector<Bundle> flow_weights_;
  std::vector<std::vector<std::size_t>> diagram_flows_;
  std::vector<Bundle> diagram_weights_;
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
  // Exact zeros in the beams would give each table a second set of routines.
  Options used = options;
  used.beams_along_z = options.beams_along_z && !strategy.tabled;
  std::optional<Plan> own;
  if (strategy.fermion_weight != 1 || strategy.regular || options.flows_by_diagram) {
    const process::Recursion cut =
        process::build_recursion(*model_, recursion_.recipe, strategy.fermion_weight);
    own.emplace(*model_, cut);
    if (strategy.regular) make_regular(*own);
    if (options.flows_by_diagram) add_single_diagrams(*own, cut);
  }
  return Lowering(*model_, recursion_, own ? *own : *plan_, *colours_, used, strategy).run();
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
