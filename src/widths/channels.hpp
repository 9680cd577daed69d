#pragma once

#include <set>

#include "process/search.hpp"

namespace ampforge::widths {

/// Indices into Model::particles, in ascending order.
using Products = std::vector<int>;

/// Which decays of a model's particles count towards a width, by the rules of MadWidth (arXiv:1402.1178). A
/// three-body decay is neither a cascade of two open decays, nor radiation from a two-body one.
class DecayChannels {
 public:
  /// Refers to the model.
  explicit DecayChannels(const model::Model& model);

  [[nodiscard]] std::set<Products> two_body(int parent) const;

  /// Those with a contact vertex, or with a first step that is closed.
  [[nodiscard]] std::set<Products> three_body(int parent) const;
  /// The others: each of their diagrams is an open decay, one of whose products goes on to a closed one.
  [[nodiscard]] std::set<Products> three_body_corrections(int parent) const;

  /// The diagrams that count; there may be none.
  [[nodiscard]] process::Recursion diagrams(int parent, const Products& products) const;

  /// Whether any decay into at most four particles is open.
  [[nodiscard]] bool is_unstable(int particle) const { return is_unstable_[particle]; }

 private:
  [[nodiscard]] double mass_of(const Products& products) const;
  [[nodiscard]] bool is_open(int parent, const Products& products) const;
  [[nodiscard]] bool is_same_kind(int first, int second) const;
  [[nodiscard]] bool counts(int parent, int spectator, int mediator, const Products& pair) const;
  [[nodiscard]] bool is_radiative(int parent, const Products& products) const;
  [[nodiscard]] std::set<Products> with_mediator(int parent, bool first_step_is_open) const;
  void find_unstable();

  const model::Model& model_;
  process::DiagramSearch search_;
  process::Selection selection_;
  std::vector<std::set<Products>>
      splittings_;  ///< What one vertex turns each particle into, itself excepted.
  std::vector<bool> is_unstable_;
};

}  // namespace ampforge::widths
