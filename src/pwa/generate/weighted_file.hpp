#pragma once

#include "pwa/generate/generator.hpp"

namespace ampforge::pwa {

/// Keeps each event of a `kin` tree with the chance of its weight over the file's largest, and hands the
/// first `generation.events` of them to `use` with weights of 1.
GenerationSummary unweight_file(const std::string& path, std::size_t particles, const Generation& generation,
                                const EventUser& use);

}  // namespace ampforge::pwa
