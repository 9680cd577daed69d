#pragma once

#include <span>

#include "model/param_card.hpp"

namespace ampforge::widths {

struct Options {
  int max_bodies = 3;       ///< 2 or 3.
  double min_ratio = 1e-5;  ///< Three-body modes with a smaller branching ratio are left out.
  /// Whether a coloured particle keeps the modes below the scale of QCD, which MadGraph leaves out.
  bool keeps_soft_modes = false;
};

struct DecayMode {
  std::vector<model::Particle> daughters;
  double width = 0;  ///< [GeV]
};

/// A particle's decays at leading order.
struct Decays {
  model::Particle parent;
  double mass = 0;               ///< [GeV]
  double width = 0;              ///< [GeV] The sum over the modes.
  std::vector<DecayMode> modes;  ///< The widest first.
  double soft_width = 0;         ///< [GeV] Of the modes left out as below the scale of QCD.
  bool is_in_card = false;       ///< False if the model or its restriction fixes the width.
};

/// The decays of the particles with these PDG codes, and of those whose width is `auto`. Their widths and
/// decay tables go into the card. No scan may be left in it. Warnings go to standard error. Throws
/// InputError.
std::vector<Decays> compute_widths(model::ParamCard& card, std::span<const int> codes,
                                   const Options& options = {});

/// Puts the computed width and decay table in place of each `auto`.
void fill_automatic(model::ParamCard& card, const Options& options = {});

/// The model with the card's values and its `auto` widths computed.
[[nodiscard]] model::Model load_model(model::ParamCard card);

}  // namespace ampforge::widths
