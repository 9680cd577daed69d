#include "amplitude/current_sum.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "amplitude/mirrored_pairs.hpp"
#include "amplitude/propagators.hpp"

namespace ampforge::amplitude {
namespace {

void append(Task& task, const Task& part) {
  task.shape.push_back(std::ssize(part.shape));
  std::ranges::copy(part.shape, std::back_inserter(task.shape));
  std::ranges::copy(part.arguments, std::back_inserter(task.arguments));
  std::ranges::copy(part.coefficients, std::back_inserter(task.coefficients));
  task.separate_arguments = task.separate_arguments || part.separate_arguments;
}

/// The next of 1, 2, 3, 4, 6, 8, 12, 16 and so on.
std::size_t rounded_up(std::size_t count) {
  return count <= std::bit_ceil(count) / 4 * 3 ? std::bit_ceil(count) / 4 * 3 : std::bit_ceil(count);
}

}  // namespace

CurrentTasks::Sum::Sum(CurrentTasks& owner, int current, int block)
    : owner_(owner),
      index_(current),
      current_(owner.plan_.currents[current]),
      block_(block),
      helicities_(owner.helicities_.size(current_.subset)),
      width_(components(current_.spin())) {}

void CurrentTasks::Sum::add_component(const std::vector<Term>& terms, bool all_local) {
  for (const Term& term : terms) {
    if (!all_local && current_.products[term.product].is_shared) {
      add_shared(owner_.shared_product(index_, term.product, block_), term.factor);
      continue;
    }
    auto local = std::ranges::find(locals_, term.product, &Local::product);
    if (local == locals_.end()) local = locals_.insert(local, prepare(term.product));
    const double size = term.factor.real() != 0 ? term.factor.real() : term.factor.imag();
    if (term.varies) local->inputs.coefficients.push_back(size);
    local->has_coefficient = term.varies;
    local->uses.emplace_back(results_, term.varies ? snapped(term.factor / size) : term.factor);
  }
  ++results_;
}

void CurrentTasks::Sum::add_combination(const Combination& combination) {
  for (const auto& [colour, factor] : combination)
    add_shared(owner_.component({index_, colour}, block_), factor);
  ++results_;
}

void CurrentTasks::Sum::add_shared(Bundle bundle, Number factor) {
  if (bundle == zero_bundle) return;
  if (factor.real() != 0) shared_.push_back({results_, false, factor.real(), bundle});
  if (factor.imag() != 0) shared_.push_back({results_, true, factor.imag(), bundle});
}

CurrentTasks::Sum::Local CurrentTasks::Sum::prepare(int index) {
  const Product& product = current_.products[index];
  Local local{index, &owner_.plan_.vertices.rules[product.rule]};
  Task& inputs = local.inputs;
  inputs.shape.push_back(local.rule->shape);
  std::vector<Subset> subsets;
  for (const Component& branch : product.branches) {
    std::vector<int>& helicities = local.helicities.emplace_back();
    subsets.push_back(branch.current < 0 ? 0 : owner_.plan_.currents[branch.current].subset);
    if (branch.current < 0) continue;
    const PlannedCurrent& source = owner_.plan_.currents[branch.current];
    const bool is_amputated = !source.has_propagator && !source.products.empty();
    if (is_amputated && std::popcount(current_.subset ^ source.subset) <= owner_.strategy_.inlined_legs &&
        branch.colour < std::ssize(source.components)) {
      local.last_branch = std::make_unique<Sum>(owner_, branch.current, block_);
      local.last_branch->add_component(source.components[branch.colour], false);
      const Task nested = local.last_branch->describe();
      if (nested.arguments.empty()) return {index};
      append(inputs, nested);
    } else {
      inputs.arguments.push_back(owner_.component(branch, block_));
      if (inputs.arguments.back() == zero_bundle) return {index};
    }
    if (local.rule->reads_momenta) inputs.arguments.push_back(owner_.kinematics_.momentum(source.subset));
    helicities = owner_.helicities_.restriction(current_.subset, source.subset);
    inputs.shape.insert(inputs.shape.end(), helicities.begin(), helicities.end());
    inputs.shape.push_back(std::popcount(source.subset));
  }
  for (const Subset pair : owner_.helicities_.mirrored()) {
    if (!meets(pair, current_.subset, subsets)) continue;
    for (const int other : local.mirrors.emplace_back(owner_.helicities_.mirror(current_.subset, pair)))
      inputs.shape.push_back(other);
  }
  for (const VertexRule::Term& term : local.rule->terms) {
    if (term.coupling >= 0) inputs.arguments.push_back(owner_.kinematics_.coupling(term.coupling, subsets));
  }
  return local;
}

Task CurrentTasks::Sum::describe() {
  std::erase_if(locals_, [](const Local& local) { return local.rule == nullptr; });
  for (Local& local : locals_) {
    local.inputs.shape.push_back(local.has_coefficient ? 1 : 0);
    for (const auto& [result, factor] : local.uses) {
      local.inputs.shape.insert(local.inputs.shape.end(), {result, std::bit_cast<std::int64_t>(factor.real()),
                                                           std::bit_cast<std::int64_t>(factor.imag())});
    }
  }
  // Sorted, and perhaps padded, so that sums of the same kinds of terms have the same shape.
  std::ranges::stable_sort(
      locals_, {}, [](const Local& local) -> const auto& { return local.inputs.shape; });
  std::ranges::stable_sort(shared_, {},
                           [](const Shared& term) { return std::pair(term.result, term.imaginary); });
  Task task{{current_task, current_.spin(), helicities_, results_}, {}, {}, owner_.kinematics_.type()};
  if (owner_.strategy_.regular && !shared_.empty()) {
    shared_.resize(rounded_up(shared_.size()),
                   {shared_.back().result, shared_.back().imaginary, 0, shared_.back().bundle});
    task.separate_arguments = true;
  }

  for (const Local& local : locals_) append(task, local.inputs);
  for (const Shared& term : shared_) {
    task.shape.push_back(-1 - 2 * term.result - (term.imaginary ? 1 : 0));
    task.arguments.push_back(term.bundle);
    task.coefficients.push_back(term.factor);
  }
  arguments_ = task.arguments.size();
  return task;
}

std::vector<Bundle> CurrentTasks::Sum::schedule(bool with_propagator) {
  Task task = describe();
  if (task.arguments.empty()) return std::vector<Bundle>(results_, zero_bundle);
  if (with_propagator) {
    task.shape.push_back(current_.has_special_propagator() ? special_propagator_task : propagator_task);
    task.shape.push_back(current_.is_conserved ? 1 : 0);
    task.arguments.push_back(owner_.kinematics_.momentum(current_.subset));
    task.arguments.push_back(owner_.kinematics_.propagator(current_));
  }
  return owner_.schedule_.add(task, [&](TaskInputs& inputs) {
    return trace({inputs.arguments.data(), inputs.coefficients.data()}, with_propagator);
  });
}

std::vector<Values> CurrentTasks::Sum::trace(Cursor inputs, bool with_propagator) const {
  // As many helicities at once as give eight real sums: enough to fill the pipelines, few enough for the
  // registers.
  const int together = std::max(1, 4 / width_);
  std::vector<Values> results(results_);
  for (int first = 0; first < helicities_; first += together) {
    std::vector<Numbers> sums(
        results_, Numbers(static_cast<std::size_t>(std::min(together, helicities_ - first)) * width_));
    Cursor rest = inputs;
    add_terms(rest, first, sums);
    for (int result = 0; result < results_; ++result) {
      if (with_propagator) propagate(as_momentum(rest.argument[0]), rest.argument[1], sums[result]);
      for (const Real& value : as_values(sums[result])) results[result].push_back(with_unit_scale(value));
    }
  }
  return results;
}

void CurrentTasks::Sum::propagate(const FourVector& p, const Values* propagator, Numbers& sums) const {
  if (!current_.has_special_propagator()) {
    if (!current_.is_conserved) apply_numerator(current_.spin(), p, complex_element(propagator, 1), sums);
    for (Complex& entry : sums) entry *= complex_element(propagator, 0);
    return;
  }
  const Numbers sources = std::exchange(sums, Numbers(sums.size()));
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const std::size_t row = i % width_;
    for (int column = 0; column < width_; ++column)
      sums[i] = multiply_add(complex_element(propagator, row * width_ + column), sources[i - row + column],
                             sums[i]);
  }
}

