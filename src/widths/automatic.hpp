#pragma once

#include "model/param_card.hpp"

namespace ampforge::widths {

/// Puts the computed width and decay table in place of each `auto`. No scan may be left in the card.
void fill_automatic(model::ParamCard& card);

/// The model with the card's values and its `auto` widths computed.
[[nodiscard]] model::Model load_model(model::ParamCard card);

}  // namespace ampforge::widths
