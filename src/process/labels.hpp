#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace ampforge::process {

/// Lists of PDG codes, with `|` between them. Only required s-channels may have several.
using Alternatives = std::vector<std::vector<int>>;

/// Multi-particle labels. They hold PDG codes, so they outlive a change of model.
class Labels {
 public:
  /// p, j, l+, l-, vl, vl~ and all.
  explicit Labels(const model::Model& model) { change_model(model); }

  /// As `import model`: drops the labels that do not fit, adds the missing defaults, and makes b a member of
  /// p and j if and only if it is massless, and the photon if the model is made for QED corrections.
  void change_model(const model::Model& model);

  /// Takes what follows `define`, such as "q = p / g" or "v z | a", and returns the label. Throws InputError.
  std::string define(const model::Model& model, std::string_view text);

  /// What particle names, PDG codes, labels and `|`, all in lower case, stand for. Throws InputError.
  [[nodiscard]] Alternatives resolve(const model::Model& model, std::span<const std::string> words) const;

  /// As in "l+ = e+ mu+".
  [[nodiscard]] std::string describe(const model::Model& model, const std::string& label) const;

  [[nodiscard]] const std::map<std::string, Alternatives>& entries() const { return entries_; }

 private:
  [[nodiscard]] Alternatives resolve_word(const model::Model& model, const std::string& word) const;

  std::map<std::string, Alternatives> entries_;
};

/// Index into Model::particles.
[[nodiscard]] std::optional<int> particle_with_code(const model::Model& model, int pdg);

}  // namespace ampforge::process
