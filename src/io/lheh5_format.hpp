#pragma once

#include "io/event_format.hpp"

namespace ampforge::io {

/// LHEH5, version 2.0.1, as Sherpa and Pythia read it. Source: arXiv:2309.13154.
[[nodiscard]] std::unique_ptr<const EventFormat> lheh5_format();

}  // namespace ampforge::io
