#include "exports/reference_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::exports {
namespace {

/// A prime, so that a point meets every lane when the points are repeated.
constexpr std::size_t reference_count = 19;

constexpr std::string_view reference_header =
    R"(// RAMBO points, and the values that ampforge itself finds there.
#pragma once

#include "process.hpp"

namespace exported_process {{

struct ReferencePoint {{
  double value;
  double alpha_s;
  double momenta[4 * particles];
}};

constexpr double tolerance = {};
constexpr double smallest_checked = {:.1e};  // Deviations of smaller values count relative to this.
constexpr int reference_points = {};
constexpr ReferencePoint reference[] = {{
{}}};

}}  // namespace exported_process
)";

std::vector<double> rest_frame_points(const interop::Evaluator& subprocess) {
  std::vector<double> masses;
  for (const process::Leg& leg : subprocess.legs()) masses.push_back(subprocess.model().mass(leg.particle));
  std::vector<double> momenta;
  if (masses.size() == 3 && subprocess.incoming() == 2 && masses[2] > masses[0] + masses[1]) {
    const double p = kinematics::breakup_momentum(masses[2], masses[0], masses[1]).literal();
    for (std::size_t i = 0; i < reference_count; ++i)
      momenta.insert(momenta.end(), {std::hypot(p, masses[0]), 0, 0, p, std::hypot(p, masses[1]), 0, 0, -p,
                                     masses[2], 0, 0, 0});
    return momenta;
  }
  momenta.resize(reference_count * 4 * masses.size());
  const double energy = std::max(1000.0, 2 * std::accumulate(masses.begin(), masses.end(), 0.0));
  subprocess.random_momenta(reference_count, energy, 1, momenta.data(), nullptr);
  return momenta;
}

/// So that no beam lies along an axis.
void boost_sideways(std::vector<double>& momenta) {
  for (std::size_t first = 0; first < momenta.size(); first += 4) {
    double* const p = &momenta[first];
    const kinematics::FourVector moved =
        boost_from_rest(kinematics::FourVector{p[0], p[1], p[2], p[3]}, {1.25, 0.25, 0.5, 0.5}, 1);
    std::ranges::transform(std::array{moved.e, moved.x, moved.y, moved.z}, p, &graph::Real::literal);
  }
}

}  // namespace

std::string reference_file(const interop::Evaluator& subprocess, const amplitude::Options& options) {
  const std::size_t width = 4 * subprocess.legs().size();
  std::vector<double> momenta = rest_frame_points(subprocess);
  if (!options.beams_along_z) boost_sideways(momenta);

  std::vector<double> alpha_s(reference_count);
  for (double step = 0; double& value : alpha_s) value = subprocess.model().alpha_s * (1 - 0.01 * step++);
  std::vector<double> values(reference_count);
  subprocess.evaluate({.events = reference_count,
                       .momenta = momenta.data(),
                       .alpha_s = alpha_s.data(),
                       .values = values.data()});

  std::string rows;
  for (std::size_t i = 0; i < reference_count; ++i) {
    rows += fmt::format("    {{{}, {}, {{{}}}}},\n", values[i], alpha_s[i],
                        fmt::join(std::span(momenta).subspan(i * width, width), ", "));
    values[i] = std::abs(values[i]);
  }
  // An interference passes through zero.
  std::ranges::sort(values);
  const double smallest_checked = std::max(0.01 * values[reference_count / 2], 1e-300);
  return fmt::format(reference_header, options.precision == amplitude::Precision::f64 ? 1e-9 : 1e-2,
                     smallest_checked, reference_count, rows);
}

}  // namespace ampforge::exports
