#pragma once

#include <string>

#include "graph/kernel.hpp"

namespace ampforge::backend {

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
[[nodiscard]] std::string routine_source(const graph::Routine& routine);

}  // namespace ampforge::backend
