#pragma once

#include "generator/reweighting.hpp"

namespace ampforge::script {

/// A card's text, and what messages call it.
struct NamedText {
  std::string text, source;
};

/// What a reweight card asks of the events that have this head or banner. `model`, unless empty, is where
/// their model is found. Throws InputError.
[[nodiscard]] generator::Reweighting read_reweight_card(const NamedText& card, const NamedText& head,
                                                        const std::string& model = "");

/// One line for each weight.
[[nodiscard]] std::string describe(const generator::ReweightResult& result);

}  // namespace ampforge::script
