#include "amplitude/current_tasks.hpp"

#include <algorithm>
#include <bit>

#include "amplitude/wavefunctions.hpp"

namespace ampforge::amplitude {

/// One task: some colour components of a current, each a sum of products, and then the propagator.
class CurrentTasks::Sum {
 public:
  Sum(CurrentTasks& owner, int current, int block)
      : owner_(owner),
        index_(current),
        current_(owner.plan_.currents[current]),
        block_(block),
        helicities_(owner.helicities_.size(current_.subset)),
        width_(components(current_.spin())) {}

  /// `is_local` says whether a product is evaluated in this task.
  template <class IsLocal>
  void add_component(const std::vector<Term>& terms, const IsLocal& is_local) {
    for (const Term& term : terms) {
      if (!is_local(term.product)) {
        add_shared(owner_.shared_product(index_, term.product, block_), term.factor);
        continue;
      }
      auto local = std::ranges::find(locals_, term.product, &Local::product);
      if (local == locals_.end()) local = locals_.insert(local, prepare(term.product));
      local->uses.emplace_back(results_, term.factor);
    }
    ++results_;
  }

  std::vector<Bundle> schedule(bool with_propagator) {
    std::erase_if(locals_, [](const Local& local) { return local.arguments.empty(); });
    if (locals_.empty() && shared_.empty()) return std::vector<Bundle>(results_, zero_bundle);

    // Sorted, so that sums of the same kinds of terms have the same shape.
    for (Local& local : locals_) {
      for (const auto& [result, factor] : local.uses) {
        local.shape.insert(local.shape.end(), {result, std::bit_cast<std::int64_t>(factor.real()),
                                               std::bit_cast<std::int64_t>(factor.imag())});
      }
    }
    std::ranges::stable_sort(locals_, {}, &Local::shape);
    std::ranges::stable_sort(shared_, {},
                             [](const Shared& term) { return std::pair(term.result, term.imaginary); });

    Task task{{current_task, current_.spin(), helicities_, results_, with_propagator}};
    task.coefficient_type = owner_.kinematics_.type();
    for (const Local& local : locals_) {
      task.shape.push_back(std::ssize(local.shape));
      task.shape.insert(task.shape.end(), local.shape.begin(), local.shape.end());
      task.arguments.insert(task.arguments.end(), local.arguments.begin(), local.arguments.end());
    }
    for (const Shared& term : shared_) {
      task.shape.push_back(-1 - 2 * term.result - (term.imaginary ? 1 : 0));
      task.arguments.push_back(term.bundle);
      task.coefficients.push_back(term.factor);
    }
    if (with_propagator) {
      task.arguments.push_back(owner_.kinematics_.momentum(current_.subset));
      task.arguments.push_back(owner_.kinematics_.propagator(current_));
    }
    return owner_.schedule_.add(task, [&](TaskInputs& inputs) { return trace(inputs, with_propagator); });
  }

 private:
  using Numbers = std::vector<Complex>;

  struct Local {
    int product = 0;
    const VertexRule* rule = nullptr;
    std::vector<std::vector<int>> helicities;  ///< Of each leg's branch; empty for the open leg.
    /// Each branch, with its momentum if the rule reads those, then each term's coupling. Empty if a branch
    /// is zero.
    std::vector<Bundle> arguments;
    std::vector<std::pair<int, Number>> uses;  ///< The results that it enters, and its factors there.
    std::vector<std::int64_t> shape;
  };

  struct Shared {
    int result;
    bool imaginary;
    double factor;
    Bundle bundle;
  };

  void add_shared(Bundle bundle, Number factor) {
    if (bundle == zero_bundle) return;
    if (factor.real() != 0) shared_.push_back({results_, false, factor.real(), bundle});
    if (factor.imag() != 0) shared_.push_back({results_, true, factor.imag(), bundle});
  }

  Local prepare(int index) {
    const Product& product = current_.products[index];
    Local local{index, &owner_.plan_.vertices.rules[product.rule]};
    local.shape.push_back(local.rule->shape);
    for (const Component& branch : product.branches) {
      std::vector<int>& helicities = local.helicities.emplace_back();
      if (branch.current < 0) continue;
      local.arguments.push_back(owner_.component(branch, block_));
      if (local.arguments.back() == zero_bundle) return {index};
      const Subset subset = owner_.plan_.currents[branch.current].subset;
      if (local.rule->reads_momenta) local.arguments.push_back(owner_.kinematics_.momentum(subset));
      helicities = owner_.helicities_.restriction(current_.subset, subset);
      local.shape.insert(local.shape.end(), helicities.begin(), helicities.end());
      local.shape.push_back(std::popcount(subset) == 1 ? 0 : 1);
    }
    for (const VertexRule::Term& term : local.rule->terms) {
      if (term.coupling >= 0) local.arguments.push_back(owner_.kinematics_.coupling(term.coupling));
    }
    return local;
  }

