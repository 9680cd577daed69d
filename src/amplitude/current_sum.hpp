#pragma once

#include <memory>

#include "amplitude/current_tasks.hpp"

namespace ampforge::amplitude {

/// One task: some colour components of a current, each a sum of products, and then the propagator.
class CurrentTasks::Sum {
 public:
  Sum(CurrentTasks& owner, int current, int block);

  /// Each adds a result. If `all_local`, even shared products are evaluated in this task.
  void add_component(const std::vector<Term>& terms, bool all_local);
  void add_combination(const Combination& combination);

  std::vector<Bundle> schedule(bool with_propagator);

 private:
  using Numbers = std::vector<Complex>;

  /// What is left of a task's inputs while it is traced.
  struct Cursor {
    const Values* const* argument;
    const graph::Real* coefficient;
  };

  /// A product that is evaluated in this task.
  struct Local {
    int product = 0;
    const VertexRule* rule = nullptr;          ///< Null if a branch is zero.
    std::vector<std::vector<int>> helicities;  ///< Of each leg's branch; empty for the open leg.
    std::vector<std::vector<int>> mirrors;     ///< Of the mirrored pairs whose legs meet here.
    std::unique_ptr<Sum> last_branch;          ///< If set, that branch is computed here too.
    std::vector<std::pair<int, Number>> uses;  ///< The results that it enters, and its factors there.
    bool has_coefficient = false;              ///< A further factor is the last coefficient of `inputs`.
    /// Each branch, with its momentum if the rule reads those, then each term's coupling.
    Task inputs;
  };

  /// A term that another task computes.
  struct Shared {
    int result;
    bool imaginary;
    double factor;
    Bundle bundle;
  };

  void add_shared(Bundle bundle, Number factor);
  Local prepare(int index);
  /// Without the propagator's inputs. It has no arguments if the sum is zero.
  Task describe();

  [[nodiscard]] std::vector<Values> trace(Cursor inputs, bool with_propagator) const;
  void propagate(const kinematics::FourVector& p, const Values* propagator, Numbers& sums) const;
  void add_terms(Cursor& inputs, int first, std::vector<Numbers>& sums) const;
  [[nodiscard]] Numbers mirrored_product(const Local& local, Cursor inputs) const;
  void add_product(const Local& local, Cursor inputs, const Complex& factor, int first, Numbers& sum) const;

  CurrentTasks& owner_;
  int index_;
  const PlannedCurrent& current_;
  int block_;
  int helicities_;
  int width_;
  int results_ = 0;
  std::vector<Local> locals_;
  std::vector<Shared> shared_;
  std::size_t arguments_ = 0;
};

}  // namespace ampforge::amplitude
