#include "generator/given_points.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "device/threads.hpp"
#include "generator/compiled_matrix_element.hpp"

namespace ampforge::generator {
namespace {

bool beams_along_z(std::span<const double> momenta, const model::Model& model,
                   const process::Recursion& recursion) {
  for (; !momenta.empty(); momenta = momenta.subspan(4 * recursion.legs.size())) {
    for (int leg = 0; leg < recursion.incoming(); ++leg) {
      const std::span p = momenta.subspan(std::size_t{4} * leg, 4);
      const bool massless = model.particles[recursion.legs[leg].particle].mass == model::no_parameter;
      if (p[1] != 0 || p[2] != 0 || (massless && std::abs(p[3] - (leg == 0 ? p[0] : -p[0])) > 1e-15 * p[0]))
        return false;
    }
  }
  return true;
}

}  // namespace

std::string fault_of(std::span<const double> point, const model::Model& model,
                     std::span<const process::Leg> legs) {
  std::array<double, 4> balance{};
  double scale = 0;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    for (std::size_t mu = 0; mu < 4; ++mu) balance[mu] += (legs[leg].incoming ? 1 : -1) * point[4 * leg + mu];
    scale += legs[leg].incoming ? point[4 * leg] : 0;
  }
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const model::Particle& particle = model.particles[legs[leg].particle];
    const std::span p = point.subspan(4 * leg, 4);
    const double mass = std::abs(model.value(particle.mass));
    const double on_shell = std::sqrt(mass * mass + p[1] * p[1] + p[2] * p[2] + p[3] * p[3]);
    if (p[0] > 0 && std::abs(p[0] - on_shell) <= momentum_tolerance * scale) continue;
    return fmt::format(
        "particle {} ({}, mass {} GeV) needs the energy {:.10g}, not {}; give E px py pz on the param card's "
        "mass shell",
        leg + 1, particle.name, mass, on_shell, p[0]);
  }
  if (std::ranges::all_of(balance, [&](double sum) { return std::abs(sum) <= momentum_tolerance * scale; }))
    return {};
  return "momentum is not conserved; give the particles in the order of the process, all with positive "
         "energy";
}

std::vector<double> read_momenta(const std::filesystem::path& path, const model::Model& model,
                                 std::span<const process::Leg> legs) {
  const std::string text = read_text(path);
  std::vector<double> momenta;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    for (const std::string_view word : words) {
      const auto value = parse_number(word);
      if (!value)
        throw InputError("{}:{}: '{}' is no number; write numbers like -1.5e2, with spaces between them",
                         path.string(), number, word);
      momenta.push_back(*value);
    }
    if (words.size() != 4 * legs.size()) {
      throw InputError(
          "{}:{}: found {} numbers; a point is one line of {}, E px py pz for each of {} particles",
          path.string(), number, words.size(), 4 * legs.size(), legs.size());
    }
    const std::string fault = fault_of(std::span(momenta).last(words.size()), model, legs);
    if (!fault.empty()) throw InputError("{}:{}: {}", path.string(), number, fault);
  }
  if (momenta.empty()) throw InputError("{} holds no points; give one a line", path.string());
  return momenta;
}

std::vector<double> evaluate_points(const model::Model& model, const amplitude::MatrixElement& matrix_element,
                                    std::span<const double> momenta, std::string_view device,
                                    amplitude::Options options) {
  const amplitude::Columns columns = matrix_element.columns();
  const std::size_t width = std::size_t{4} * columns.legs;
  std::vector<double> values(momenta.size() / width);
  const backend::Target target = backend::choose_target(
      device, matrix_element.estimated_operations() * static_cast<double>(values.size()));
  const bool gpu = target == backend::Target::cuda;
  options.beams_along_z = beams_along_z(momenta, model, matrix_element.recursion());
  const CompiledMatrixElement compiled(matrix_element, options, target,
                                       KeptTuning(model, matrix_element, options, target).read());

  const std::size_t chunk = gpu ? 1U << 16U : 256;
  device::parallel_for((values.size() + chunk - 1) / chunk, [&](std::size_t index) {
    const std::size_t first = index * chunk;
    const std::size_t count = std::min(chunk, values.size() - first);
    backend::Queue queue(target);
    backend::Batch points(target, columns.inputs(), count);
    backend::Batch results(target, amplitude::Columns::outputs, count);
    for (std::size_t column = 0; column < width; ++column) {
      for (std::size_t i = 0; double& cell : points.column(static_cast<int>(column)))
        cell = momenta[(first + i++) * width + column];
    }
    std::ranges::fill(points.column(columns.alpha_s()), model.alpha_s);
    points.upload(queue, count);
    compiled.launch(queue, count, points, results);
    results.download(queue, count);
    std::ranges::copy(results.column(amplitude::Columns::value), &values[first]);
  });

  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    throw InputError("the matrix element is not finite at point {}: {}", bad - values.begin() + 1,
                     options.precision == amplitude::Precision::f32
                         ? "f32 cannot tell a propagator from its pole there; use --precision mixed or f64"
                         : "a propagator is on its pole there; move or drop the point");
  }
  return values;
}

std::vector<double> evaluate_subprocess(const model::Model& model, const process::NamedSubprocess& subprocess,
                                        std::span<const double> momenta, std::string_view device,
                                        amplitude::Precision precision) {
  const std::size_t width = 4 * subprocess.legs.size();
  std::vector<double> sums(momenta.size() / width);
  for (const process::NamedSubprocess::Term& term : subprocess.terms) {
    std::vector<double> own;
    own.reserve(momenta.size());
    for (std::size_t point = 0; point < sums.size(); ++point) {
      for (const std::size_t place : term.places)
        std::ranges::copy(momenta.subspan(point * width + 4 * place, 4), std::back_inserter(own));
    }
    const std::vector<double> values =
        evaluate_points(model, {model, *term.recursion}, own, device, {.precision = precision});
    std::ranges::transform(sums, values, sums.begin(), std::plus<>{});
  }
  return sums;
}

}  // namespace ampforge::generator
