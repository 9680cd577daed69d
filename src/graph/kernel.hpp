#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graph/table.hpp"

namespace ampforge::graph {

/// The body of a loop over the rows of an index table.
struct Routine {
  std::vector<Node> nodes;
  int row_width = 0;  ///< Words in a row: scratch addresses, then one index if it has coefficients.
  bool reads_coefficients = false;

  bool operator==(const Routine&) const = default;
};

/// One loop. Its rows are independent of each other, and of all steps since the last barrier.
struct Step {
  int routine = 0;
  std::uint32_t first_word = 0;
  std::uint32_t rows = 1;
  bool barrier_after = true;
};

/// What a back end compiles: a sequence of loops, run for each event. An unrolled kernel is one routine run
/// once.
struct Kernel {
  std::vector<Routine> routines;
  std::vector<Step> steps;
  std::vector<std::uint32_t> words;
  std::vector<double> coefficients;
  std::uint32_t scratch_units =
      0;  ///< Per event. An f32 takes one unit and an f64 two. Addresses are multiples of four.

  /// The batch and column of a guard: the kernel then leaves the events alone for which that column is zero.
  std::optional<std::pair<int, int>> guard;

  /// Arithmetic operations executed per event; a fused multiply-add counts once.
  [[nodiscard]] std::uint64_t operations() const;
  /// The words with each scratch address rescaled, so that four units become `four_units`.
  [[nodiscard]] std::vector<std::uint32_t> scaled_words(std::uint32_t four_units) const;
};

/// One launch that runs an unrolled kernel and then any other. The first one's parameters follow `parameters`
/// others.
[[nodiscard]] Kernel prepend(const Kernel& first, Kernel second, std::size_t parameters);

/// A block with access to the arguments of a launch: batches of columns, tables and parameters, each by
/// number.
class Trace {
 public:
  Trace() = default;
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  [[nodiscard]] Real input(int batch, int column);
  [[nodiscard]] Real parameter(int index);
  [[nodiscard]] Table table(int binding) { return {block_, binding}; }
  [[nodiscard]] Integer event_index() { return {block_, {Op::event_index, Type::integer}}; }
  void output(int batch, int column, const Real& value);

  [[nodiscard]] Block& block() { return block_; }
  /// The unrolled kernel that computes the outputs.
  [[nodiscard]] Kernel kernel() const;

 private:
  Block block_;
};

}  // namespace ampforge::graph
