#pragma once

#include "amplitude/flow.hpp"
#include "model/model.hpp"

namespace ampforge::amplitude {

/// The identity between an outgoing leg's index and the open one.
[[nodiscard]] ColourTensor leg_colour(int leg, int representation);

/// A UFO colour structure between particles of these representations. Throws InputError if it is not
/// supported.
[[nodiscard]] ColourTensor vertex_colour(const model::TensorSum& structure,
                                         std::span<const int> representations, Fierz fierz);

/// A vertex contracted with a current on each leg. The leg whose current is null, if any, becomes the open
/// index.
[[nodiscard]] ColourTensor join_colours(const ColourTensor& vertex,
                                        std::span<const ColourTensor* const> currents, Fierz fierz);

/// Two currents contracted over their open indices.
[[nodiscard]] ColourTensor close_colours(const ColourTensor& first, const ColourTensor& second, Fierz fierz);

/// The sum over all colours of one flow, conjugated, times another with the same legs.
[[nodiscard]] double contract_legs(const Flow& first, const Flow& second);

/// T_leg . T_other times a flow: the colour charges of two different legs, all taken as outgoing.
[[nodiscard]] ColourTensor exchange_gluon(const Flow& flow, int leg, int other);

}  // namespace ampforge::amplitude