/// Adds all terms to each result's sums, for the helicities from `first` on that those have room for.
void CurrentTasks::Sum::add_terms(Cursor& inputs, int first, std::vector<Numbers>& sums) const {
  const auto add = [](Numbers& sum, const Complex& factor, const Complex* term) {
    for (Complex& entry : sum) entry = multiply_add(factor, *term++, entry);
  };
  for (const Local& local : locals_) {
    if (!local.mirrors.empty()) {
      const Numbers product = mirrored_product(local, inputs);
      for (const auto& [result, factor] : local.uses)
        add(sums[result], factor, &product[static_cast<std::size_t>(first) * width_]);
    } else if (local.uses.size() == 1) {
      add_product(local, inputs, local.uses[0].second, first, sums[local.uses[0].first]);
    } else {
      Numbers product(sums[0].size());
      add_product(local, inputs, 1.0, first, product);
      for (const auto& [result, factor] : local.uses) add(sums[result], factor, product.data());
    }
    inputs.argument += local.inputs.arguments.size();
    inputs.coefficient += local.inputs.coefficients.size();
  }
  for (const Shared& term : shared_) {
    const Complex factor = *inputs.coefficient++;
    add(sums[term.result], term.imaginary ? times_i(factor) : factor,
        &as_complex(**inputs.argument++)[static_cast<std::size_t>(first) * width_]);
  }
}

