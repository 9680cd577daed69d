#pragma once

#include "process/recipe.hpp"

namespace ampforge::process {

/// A subprocess as MadGraph lists it, with its legs in the order written.
struct ListedSubprocess {
  SharedRecipe recipe;
  int number = 1;         ///< Definition::number.
  double diagrams = 0;    ///< Those with idle vertices too; in a decay chain, whole diagrams.
  bool mirrored = false;  ///< It stands also for the one with the beams swapped.
};

/// Throws InputError if a process has no diagram.
[[nodiscard]] std::vector<ListedSubprocess> list_subprocesses(const model::Model& model,
                                                              std::span<const Definition> definitions);

/// As in "2 subprocesses with 4 diagrams".
[[nodiscard]] std::string diagram_total(std::span<const ListedSubprocess> subprocesses);

/// A line for each subprocess with its count, and the total.
[[nodiscard]] std::string diagram_table(const model::Model& model,
                                        std::span<const ListedSubprocess> subprocesses);

/// "1 diagram", "3 diagrams".
[[nodiscard]] std::string diagram_count(double count);

}  // namespace ampforge::process
