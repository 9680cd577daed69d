#include "amplitude/regular_plan.hpp"

#include <algorithm>
#include <bit>

namespace ampforge::amplitude {
namespace {

class Regulariser {
 public:
  explicit Regulariser(Plan& plan) : plan_(plan) {
    for (const PlannedCurrent& current : plan.currents) {
      if (current.products.empty() && current.spin() == 2) fermions_ |= current.subset;
    }
  }

  void run() {
    for (PlannedCurrent& current : plan_.currents) {
      for (Product& product : current.products) product.is_shared = true;
      // A current of bosons alone is a few real numbers, so its products are cheap to store.
      if ((current.subset & fermions_) == 0) continue;
      for (std::vector<Term>& terms : current.components) terms = factored(current, terms);
    }
    for_each_local_term([this](Term& term, const std::vector<int>& kind) {
      if (factors_.try_emplace(kind, term.factor).first->second != term.factor) factors_[kind] = 0;
    });
    for_each_local_term(
        [this](Term& term, const std::vector<int>& kind) { term.varies = factors_[kind] == 0.0; });
  }

 private:
  /// The leg whose branch is combined: the one with fewer fermions, or else with more components.
  [[nodiscard]] int combined_leg(const Product& product) const {
    return static_cast<int>(
        std::ranges::min_element(product.branches, {},
                                 [&](const Component& branch) {
                                   if (branch.current < 0) return std::pair(INT32_MAX, 0);
                                   const PlannedCurrent& current = plan_.currents[branch.current];
                                   return std::pair(std::popcount(current.subset & fermions_),
                                                    -static_cast<int>(current.components.size()));
                                 }) -
        product.branches.begin());
  }

  std::vector<Term> factored(PlannedCurrent& current, const std::vector<Term>& terms) {
    std::vector<Term> result;
    std::map<std::vector<int>, std::vector<Term>> groups;
    for (const Term& term : terms) {
      const Product& product = current.products[term.product];
      if (product.branches.size() > 3) {
        result.push_back(term);
        continue;
      }
      std::vector<int> key{product.rule};
      for (int leg = 0; const Component& branch : product.branches)
        key.insert(key.end(), {branch.current, leg++ == combined_leg(product) ? -1 : branch.colour});
      groups[key].push_back(term);
    }
    for (const auto& entry : groups) {
      const std::vector<Term>& group = entry.second;
      Product product = current.products[group[0].product];
      const int leg = combined_leg(product);
      if (group.size() > 1) {
        Combination combination;
        for (const Term& term : group)
          combination.emplace_back(current.products[term.product].branches[leg].colour,
                                   snapped(term.factor / group[0].factor));
        PlannedCurrent& branch = plan_.currents[product.branches[leg].current];
        const auto place = std::ranges::find(branch.combinations, combination) - branch.combinations.begin();
        if (place == std::ssize(branch.combinations)) branch.combinations.push_back(combination);
        product.branches[leg].colour = static_cast<int>(std::ssize(branch.components) + place);
      }
      product.is_shared = false;
      result.push_back({static_cast<int>(current.products.size()), group[0].factor});
      current.products.push_back(std::move(product));
    }
    return result;
  }

  /// Terms are of one kind if their rules, and the sizes and fermions of their branches, agree.
  template <class Visit>
  void for_each_local_term(const Visit& visit) {
    for (PlannedCurrent& current : plan_.currents) {
      for (std::vector<Term>& terms : current.components) {
        for (Term& term : terms) {
          const Product& product = current.products[term.product];
          if (product.is_shared) continue;
          std::vector<int> kind{product.rule, current.has_propagator ? 1 : 0};
          for (const Component& branch : product.branches) {
            const Subset subset = branch.current < 0 ? 0 : plan_.currents[branch.current].subset;
            kind.insert(kind.end(), {std::popcount(subset), static_cast<int>(subset & fermions_)});
          }
          visit(term, kind);
        }
      }
    }
  }

  Plan& plan_;
  Subset fermions_ = 0;
  std::map<std::vector<int>, Number> factors_;  ///< Of each kind of term; 0 if they differ.
};

}  // namespace

void make_regular(Plan& plan) { Regulariser(plan).run(); }

}  // namespace ampforge::amplitude
