#pragma once

#include <map>
#include <optional>
#include <string>

#include "process/definition.hpp"

namespace ampforge::process {

/// Gathers the conditions on coupling orders in one process, such as QED<=2, and draws MadGraph's conclusions
/// from them. Its functions throw InputError.
class OrderConditions {
 public:
  explicit OrderConditions(const model::Model& model) : model_(model) {}

  /// Whether a word in lower case is an order, its square or an alias.
  [[nodiscard]] bool knows(const std::string& name) const;
  void add(const std::string& name, const std::string& sign, const std::string& number);
  [[nodiscard]] bool empty() const { return written_.empty(); }
  /// Fills the limits of a selection. `unset` bounds the orders that are not named.
  void apply(Selection& selection, int unset) const;

 private:
  struct Condition {
    int order = 0;
    bool squared = false;
    std::string sign;
    int value = 0;
  };

  /// With `value` the factor that an alias puts on the number.
  [[nodiscard]] std::optional<Condition> find(const std::string& name) const;

  const model::Model& model_;
  std::vector<Condition> written_;
};

}  // namespace ampforge::process
