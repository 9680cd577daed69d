#pragma once

#include "process/listing.hpp"

namespace ampforge::process {

enum class PageFormat : std::uint8_t { html, svg };

constexpr std::size_t usual_drawing_limit = 2000;

/// A self-contained page of the subprocesses' Feynman diagrams. It draws the first `most`, and says so.
[[nodiscard]] std::string diagram_page(const model::Model& model,
                                       std::span<const ListedSubprocess> subprocesses, std::string_view title,
                                       PageFormat format = PageFormat::html,
                                       std::size_t most = usual_drawing_limit);

}  // namespace ampforge::process
