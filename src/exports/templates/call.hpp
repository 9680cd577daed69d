// What a routine of kernel.hpp works on. The launcher defines DEVICE, which marks a function for the device.
#pragma once

#include <cmath>

#include "matrix_element.hpp"
#include "shape.hpp"

namespace exported_process {

using index_t = unsigned long long;

/// One routine on one row of the word table.
struct alignas(8) Item {
  unsigned short routine;
  unsigned short barrier_after;
  unsigned first_word;
};

/// Equal for all threads. It is passed by value, so that parameters are read from a GPU's constant memory.
struct Arguments {
  Events events;
  const Item* items;
  unsigned rounds;
  const unsigned* words;
  const double* coefficients;
  double parameters[parameter_count];
};

/// Scratch memory is made of slots, in which a team's events alternate. A slot has four units.
union alignas(16) Slot {
  float floats[4];
  double doubles[2];
};

using std::atan2, std::cos, std::exp, std::fabs, std::floor, std::log, std::sin, std::sqrt;

#define ROUTINE(name)                                                                               \
  DEVICE void name(const Arguments& arguments, index_t event, [[maybe_unused]] const unsigned* row, \
                   [[maybe_unused]] Slot* scratch)
#define PARAMETER(i) arguments.parameters[i]
#define COEFFICIENT(i) arguments.coefficients[i]
#define ROW(word) row[word]
#define SCRATCH(type, address, unit) \
  (scratch + address * team_events)[unit / 4 * team_events].type##s[unit % 4 * 4 / sizeof(type)]
#define COLUMN(batch, column) COLUMN_##batch(column)
#define COLUMN_0(column) arguments.events.momenta[column * arguments.events.stride + event]
#define COLUMN_1(column) arguments.events.values[event]
#define COLUMN_2(column) arguments.events.alpha_s[event]

}  // namespace exported_process
