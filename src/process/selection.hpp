#pragma once

#include "process/recursion.hpp"

// These take diagrams out of a recursion. They split a current only if that tells kept diagrams from others.
namespace ampforge::process {

/// A vertex's power of one order, or of OrderLimit::weighted.
[[nodiscard]] int order_of(const model::Model& model, const model::Vertex& vertex, int order);

/// The lowest and the highest power of an order among the diagrams, of which there must be one.
[[nodiscard]] OrderLimit order_range(const model::Model& model, const Recursion& recursion, int order);

void limit_orders(const model::Model& model, Recursion& recursion, std::span<const OrderLimit> limits);

/// Also sets the parts and their interferences.
void limit_squared_orders(const model::Model& model, Recursion& recursion,
                          std::span<const OrderLimit> limits);

/// How many different particles Selection::required may name.
constexpr std::size_t most_required_particles = 63;

void require_s_channels(const model::Model& model, Recursion& recursion,
                        const std::vector<std::vector<int>>& alternatives);

void drop_unused_currents(Recursion& recursion);

}  // namespace ampforge::process
