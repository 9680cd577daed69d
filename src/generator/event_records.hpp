#pragma once

#include "generator/integration.hpp"
#include "io/event.hpp"

namespace ampforge::generator {

/// Makes accepted trials again, as events in the laboratory with flavours, helicities and colours.
/// Each weight is the candidate's times `common_weight`.
[[nodiscard]] std::vector<io::Event> make_events(Integrands& integrands,
                                                 std::span<const sampling::Candidate> accepted,
                                                 double common_weight);

}  // namespace ampforge::generator
