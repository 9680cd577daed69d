#pragma once

#include "process/labels.hpp"
#include "script/context.hpp"
#include "widths/automatic.hpp"

// A script's commands for the param card.
namespace ampforge::script {

/// `name` is a block or a parameter, and `rest` what follows it: any codes, then the value.
void set_parameter(model::ParamCard& card, std::string_view name, std::string_view rest);

/// For `update missing`: the card's text with the free entries of `defaults` that it lacks.
[[nodiscard]] std::string with_missing_entries(std::string text, const std::string& source,
                                               const model::ParamCard& defaults);

/// `compute_widths PARTICLES [--OPTION=VALUE]`, on `card` unless `--path` names another. The result goes to
/// `--output`, or else back to where the card came from. Returns whether a file takes it.
bool compute_widths(Context& context, const Command& command, const model::Model& model,
                    const process::Labels& labels, model::ParamCard& card);

/// Computes the card's `auto` widths, and returns a line for each.
[[nodiscard]] std::string fill_widths(model::ParamCard& card, const widths::Options& options = {});

}  // namespace ampforge::script
