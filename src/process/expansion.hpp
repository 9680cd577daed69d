#pragma once

#include <map>

#include "process/assignments.hpp"
#include "process/search.hpp"

namespace ampforge::process {

/// One subprocess of a definition, with its legs in the order written.
struct Expanded {
  SharedRecipe recipe;
  int identity = 0;     ///< Equal for the same legs in the same order, with the same selections and decays.
  int content = 0;      ///< Equal for the same particles and diagrams, in any order.
  double diagrams = 0;  ///< Before overall orders.
};

/// Turns labels into particles, and gives decays to them as MadGraph does. It counts idle vertices.
class Expander {
 public:
  explicit Expander(const model::Model& model)
      : model_(model), search_(model, Vertices::all), conserved_(model) {}

  /// In MadGraph's order. Throws InputError if the production or a decay has no diagram, or beyond a limit.
  [[nodiscard]] std::vector<Expanded> expand(const Definition& definition);

  [[nodiscard]] const DiagramSearch& search() const { return search_; }

 private:
  struct Stage {
    Recipe recipe;
    double diagrams = 0;
  };

  [[nodiscard]] std::vector<Expanded> expand(const Definition& definition,
                                             const std::vector<OrderLimit>& overall, bool is_decay);
  [[nodiscard]] std::vector<Stage> stages(const Definition& definition,
                                          const std::vector<OrderLimit>& overall, bool is_decay);
  /// `decays` has one for each leg, and null for a stable one.
  [[nodiscard]] Expanded combine(const Stage& stage, const std::vector<const Expanded*>& decays,
                                 double symmetry);
  [[nodiscard]] int number(const std::vector<int>& key);

  const model::Model& model_;
  DiagramSearch search_;
  ConservedNumber conserved_;
  std::vector<std::shared_ptr<const Selection>> selections_;  ///< Each once.
  std::map<std::vector<int>, int> numbers_;
};

[[noreturn]] void refuse_without_diagrams(const model::Model& model, const Definition& definition);

}  // namespace ampforge::process
