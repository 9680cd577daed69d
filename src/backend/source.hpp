#pragma once

#include <string>

#include "graph/kernel.hpp"

namespace ampforge::backend {

/// Whether a value belongs to one event, or is a GCC or Clang vector with an event in each lane.
enum class Lanes : std::uint8_t { one, vector };

/// A routine as C++ statements. The code around them defines these, and the maths functions:
///
///   index_t                       an unsigned 64-bit integer
///   event                         the event's position in the launch
///   PARAMETER(i)                  a double
///   COLUMN(batch, column)         the event's element, a double&
///   TABLE(table)                  a const double*
///   ROW(word)                     a word of the current row
///   SCRATCH(type, address, unit)  a `type`& in the event's scratch memory
///   COEFFICIENT(index)            a double
///
/// With vectors, `event` and COLUMN are vectors too, and these take the place of index_t and of C++'s casts:
///
///   floats, doubles, indices, masks  the vector types
///   BROADCAST(type, scalar)          a vector of equal lanes
///   OUTPUT(batch, column, value)     writes a column
///   to_integer, to_real, gather      functions; the last takes a const double* and indices
[[nodiscard]] std::string routine_source(const graph::Routine& routine, Lanes lanes = Lanes::one);

}  // namespace ampforge::backend
