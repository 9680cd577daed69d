#pragma once

#include <cstdint>
#include <functional>

#include "pwa/config/script.hpp"
#include "pwa/samples/events.hpp"

namespace ampforge::pwa {

using EventUser = std::function<void(const Events&)>;

/// Streams the sample of a line whose keyword is one of AmpTools' readers, in blocks of bounded size.
void read_sample(const Line& reader, std::size_t particles, const EventUser& use);
[[nodiscard]] Events load_sample(const Line& reader, std::size_t particles);

/// `count` positions below `count`, drawn with replacement as ROOT's TRandom2 does, ascending.
[[nodiscard]] std::vector<std::size_t> bootstrap_positions(std::size_t count, std::uint32_t seed);

}  // namespace ampforge::pwa
