#include <cmath>

#include "pwa/amplitudes/classes.hpp"

// Factors without decay angles.
namespace ampforge::pwa {
namespace {

Complex breit_wigner(const Arguments& arguments, const Event& event) {
  arguments.expect_count(5, 5, "MASS WIDTH L DAUGHTERS DAUGHTERS");
  const Real pole_mass = arguments.value(0);
  const Real width = arguments.value(1);
  const int l = arguments.spin(2);
  for (const Real& value : {pole_mass, width}) {
    if (value.is_literal() && value.literal() <= 0) arguments.fail("the mass and the width must be positive");
  }
  if (l > highest_amptools_barrier) arguments.warn("AmpTools has no barrier factor for L above 4");
  const Decay decay = event.decay(arguments.slots(3), arguments.slots(4));
  event.declare_resonance(join(arguments.slots(3), arguments.slots(4)), pole_mass, width);
  return propagator(pole_mass, width, l, decay) *
         (sqrt(barrier_squared(l, decay.momentum_squared())) * sqrt(pole_mass * width / amptools_pi));
}

Complex omega_dalitz(const Arguments& arguments, const Event& event) {
  if (arguments.size() != 4) arguments.expect_count(7, 7, "ALPHA BETA GAMMA DELTA [PI0 PI+ PI-]");
  arguments.note_shared_in_amptools("particles", 4, 7);
  const auto slot = [&](int i) {
    return arguments.size() == 4 ? 3 + i : arguments.integer(4 + i, 0, INT_MAX);
  };
  const int neutral = slot(0);
  const int plus = slot(1);
  const int minus = slot(2);
  const FourVector omega = event.sum({neutral, plus, minus});
  const auto pair = [&](int a, int b) { return mass_squared(event.sum({a, b})); };

  const Real threshold = 2 * mass(event[plus]) + mass(event[neutral]);
  const Real scale = 1 / (2 * mass(omega) * (mass(omega) - threshold));
  const Real x = std::sqrt(3.0) * (pair(plus, neutral) - pair(minus, neutral)) * scale;
  const Real y = (mass_squared(omega) + mass_squared(event[plus]) + mass_squared(event[minus]) +
                  mass_squared(event[neutral]) - 3 * pair(plus, minus)) *
                 scale;
  const Real z = square(x) + square(y);
  const Real t = y * (3 * z - 4 * square(y));
  const Vector normal = cross(spatial(boost_to(omega, event[plus])), spatial(boost_to(omega, event[minus])));
  const Real lambda = 108 * dot(normal, normal) / square(mass_squared(omega) - square(threshold));
  const Real shape = arguments.value(0) * z + arguments.value(1) * t + arguments.value(2) * square(z) +
                     arguments.value(3) * (z * t);
  return sqrt(abs(lambda * (1 + 2 * shape)));
}

Complex uniform(const Arguments& arguments, const Event& /*event*/) {
  arguments.expect_count(0, 0, "alone");
  return 1;
}

Complex polarisation_coefficient(const Arguments& arguments, const Event& /*event*/) {
  arguments.expect_count(2, 2, "0|1 POLARISATION");
  return sqrt((1 + minus_one_to(arguments.integer(0, 0, 1)) * arguments.polarisation(1)) / 2);
}

Complex phase_offset(const Arguments& arguments, const Event& /*event*/) {
  arguments.expect_count(1, 1, "PHASE");
  return phase(arguments.value(0));
}

/// Arguments `first` and `first` + 1, read as argument `form` says.
Complex complex_argument(const Arguments& arguments, std::size_t first, std::size_t form) {
  if (arguments.word(form) == "ReIm") return {arguments.value(first), arguments.value(first + 1)};
  if (arguments.word(form) != "MagPhi")
    arguments.fail("'" + arguments.word(form) + "' is neither ReIm nor MagPhi");
  return abs(arguments.value(first)) * phase(arguments.value(first + 1));
}

Complex complex_coefficient(const Arguments& arguments, const Event& /*event*/) {
  arguments.expect_count(3, 3, "NUMBER NUMBER ReIm|MagPhi");
  return complex_argument(arguments, 0, 2);
}

Complex piecewise(const Arguments& arguments, const Event& event) {
  const int bins = arguments.integer(2, 1, 10'000);
  const std::size_t count = 6 + 2 * static_cast<std::size_t>(bins);
  arguments.expect_count(count, count,
                         "LOW HIGH BINS PARTICLES SUFFIX ReIm|MagPhi, then two numbers for each bin");
  arguments.note_shared_in_amptools("binning", 0, 4);
  const double low = arguments.number(0);
  const double width = (arguments.number(1) - low) / bins;
  if (width <= 0) arguments.fail("the upper edge must lie above the lower one");
  const Real event_mass = mass(event.sum(arguments.slots(3)));
  Complex result = complex_argument(arguments, 6, 5);
  for (int bin = 1; bin < bins; ++bin) {
    const Mask is_inside = (event_mass > low + bin * width) & (event_mass < low + (bin + 1) * width);
    result = select(is_inside, complex_argument(arguments, 6 + 2 * bin, 5), result);
  }
  return result;
}

}  // namespace

void add_small_factors(Classes& classes) {
  classes.factors.insert({{"BreitWigner", breit_wigner},
                          {"OmegaDalitz", omega_dalitz},
                          {"Uniform", uniform},
                          {"polCoef", polarisation_coefficient},
                          {"PhaseOffset", phase_offset},
                          {"ComplexCoeff", complex_coefficient},
                          {"Piecewise", piecewise}});
}

}  // namespace ampforge::pwa
