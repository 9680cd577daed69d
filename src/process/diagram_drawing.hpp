#pragma once

#include "process/diagrams.hpp"

namespace ampforge::process {

/// SVG elements that fill a rectangle at the origin [px].
struct Drawing {
  std::string elements;
  int width = 0;
  int height = 0;
};

/// The CSS that drawings need.
[[nodiscard]] std::string_view drawing_style();

/// With a caption of its number and its coupling orders. All diagrams of a recursion have one size.
[[nodiscard]] Drawing draw_diagram(const model::Model& model, const Recursion& recursion,
                                   const DiagramParts& diagram, std::size_t number);

[[nodiscard]] std::string escape_markup(std::string_view text);

}  // namespace ampforge::process
