#pragma once

#include "amplitude/options.hpp"
#include "backend/batch.hpp"

namespace ampforge::generator {

/// One thread's buffers for a chunk of trials.
struct Workspace {
  /// Columns of `trials`. The sampler's cells take several, and so does what only some integrands record.
  enum Trial : std::uint8_t {
    factor,
    acceptance,
    member,
    shuffle,
    boost,
    scale,
    diagram,
    roulette,
    pole_sum,
    singular_pole,
    cells,
    record = cells + 6
  };
  /// Columns of `weights`.
  enum Weight : std::uint8_t { weight, level, weight_columns };

  Workspace(backend::Target target, int legs, int record_columns, std::size_t capacity);

  backend::Queue queue;
  backend::Batch counting;  ///< 0, 1, 2, ...
  backend::Batch chosen;    ///< The numbers of trials to make again.
  backend::Batch proposals;
  backend::Batch points;  ///< The inputs of amplitude::Columns.
  backend::Batch trials;
  backend::Batch matrix_elements;
  backend::Batch weights;
  backend::Batch features;
  backend::Batch guesses;
};

}  // namespace ampforge::generator