/// For all helicities.
CurrentTasks::Sum::Numbers CurrentTasks::Sum::mirrored_product(const Local& local, Cursor inputs) const {
  Numbers product(static_cast<std::size_t>(helicities_) * width_);
  add_product(local, inputs, 1.0, 0, product);
  for (const std::vector<int>& mirror : local.mirrors) {
    for (std::size_t i = 0; i < product.size(); ++i) {
      const std::size_t other = static_cast<std::size_t>(mirror[i / width_]) * width_ + i % width_;
      if (other < i) continue;
      std::tie(product[i], product[other]) =
          std::pair((product[i] + product[other]) * 0.5, times_i(product[i] - product[other]) * 0.5);
    }
  }
  return product;
}

void CurrentTasks::Sum::add_product(const Local& local, Cursor inputs, const Complex& factor, int first,
                                    Numbers& sum) const {
  const std::size_t legs = local.helicities.size();
  std::vector<Numbers> branches(legs);
  std::vector<FourVector> momenta(legs);
  for (std::size_t leg = 0; leg < legs; ++leg) {
    if (local.helicities[leg].empty()) continue;
    const bool nested = local.last_branch && leg + 1 == legs;
    branches[leg] = as_complex(nested ? local.last_branch->trace(inputs, false)[0] : **inputs.argument);
    inputs.argument += nested ? local.last_branch->arguments_ : 1;
    if (local.rule->reads_momenta) momenta[leg] = as_momentum(*inputs.argument++);
  }
  if (local.has_coefficient) {
    Numbers& shortest = *std::ranges::min_element(
        branches, {}, [](const Numbers& branch) { return branch.empty() ? SIZE_MAX : branch.size(); });
    for (Complex& entry : shortest) entry *= inputs.coefficient[local.inputs.coefficients.size() - 1];
  }

  std::vector<Contraction::Site> sites(sum.size() / width_);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    sites[i].sum = std::span(sum).subspan(i * width_, width_);
    for (std::size_t leg = 0; leg < legs; ++leg) {
      const std::size_t width = branches[leg].empty() ? 0 : components(local.rule->spins[leg]);
      sites[i].currents.push_back(
          std::span(branches[leg]).subspan(width == 0 ? 0 : local.helicities[leg][first + i] * width, width));
    }
  }
  for (const VertexRule::Term& term : local.rule->terms) {
    Complex coefficient = factor * term.factor;
    if (term.coupling >= 0) {
      const Values* coupling = *inputs.argument++;
      if (coupling == nullptr) continue;
      coefficient *= as_complex(*coupling)[0];
    }
    owner_.plan_.vertices.contractions[term.contraction].add_to(sites, coefficient, momenta);
  }
}

}  // namespace ampforge::amplitude
