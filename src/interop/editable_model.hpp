#pragma once

#include <memory>
#include <mutex>

#include "model/param_card.hpp"

namespace ampforge::interop {

/// A param card, and the model with its values, which is made when it is needed. Safe across threads.
class EditableModel {
 public:
  /// An empty name is the Standard Model, and an empty path leaves the model's defaults.
  EditableModel(const std::string& name, const std::filesystem::path& param_card, bool complex_mass_scheme);

  /// As ParamCard::set.
  void set(std::string_view what, std::string_view value);
  /// Later changes leave it as it is.
  [[nodiscard]] std::shared_ptr<const model::Model> current() const;
  /// In any letter case. Throws InputError if there is none.
  [[nodiscard]] std::complex<double> parameter(std::string_view name) const;

 private:
  mutable std::mutex mutex_;
  model::ParamCard card_;
  mutable std::shared_ptr<const model::Model> model_;
};

}  // namespace ampforge::interop