  /// Adds `factor` times the product to `sum`, for the helicities from `first` on that `sum` has room for.
  void add_product(const Local& local, const Values* const* argument, const Complex& factor, int first,
                   Numbers& sum) const {
    const std::size_t legs = local.helicities.size();
    std::vector<Numbers> branches(legs);
    std::vector<FourVector> momenta(legs);
    std::vector<Contraction::Site> sites(sum.size() / width_);
    for (std::size_t leg = 0; leg < legs; ++leg) {
      const bool open = local.helicities[leg].empty();
      if (!open) branches[leg] = as_complex(**argument++);
      if (!open && local.rule->reads_momenta) momenta[leg] = as_momentum(*argument++);
      const std::size_t width = open ? 0 : components(local.rule->spins[leg]);
      for (std::size_t i = 0; i < sites.size(); ++i) {
        sites[i].sum = std::span(sum).subspan(i * width_, width_);
        sites[i].currents.push_back(
            std::span(branches[leg]).subspan(open ? 0 : local.helicities[leg][first + i] * width, width));
      }
    }
    for (const VertexRule::Term& term : local.rule->terms) {
      Complex coefficient = factor * term.factor;
      if (term.coupling >= 0) {
        const Values* coupling = *argument++;
        if (coupling == nullptr) continue;
        coefficient *= as_complex(*coupling)[0];
      }
      owner_.plan_.vertices.contractions[term.contraction].add_to(sites, coefficient, momenta);
    }
  }

  /// Each result's values for `count` helicities from `first`.
  std::vector<Numbers> add_terms(const TaskInputs& inputs, int first, int count) const {
    std::vector<Numbers> sums(results_, Numbers(static_cast<std::size_t>(count) * width_));
    const auto add = [](Numbers& sum, const Complex& factor, const Complex* term) {
      for (Complex& entry : sum) entry = multiply_add(factor, *term++, entry);
    };
    const Values* const* argument = inputs.arguments.data();
    for (const Local& local : locals_) {
      if (local.uses.size() == 1) {
        add_product(local, argument, local.uses[0].second, first, sums[local.uses[0].first]);
      } else {
        Numbers product(sums[0].size());
        add_product(local, argument, 1.0, first, product);
        for (const auto& [result, factor] : local.uses) add(sums[result], factor, product.data());
      }
      argument += local.arguments.size();
    }
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      const Complex factor = inputs.coefficients[i];
      add(sums[shared_[i].result], shared_[i].imaginary ? times_i(factor) : factor,
          &as_complex(*argument[i])[first * width_]);
    }
    return sums;
  }

  std::vector<Values> trace(const TaskInputs& inputs, bool with_propagator) const {
    // As many helicities at once as give eight real sums: enough to fill the pipelines, few enough for the
    // registers.
    const int together = 4 / width_;
    std::vector<Values> results(results_);
    for (int first = 0; first < helicities_; first += together) {
      std::vector<Numbers> sums = add_terms(inputs, first, std::min(together, helicities_ - first));
      for (int result = 0; result < results_; ++result) {
        if (with_propagator) {
          const Values& propagator = *inputs.arguments.back();
          apply_numerator(current_.spin(), as_momentum(inputs.arguments.end()[-2]), propagator[2],
                          sums[result]);
          for (Complex& entry : sums[result]) entry *= {propagator[0], propagator[1]};
        }
        for (const Real& value : as_values(sums[result])) results[result].push_back(with_unit_scale(value));
      }
    }
    return results;
  }

  CurrentTasks& owner_;
  int index_;
  const PlannedCurrent& current_;
  int block_;
  int helicities_;
  int width_;
  int results_ = 0;
  std::vector<Local> locals_;
  std::vector<Shared> shared_;
};

std::uint64_t CurrentTasks::key(int current, int item, int block) const {
  const PlannedCurrent& planned = plan_.currents[current];
  const Subset subset =
      helicities_.with_slower_legs(planned.subset, planned.has_propagator ? 0 : strategy_.recomputed_legs);
  return static_cast<std::uint64_t>(current) << 44U | static_cast<std::uint64_t>(item) << 20U |
         helicities_.key(subset, block);
}

Bundle CurrentTasks::component(const Component& wanted, int block) {
  const PlannedCurrent& current = plan_.currents[wanted.current];
  if (current.products.empty()) return kinematics_.external(wanted.current, block);
  const std::uint64_t name = key(wanted.current, wanted.colour, block);
  if (const auto known = components_.find(name); known != components_.end()) return known->second;

  const bool whole = std::ssize(current.components) <= strategy_.fused_colours;
  const int first = whole ? 0 : wanted.colour;
  const int end = whole ? static_cast<int>(current.components.size()) : first + 1;
  Sum sum(*this, wanted.current, block);
  for (int colour = first; colour < end; ++colour) {
    sum.add_component(current.components[colour],
                      [&](int product) { return whole || current.products[product].uses == 1; });
  }
  const std::vector<Bundle> results = sum.schedule(current.has_propagator);
  for (int colour = first; colour < end; ++colour)
    components_[key(wanted.current, colour, block)] = results[colour - first];
  return results[wanted.colour - first];
}

Bundle CurrentTasks::shared_product(int current, int product, int block) {
  const std::uint64_t name = key(current, product, block);
  if (const auto known = products_.find(name); known != products_.end()) return known->second;
  Sum sum(*this, current, block);
  sum.add_component({{product, 1}}, [](int /*product*/) { return true; });
  const Bundle result = sum.schedule(false)[0];
  return products_[name] = result;
}

}  // namespace ampforge::amplitude
