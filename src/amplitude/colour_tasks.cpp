#include "amplitude/colour_tasks.hpp"

#include <algorithm>
#include <map>

namespace ampforge::amplitude {
namespace {

using graph::Real;

/// The length of the arguments that are not zero.
std::size_t length(const TaskInputs& inputs) {
  std::size_t longest = 0;
  for (const Values* argument : inputs.arguments)
    longest = std::max(longest, argument == nullptr ? 0 : argument->size());
  return longest;
}

Real entry(const TaskInputs& inputs, std::size_t argument, std::size_t position) {
  return element(inputs.arguments[argument], position);
}

std::vector<Bundle> transform_orbit(graph::Schedule& schedule,
                                    const std::vector<ColourMatrix::SignedIndex>& orbit,
                                    std::span<const Bundle> amplitudes) {
  if (orbit.size() == 1) return {amplitudes[orbit[0].index]};
  Task task{{orbit_task}};
  for (const auto& [index, sign] : orbit) {
    task.shape.push_back(sign);
    task.arguments.push_back(amplitudes[index]);
  }
  return schedule.add(task, [&](TaskInputs& inputs) {
    std::vector<Values> results(orbit.size());
    for (std::size_t position = 0; position < length(inputs); ++position) {
      Values x;
      for (std::size_t i = 0; i < orbit.size(); ++i) x.push_back(orbit[i].sign * entry(inputs, i, position));
      for (std::size_t bit = 1; bit < x.size(); bit *= 2) {
        for (std::size_t i = 0; i < x.size(); ++i) {
          if ((i & bit) == 0) std::tie(x[i], x[i | bit]) = std::pair(x[i] + x[i | bit], x[i] - x[i | bit]);
        }
      }
      for (std::size_t i = 0; i < x.size(); ++i) results[i].push_back(x[i]);
    }
    return results;
  });
}

/// A position in the arguments, the result that its squares go to, and how many positions hold the same up to
/// a sign.
struct Column {
  std::size_t position, result;
  int copies;
};

std::vector<Column> distinct_columns(const TaskInputs& inputs, bool by_helicity) {
  std::vector<Column> columns;
  std::map<std::vector<double>, std::size_t> known;
  for (std::size_t position = 0; position < length(inputs); ++position) {
    const std::size_t result = by_helicity ? position / 2 : 0;
    std::vector<double> key{static_cast<double>(result)};
    double sign = 0;
    for (std::size_t i = 0; i < inputs.arguments.size(); ++i) {
      const Real value = entry(inputs, i, position);
      if (sign == 0 && !value.is_zero()) sign = value.scale > 0 ? 1 : -1;
      key.insert(key.end(), {static_cast<double>(value.node), sign * value.scale});
    }
    if (sign == 0) continue;
    const auto [found, is_new] = known.try_emplace(key, columns.size());
    if (is_new) columns.push_back({position, result, 0});
    ++columns[found->second].copies;
  }
  return columns;
}

/// The coefficients are those of ColourMatrix::Block::squares, one square after another. The arguments are
/// those of each of the `sides` in turn.
Values trace_squares(const TaskInputs& inputs, std::size_t sides, std::size_t squares, bool by_helicity) {
  const std::size_t size = inputs.arguments.size() / sides;
  const auto coefficient = [&](std::size_t square, std::size_t input) {
    return inputs.coefficients[square * size - square * (square + 1) / 2 + input];
  };
  const std::vector<Column> columns = distinct_columns(inputs, by_helicity);
  const std::size_t results = by_helicity ? length(inputs) / 2 : 1;
  std::vector<Values> sums(squares, Values(results));
  // Tiles of three squares by four columns fit in sixteen registers.
  constexpr std::size_t tile_squares = 3;
  constexpr std::size_t tile_columns = 4;
  for (std::size_t top = 0; top < squares; top += tile_squares) {
    const std::size_t bottom = std::min(squares, top + tile_squares);
    for (std::size_t left = 0; left < columns.size(); left += tile_columns) {
      const std::span tile = std::span(columns).subspan(left, std::min(tile_columns, columns.size() - left));
      const auto roots_from = [&](std::size_t offset) {
        std::array<std::array<Real, tile_columns>, tile_squares> roots;
        for (std::size_t input = top; input < size; ++input) {
          for (std::size_t c = 0; c < tile.size(); ++c) {
            for (std::size_t square = top; square < std::min(bottom, input + 1); ++square) {
              roots[square - top][c] += (square == input ? 1 : coefficient(square, input)) *
                                        entry(inputs, offset + input, tile[c].position);
            }
          }
        }
        return roots;
      };
      const auto roots = roots_from(0);
      const auto others = sides == 1 ? roots : roots_from(size);
      for (std::size_t c = 0; c < tile.size(); ++c) {
        for (std::size_t j = top; j < bottom; ++j)
          sums[j][tile[c].result] += tile[c].copies * (roots[j - top][c] * others[j - top][c]);
      }
    }
  }
  Values totals(results);
  for (std::size_t j = 0; j < squares; ++j) {
    for (std::size_t i = 0; i < results; ++i)
      totals[i] += static_cast<double>(sides) * coefficient(j, j) * sums[j][i];
  }
  return totals;
}

}  // namespace

std::vector<Bundle> add_colour_sum(graph::Schedule& schedule, const ColourMatrix& matrix,
                                   const Factors& factors, int squares_per_task, bool by_helicity,
                                   graph::Type type) {
  std::vector<std::vector<std::vector<Bundle>>> transformed;
  for (const std::span<const Bundle> amplitudes : factors) {
    auto& side = transformed.emplace_back();
    for (const auto& orbit : matrix.orbits) side.push_back(transform_orbit(schedule, orbit, amplitudes));
  }

  std::vector<Bundle> results;
  for (const ColourMatrix::Block& block : matrix.blocks) {
    for (std::size_t first = 0; first < block.squares.size(); first += squares_per_task) {
      const std::size_t squares = std::min<std::size_t>(squares_per_task, block.squares.size() - first);
      Task task{{squares_task, static_cast<std::int64_t>(squares), std::ssize(factors)}, {}, {}, type};
      for (const auto& side : transformed) {
        for (std::size_t i = first; i < block.orbits.size(); ++i)
          task.arguments.push_back(side[block.orbits[i]][block.character]);
      }
      for (std::size_t j = first; j < first + squares; ++j)
        std::ranges::copy(block.squares[j], std::back_inserter(task.coefficients));
      results.push_back(add_task(schedule, task, [&](TaskInputs& inputs) {
        return trace_squares(inputs, factors.size(), squares, by_helicity);
      }));
    }
  }
  return results;
}

Bundle add_flow_weight(graph::Schedule& schedule, const std::vector<std::pair<int, double>>& shares,
                       const Factors& factors, Bundle sum) {
  Task task{{flow_task, std::ssize(factors)}, {sum}};
  for (const std::span<const Bundle> amplitudes : factors) {
    for (const auto& share : shares) task.arguments.push_back(amplitudes[share.first]);
  }
  for (const auto& share : shares) {
    if (shares.size() > 1 || share.second != 1) task.coefficients.push_back(share.second);
  }
  return add_task(schedule, task, [&](TaskInputs& inputs) {
    Real total = entry(inputs, 0, 0);
    inputs.arguments.erase(inputs.arguments.begin());
    for (std::size_t position = 0; position < length(inputs); ++position) {
      Values parts(factors.size());
      for (std::size_t i = 0; i < inputs.arguments.size(); ++i) {
        parts[i / shares.size()] +=
            (inputs.coefficients.empty() ? 1 : inputs.coefficients[i % shares.size()]) *
            entry(inputs, i, position);
      }
      total += static_cast<double>(parts.size()) * parts.front() * parts.back();
    }
    return Values{total};
  });
}

Bundle add_sum(graph::Schedule& schedule, std::vector<Bundle> terms) {
  std::erase(terms, zero_bundle);
  if (terms.size() <= 1) return terms.empty() ? zero_bundle : terms[0];
  constexpr std::size_t most_terms = 32;
  if (terms.size() > most_terms) {
    const auto middle = terms.begin() + std::ssize(terms) / 2;
    terms = {add_sum(schedule, {terms.begin(), middle}), add_sum(schedule, {middle, terms.end()})};
  }
  return add_task(schedule, {{sum_task}, terms}, [](TaskInputs& inputs) {
    Values sum(length(inputs));
    for (const Values* term : inputs.arguments) std::ranges::transform(sum, *term, sum.begin(), std::plus{});
    return sum;
  });
}

}  // namespace ampforge::amplitude
