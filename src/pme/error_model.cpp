#include "pme/error_model.hpp"

#include <numeric>

#include "pme/split.hpp"

namespace ampforge::pme {

double ErrorModel::frequency(int index) { return pi * (index + 0.5) / frequencies; }

ErrorModel::ErrorModel(const Parameters& parameters)
    : beta_(parameters.beta), truncation_(truncation(parameters)), step_(11 * parameters.beta / samples) {
  const Interaction interaction = Split(parameters).interaction();
  // Matter screens the longest waves, which would otherwise grow in weight with the cell.
  const double longest_wave = 0.7 * parameters.beta;
  for (int i = samples - 1; i >= 0; --i) {
    const double k = (i + 0.5) * step_;
    const double g =
        k < longest_wave ? 0 : transform(interaction, k * k / (4 * pi * pi)).value / coulomb_constant;
    const double ring =
        2 * (2 * pi * k * step_) / (8 * pi * pi * pi);  // For both signs of the fixed component.
    potential_[i] = potential_[i + 1] + ring * g * g;
    field_[i] = field_[i + 1] + ring * g * g * k * k;
    field_beyond_[i] = field_beyond_[i + 1] + field_[i] * step_;
  }
}

double ErrorModel::truncation(const Parameters& parameters) {
  const double bandwidth = split_bandwidth(parameters.beta, parameters.cutoff);
  if (parameters.split == SplitShape::gaussian) return 4 * std::exp(-bandwidth) / parameters.cutoff;
  // The prolate's power outside its band. Source: Fuchs, J. Math. Anal. Appl. 9, 317 (1964).
  return 16 * pi * bandwidth * std::exp(-2 * bandwidth) / parameters.cutoff;
}

double ErrorModel::at(const Table& table, double wave_number) const {
  const double place = wave_number / step_;
  if (place >= samples) return 0;
  const int below = static_cast<int>(place);
  return std::lerp(table[below], table[below + 1], place - below);
}

ErrorModel::Weights ErrorModel::weights(int index, double spacing) const {
  const double k = frequency(index) / spacing;
  const double width = pi / spacing / frequencies;
  const double potential = at(potential_, k) * width;
  const double field = at(field_, k) * width;
  return {2 * field - k * k * potential, potential / (spacing * spacing), field};
}

double ErrorModel::total(const Window& window, const Vector3& spacings) const {
  using Response = Window::Response;
  double sum = truncation_;
  for (const double spacing : spacings) sum += at(field_beyond_, pi / spacing);
  for (int index = 0; index < frequencies; ++index) {
    const Response response = window.response(frequency(index));
    const double inverse_modulus = window.inverse_modulus(frequency(index));
    const double gain = response.mean * response.mean * inverse_modulus;
    const double alias =
        gain * inverse_modulus * static_cast<double>(Response::overlap(response.alias, response.alias));
    const double slope_alias =
        gain * inverse_modulus *
        static_cast<double>(Response::overlap(response.slope_alias, response.slope_alias));
    for (const double spacing : spacings) {
      const Weights weight = weights(index, spacing);
      sum += weight.alias * alias + weight.slope_alias * slope_alias +
             weight.amplitude * (gain - 1) * (gain - 1);
    }
  }
  return sum;
}

double error_scale(const System& whole) {
  const std::vector<double>& charges = whole.charges;
  if (charges.empty()) return 0;
  return coulomb_constant * std::inner_product(charges.begin(), charges.end(), charges.begin(), 0.0) /
         std::sqrt(static_cast<double>(charges.size()) * whole.cell.volume());
}

}  // namespace ampforge::pme
