#pragma once

// The arguments of transfer.cu. The GPU compiles this file too, from its text and without headers.
#include "interop/screening.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace ampforge::interop {

/// Each starts as all ones, and ends as the first event of its kind.
struct GpuFindings {
  unsigned faulty, off_axis, not_finite;
  unsigned out_of_range[4];
};

struct GpuGather {
  struct Number {
    const double* values;
    double fallback, low, high;
    int column;
  };

  Legs legs;
  const double* momenta;
  long long first, event, particle, component, page_events, page;
  Number numbers[4];
  int number_count;
  double* batch;
  long long stride;
  unsigned events;
  GpuFindings* findings;
};

/// See Field.
struct GpuScatter {
  const double* batch;
  long long stride;
  unsigned events;
  int width, index_column, rows;
  const int* entries;
  void* out;
  GpuFindings* findings;
};

}  // namespace ampforge::interop
// NOLINTEND(modernize-avoid-c-arrays)
