#pragma once

#include <span>

#include "graph/complex.hpp"
#include "graph/schedule.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::amplitude {

using graph::Bundle;
using graph::Task;
using graph::TaskInputs;
using graph::Values;
using graph::zero_bundle;

/// The first entry of each task's shape.
enum TaskKind : std::int64_t {
  momentum_task,
  momentum_sum_task,
  parameter_task,
  strong_coupling_task,
  coupling_task,
  spin_task,
  weight_task,
  propagator_task,
  special_propagator_task,
  formula_task,
  window_task,
  convert_task,
  stability_task,
  current_task,
  orbit_task,
  squares_task,
  flow_task,
  sum_task,
  result_task,
};

/// Of a task's argument, which is null if it is all zeros.
inline graph::Real element(const Values* values, std::size_t index) {
  return values == nullptr ? 0 : (*values)[index];
}

inline graph::Complex complex_element(const Values* values, std::size_t index) {
  return {element(values, 2 * index), element(values, 2 * index + 1)};
}

/// A bundle holds a complex number as its real and its imaginary part.
inline std::vector<graph::Complex> as_complex(const Values& values) {
  std::vector<graph::Complex> numbers;
  for (std::size_t i = 0; i < values.size(); i += 2) numbers.emplace_back(values[i], values[i + 1]);
  return numbers;
}

inline Values as_values(std::span<const graph::Complex> numbers) {
  Values values;
  for (const graph::Complex& number : numbers) values.insert(values.end(), {number.re, number.im});
  return values;
}

inline kinematics::FourVector as_momentum(const Values* values) {
  return values == nullptr ? kinematics::FourVector{}
                           : kinematics::FourVector{(*values)[0], (*values)[1], (*values)[2], (*values)[3]};
}

inline Values as_values(const kinematics::FourVector& p) { return {p.e, p.x, p.y, p.z}; }

inline Values converted(Values values, graph::Type type) {
  for (graph::Real& value : values) value = convert(value, type);
  return values;
}

/// A task with one result.
template <class Body>
Bundle add_task(graph::Schedule& schedule, const Task& task, const Body& body) {
  return schedule.add(task, [&](TaskInputs& inputs) { return std::vector<Values>{body(inputs)}; })[0];
}

}  // namespace ampforge::amplitude
