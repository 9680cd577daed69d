#pragma once

#include <string>
#include <vector>

#include "model/card.hpp"
#include "model/param_card.hpp"
#include "model/ufo.hpp"

namespace ampforge::model {

/// The source of an input that the restriction fixes to 0 or 1.
constexpr int no_source = -1;

/// An external parameter under a restriction.
struct Input {
  int parameter = 0;  ///< Index into Ufo::parameters.
  CardKey key;
  double value = 0;              ///< Provisional while the input is open.
  int source = no_source;        ///< The input whose value it has: itself if it is free.
  double sign = 1;               ///< Its value over its source's.
  double restriction_value = 0;  ///< Its value before any card.
  std::string open;              ///< "auto" or a scan, which stands in place of the value; or empty.
  double scale = 0;              ///< [GeV] The Q of its block, or 0.

  /// Takes a number, `auto` or a scan. Throws InputError with the cause alone.
  void assign(std::string_view text);
};

/// A model's files, read once for any number of cards.
struct RestrictedModel {
  std::string name;  ///< With the restriction, unless that is the default.
  ModelChoice choice;
  ModelOptions options;
  Ufo ufo;
  std::vector<Input> inputs;    ///< With the restriction's own values.
  std::vector<Input> defaults;  ///< With those of the model's param_RESTRICTION.dat, if it has one.
};

[[nodiscard]] RestrictedModel read_restricted_model(std::string_view name, const ModelOptions& options);

/// Such as "mass 6 (MT)".
[[nodiscard]] std::string describe(const Ufo& ufo, const Input& input);

/// Gives tied inputs the values of their sources.
void update_tied(std::vector<Input>& inputs);

/// Lacks Model::param_card.
[[nodiscard]] Model build_model(const RestrictedModel& source, const std::vector<Input>& inputs);

/// The model's external parameters with the values of a restriction's card.
[[nodiscard]] std::vector<Input> restricted_inputs(const Ufo& ufo, const ModelFiles& files,
                                                   const std::string& restriction);

/// The same with the values of a user's card. Throws InputError unless all that the card says can be
/// honoured.
[[nodiscard]] std::vector<Input> inputs_from_card(const RestrictedModel& source, const Card& card);

/// A complete card, from which `inputs_from_card` gets the same values again. What `given` holds beyond the
/// model's parameters is kept: decay tables, and blocks meant for other programs.
[[nodiscard]] std::string write_card(const RestrictedModel& source, const std::vector<Input>& inputs,
                                     const Card& given);

}  // namespace ampforge::model
