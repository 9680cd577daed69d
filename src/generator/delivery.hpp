#pragma once

#include "generator/event_output.hpp"
#include "generator/team.hpp"

namespace ampforge::generator {

/// Collective. Turns the leader's sample into events on all ranks, and commits its output, which has begun.
void deliver_events(Team& team, const sampling::Unweighter& unweighter,
                    const sampling::Unweighter::Sample& sample, EventOutput& output);

}  // namespace ampforge::generator
