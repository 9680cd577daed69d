#pragma once

#include <string>
#include <vector>

#include "model/card.hpp"
#include "model/ufo.hpp"

namespace ampforge::model {

/// The source of an input that the restriction fixes to 0 or 1.
constexpr int no_source = -1;

/// An external parameter under a restriction.
struct Input {
  int parameter = 0;  ///< Index into Ufo::parameters.
  CardKey key;
  double value = 0;              ///< NaN for a width that the restriction gives as `auto`.
  int source = no_source;        ///< The input whose value it has: itself if it is free.
  double sign = 1;               ///< Its value over its source's.
  double restriction_value = 0;  ///< Its value before any card.
};

/// The model's external parameters with the values of a restriction's card.
[[nodiscard]] std::vector<Input> restricted_inputs(const Ufo& ufo, const ModelFiles& files,
                                                   const std::string& restriction);

/// The same with the values of a user's card. Throws InputError unless all that the card says can be
/// honoured.
[[nodiscard]] std::vector<Input> inputs_from_card(const Ufo& ufo, const ModelChoice& choice,
                                                  const Card& card);

/// The inputs where the user gives no card: a model's param_RESTRICTION.dat, if any, holds their values.
[[nodiscard]] std::vector<Input> default_inputs(const Ufo& ufo, const ModelChoice& choice);

/// A complete card for `model`, from which `inputs_from_card` gets the same values again.
[[nodiscard]] std::string write_card(const Ufo& ufo, const std::vector<Input>& inputs, const Model& model);

}  // namespace ampforge::model
