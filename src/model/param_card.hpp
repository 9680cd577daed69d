#pragma once

#include "model/card.hpp"
#include "model/model.hpp"

namespace ampforge::model {

struct ModelOptions {
  bool complex_mass_scheme = false;
  bool keeps_particle_names = false;  ///< MadGraph's `-modelname`: no standard names.
};

struct RestrictedModel;
struct Input;

/// A restricted model and the values of its free entries, which can be edited. Copies share the model's
/// files, so they are cheap. Every fault is an InputError that names the cause and the remedy, and changes
/// nothing.
class ParamCard {
 public:
  struct Entry {
    CardKey key;
    std::string name;  ///< The model's, such as "MT".
    double value = 0;  ///< Provisional while the entry is open.
    std::string open;  ///< "auto", or a scan as written ("scan1:[1, 2]"); empty if the value stands.
  };

  /// The model's defaults. `model_name` is as for `load_model`.
  explicit ParamCard(std::string_view model_name, const ModelOptions& options = {});

  /// A `model_name` for this model and restriction that holds in any working directory.
  [[nodiscard]] std::string location() const;

  /// Takes all values from a whole card. `place` names it in messages.
  void read(std::string_view text, std::string place);
  void read_file(const std::filesystem::path& path);

  /// Whether this is one of the model's blocks or parameters, free or not, in any letter case.
  [[nodiscard]] bool knows(std::string_view word) const;
  /// The blocks and the free parameters, for suggestions.
  [[nodiscard]] std::vector<std::string> names() const;

  /// `what` is as in MadGraph's `set`: "mt", "mass 6", "mass mt", "mass t", "width 6", "nmix 1 2", "decay
  /// all". `value` is a number, "auto", "default" or a scan. An entry that is derived, or that the
  /// restriction fixes or ties to another, takes only the value that it has.
  void set(std::string_view what, std::string_view value);
  void set(const CardKey& key, double value);
  void set_decay_table(int pdg, std::vector<Branching> table);

  /// The free entries, in the model's order.
  [[nodiscard]] std::vector<Entry> entries() const;
  /// The entry that holds the width of the particle with this PDG code, if that is free.
  [[nodiscard]] std::optional<CardKey> width_key(int pdg) const;

  /// The whole card, which `read` takes back unchanged. Open entries are written as they stand.
  [[nodiscard]] std::string text() const;

  /// No entry may be open: see widths/automatic.hpp.
  [[nodiscard]] Model model() const;
  /// With provisional values for the open entries, which is enough to parse processes and find diagrams.
  [[nodiscard]] Model provisional_model() const;

 private:
  std::shared_ptr<const RestrictedModel> source_;
  std::shared_ptr<const std::vector<Input>> inputs_;
  Card given_;  ///< What a card holds beyond the model's parameters.
};

}  // namespace ampforge::model
