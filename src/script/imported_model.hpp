#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "model/param_card.hpp"

namespace ampforge::script {

struct ImportedModel {
  model::ParamCard card;  ///< With the model's own values.
  model::Model defaults;
};

/// Reads each model once, however often a script and its folders name it.
class ImportedModels {
 public:
  [[nodiscard]] const ImportedModel& find(std::string_view name, const model::ModelOptions& options) {
    const auto key = [&](std::string_view word) {
      return Key(word, options.complex_mass_scheme, options.keeps_particle_names);
    };
    std::shared_ptr<const ImportedModel>& model = models_[key(name)];
    if (model) return *model;
    const model::ParamCard card(name, options);
    model = std::make_shared<const ImportedModel>(ImportedModel{card, card.provisional_model()});
    models_.try_emplace(key(card.location()), model);
    return *model;
  }

 private:
  using Key = std::tuple<std::string, bool, bool>;
  std::map<Key, std::shared_ptr<const ImportedModel>> models_;
};

}  // namespace ampforge::script
