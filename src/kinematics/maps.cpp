#include "kinematics/maps.hpp"

#include <numbers>

namespace ampforge::kinematics {

using std::numbers::pi;

Mapped breit_wigner(const Real& uniform, const Real& low, const Real& high, const Real& mass_squared,
                    const Real& mass_width) {
  const Real first = atan2(low - mass_squared, mass_width);
  const Real range = atan2(high - mass_squared, mass_width) - first;
  const Real angle = first + uniform * range;
  const Real tangent = sin(angle) / cos(angle);
  return {clamp(mass_squared + mass_width * tangent, low, high), range * mass_width * (1 + square(tangent))};
}

Mapped falling(const Real& uniform, const Real& low, const Real& high, const Real& offset, const Real& knee) {
  // The logarithm of v / (v + knee) is uniform.
  const Real last = high - low + offset;
  const Real range = log(last * (offset + knee) / (offset * (last + knee)));
  const Real growth = exp(uniform * range);
  const Real v = knee * offset * growth / (knee - offset * (growth - 1));
  return {clamp(v - offset + low, low, high), range * v * (v + knee) / knee};
}

Splitting split(const FourVector& parent, const Real& mass, const Real& first_mass, const Real& second_mass,
                const Exchange& exchange, const Real& polar_uniform, const Real& azimuthal_uniform) {
  const Real p = breakup_momentum(mass, first_mass, second_mass);
  const Real energy = sqrt(square(p) + square(first_mass));
  const FourVector axis =
      boost_from_rest(exchange.incoming, {parent.e, -parent.x, -parent.y, -parent.z}, mass);
  const Real axis_size = sqrt(spatial_dot(axis, axis));

  // In x = (1 - cos theta) / 2, -t rises with this slope. Beyond an offset of 1e3 the map is flat, and exact
  // to 1e-13.
  const Real slope = 4 * axis_size * p;
  const Real highest_t =
      mass_squared(exchange.incoming) + square(first_mass) - 2 * (axis.e * energy - axis_size * p);
  const Real sine_squared = min(square(exchange.least_transverse / p), 1);
  const Real margin = sine_squared / (2 + 2 * sqrt(1 - sine_squared));
  const Real high = 1 - margin;
  const Real low = min(max((exchange.least_transfer + highest_t) / slope, margin), high);
  const Real offset =
      min((max(exchange.mass_squared - highest_t + low * slope, 0) + exchange.softening) / slope, 1e3);
  const auto [x, jacobian] = falling(polar_uniform, low, high, offset, max(exchange.knee / slope, offset));

  // The azimuth starts in the plane of the axis and z.
  const Real across = sqrt(pt_squared(axis));
  const Real cos_axis = select(across > 0, axis.x / across, 1);
  const Real sin_axis = select(across > 0, axis.y / across, 0);
  const Real transverse = 2 * p * sqrt(x * (1 - x));
  const Real in_plane = transverse * cos(2 * pi * azimuthal_uniform) / axis_size;
  const Real out_of_plane = transverse * sin(2 * pi * azimuthal_uniform);
  const Real along = p * (1 - 2 * x) / axis_size;
  const Real radial = along * across + in_plane * axis.z;
  const FourVector first =
      boost_from_rest({energy, radial * cos_axis - out_of_plane * sin_axis,
                       radial * sin_axis + out_of_plane * cos_axis, along * axis.z - in_plane * across},
                      parent, mass);
  return {first, parent - first, select(low < high, jacobian * p / (4 * pi * mass), 0)};
}

}  // namespace ampforge::kinematics
