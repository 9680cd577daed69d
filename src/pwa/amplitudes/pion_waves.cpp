#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "pwa/amplitudes/classes.hpp"

// The isobar chains of three and five pions, for a photon polarised along x or y.
namespace ampforge::pwa {
namespace {

constexpr double root_half = 1 / std::numbers::sqrt2;

/// exp(i alpha), where alpha is the recoil's azimuth in the laboratory.
Complex recoil_azimuth(const Event& event) { return phase_of({event[1].x, event[1].y}); }

/// The charge of the particle in `slot`. `charges` are those of particles 2, 3, and so on.
int charge_in(int slot, const std::vector<int>& charges, const Arguments& arguments, const Event& event) {
  const auto index = static_cast<std::size_t>(event.particle(slot) - 2);
  if (index >= charges.size())
    arguments.fail("an ordering puts a particle that is none of its pions among them");
  return charges[index];
}

Complex three_pi_angles(const Arguments& arguments, const Event& event) {
  arguments.expect_count(11, 11,
                         "0|1 POLARISATION J PARITY ISOSPIN L S ISOBAR_ISOSPIN CHARGE2 CHARGE3 CHARGE4");
  const int state = minus_one_to(arguments.integer(0, 0, 1));
  const int j = arguments.spin(2);
  const int l = arguments.spin(5);
  const int s = arguments.spin(6);
  const int isobar_isospin = arguments.integer(7, 0, 2);
  const std::vector charges{arguments.integer(8, -1, 1), arguments.integer(9, -1, 1),
                            arguments.integer(10, -1, 1)};
  const auto charge = [&](int slot) { return charge_in(slot, charges, arguments, event); };
  const int isobar_charge = charge(2) + charge(3);
  const double isospin = clebsch_gordan(1, charge(2), 1, charge(3), isobar_isospin, isobar_charge) *
                         clebsch_gordan(isobar_isospin, isobar_charge, 1, charge(4),
                                        arguments.integer(4, 0, 3), isobar_charge + charge(4));

  const FourVector x = event.sum({2, 3, 4});
  const Vector z_axis = -spatial(boost_to(x, event[1]));
  const Vector y_axis = cross(spatial(boost_to(x, event[0])), z_axis);
  const Angles bachelor = angles(spatial(boost_to(x, event[4])), z_axis, y_axis);
  // Boosted straight from the laboratory, not through the frame of X: that is the definition.
  const Angles in_isobar = angles(spatial(boost_to(event.sum({2, 3}), event[2])), z_axis, y_axis);

  Complex plus;
  for (int m = -s; m <= s; ++m) {
    plus += spherical_harmonic(l, 1 - m, bachelor) * spherical_harmonic(s, m, in_isobar) *
            clebsch_gordan(s, m, l, 1 - m, j, 1);
  }
  plus *= event.decay({2, 3}, {4}).momentum_to(l) * event.decay({2}, {3}).momentum_to(s);
  // Reversing all projections conjugates the harmonics, so the sum for helicity -1 follows from that for +1.
  const Complex minus =
      minus_one_to(s + l - j + 1) * conj(plus) * (recoil_azimuth(event) * recoil_azimuth(event));
  return (plus + state * arguments.sign(3) * minus_one_to(j + 1) * minus) *
         (isospin * (1 + state * arguments.polarisation(1)) / 4);
}

struct B1PiWave {
  int photon_state;  ///< -1 for x, +1 for y.
  int j, parity, l, isospin, reflectivity;
  Real polarisation;
  std::vector<int> charges;
  double omega_width = 0.0085;
  double b1_width = 0.143;

  explicit B1PiWave(Arguments arguments) {
    const Arguments separate = arguments.take_option("polFraction");
    arguments.expect_count(
        8, 10, "0|1 J PARITY L ISOSPIN REFLECTIVITY CHARGE3 CHARGE2 [OMEGA_WIDTH [B1_WIDTH]] polFraction=P");
    if (separate.size() > 0) {
      j = arguments.spin(1);
      polarisation = separate.polarisation(0);
    } else {
      read_shared_argument(arguments);
    }
    const auto one_or_minus_one = [&](int i) { return arguments.integer(i, INT_MIN, INT_MAX) == 1 ? 1 : -1; };
    photon_state = -minus_one_to(arguments.integer(0, 0, 1));
    parity = one_or_minus_one(2);
    l = arguments.integer(3, INT_MIN, highest_spin);
    if (l < 0) l = j == 0 ? 1 : 0;
    if (j < std::abs(l - 1) || j > l + 1) arguments.fail("L and the spin 1 of the b1 cannot add up to J");
    isospin = arguments.integer(4, 0, 2);
    reflectivity = one_or_minus_one(5);
    charges = {arguments.integer(7, -1, 1), arguments.integer(6, -1, 1), 0, -1, 1};
    if (arguments.size() > 8 && !arguments.word(8).starts_with('F')) omega_width = arguments.number(8);
    if (arguments.size() > 9) b1_width = arguments.number(9);
    if (omega_width <= 0 || b1_width <= 0)
      arguments.fail("the widths must be positive, or no event passes its mass cuts");
  }

  /// AmpTools reads one word twice: as the integer J and as the real polarisation.
  void read_shared_argument(const Arguments& arguments) {
    const double degree = arguments.number(1);
    const long spin = std::strtol(arguments.word(1).c_str(), nullptr, 10);
    if (degree < 0 || degree > 1 || spin > highest_spin) {
      arguments.fail("'" + arguments.word(1) +
                     "' would be both J and the polarisation; add polFraction=P to give them apart");
    }
    if (degree == 1)
      arguments.warn("as in AmpTools, J = 1 also sets the polarisation to 1; add polFraction=P for another");
    j = static_cast<int>(spin);
    polarisation = degree;
  }
};

constexpr double rho_mass = 0.775;  // [GeV]
constexpr double rho_width = 0.149;
constexpr double omega_mass = 0.783;
constexpr double b1_mass = 1.223;

Complex b1_chain_line_shape(double pole_mass, double width, int l, const Decay& decay) {
  return propagator(pole_mass, width, l, decay) *
         (pole_mass * std::sqrt(width) * decay.momentum() * barrier_squared(l, decay.momentum_squared()) /
          sqrt(decay.mass()));
}

/// The amplitudes for b1 helicities -1, 0 and 1 to decay through omega pi and rho pi, with all line shapes.
std::array<Complex, 3> b1_decay(const B1PiWave& wave, const Event& event, const FourVector& x) {
  const FourVector b1 = boost_to(x, event.sum({3, 4, 5, 6}));
  const auto in_b1 = [&](const Slots& slots) { return to_helicity_frame(b1, boost_to(x, event.sum(slots))); };
  const FourVector omega = in_b1({4, 5, 6});
  const FourVector rho = to_helicity_frame(omega, in_b1({5, 6}));
  const FourVector pion = to_helicity_frame(rho, to_helicity_frame(omega, in_b1({6})));

  const Complex omega_shape = 0.9 * spin_norm(1) *
                              b1_chain_line_shape(omega_mass, wave.omega_width, 1, event.decay({4}, {5, 6})) *
                              b1_chain_line_shape(rho_mass, rho_width, 1, event.decay({6}, {5}));
  constexpr double d_over_s = 0.277;
  const auto b1_shape = [&](int l) {
    return omega_shape * b1_chain_line_shape(b1_mass, wave.b1_width, l, event.decay({3}, {4, 5, 6})) *
           ((l == 0 ? 1 : d_over_s) / std::hypot(1, d_over_s) * spin_norm(l));
  };
  std::array<Complex, 3> result;
  for (int k = -1; k <= 1; ++k) {
    Complex omega_decay;
    for (const int r : {-1, 1}) {
      omega_decay += conjugate_wigner(1, k, r, angles(spatial(rho))) *
                     spherical_harmonic(1, r, angles(spatial(pion))) * clebsch_gordan(1, 0, 1, r, 1, r);
    }
    omega_decay *= b1_shape(0) + b1_shape(2) * clebsch_gordan(2, 0, 1, k, 1, k);
    for (int h = -1; h <= 1; ++h) {
      result[h + 1] =
          multiply_add(conjugate_wigner(1, h, k, angles(spatial(omega))), omega_decay, result[h + 1]);
    }
  }
  return result;
}

Mask passes_mass_cuts(const B1PiWave& wave, const Event& event) {
  const Real b1 = mass(event.sum({3, 4, 5, 6}));
  return (mass(event.sum({5, 6})) + 0.135 <= omega_mass + 3 * wave.omega_width) &
         (abs(mass(event.sum({4, 5, 6})) - omega_mass) <= 3 * wave.omega_width) &
         (abs(b1 - b1_mass) <= 3 * wave.b1_width) & (b1 >= omega_mass - 3 * wave.omega_width);
}

/// The share of projection `m` in a state of definite reflectivity, whose -m part has the factor `mirror`.
double reflectivity_share(int m, int mirror) {
  if (m == 0) return (1 + mirror) / 2.0;
  return m > 0 ? root_half : mirror * root_half;
}

Complex b1_pi(const Arguments& arguments, const Event& event) {
  const B1PiWave wave(arguments);
  event.declare_resonance({3, 4, 5, 6}, b1_mass, wave.b1_width);
  event.declare_resonance({4, 5, 6}, omega_mass, wave.omega_width);
  event.declare_resonance({5, 6}, rho_mass, rho_width);

  const FourVector x = event.sum({2, 3, 4, 5, 6});
  const Vector beam = spatial(boost_to(x, event[0]));
  const Angles b1 = angles(spatial(boost_to(x, event.sum({3, 4, 5, 6}))), beam,
                           cross(beam, spatial(boost_to(x, event[1]))));
  const std::array<Complex, 3> decay = b1_decay(wave, event, x);

  const int kappa = wave.parity * wave.photon_state * wave.reflectivity;
  Complex sum;
  for (int m = -wave.j; m <= wave.j; ++m) {
    Complex projection;
    for (int h = -1; h <= 1; ++h) {
      projection +=
          conjugate_wigner(wave.j, m, h, b1) * decay[h + 1] * clebsch_gordan(wave.l, 0, 1, h, wave.j, h);
    }
    const Complex production =
        reflectivity_share(-1 - m, wave.reflectivity) * conj(recoil_azimuth(event)) -
        wave.photon_state * reflectivity_share(1 - m, wave.reflectivity) * recoil_azimuth(event);
    sum += projection * production * reflectivity_share(m, kappa * minus_one_to(wave.j - m));
  }
  const int bachelor = charge_in(2, wave.charges, arguments, event);
  const int partner = charge_in(3, wave.charges, arguments, event);
  sum = select(passes_mass_cuts(wave, event), sum * event.decay({3, 4, 5, 6}, {2}).momentum_to(wave.l), {});
  return (wave.photon_state > 0 ? times_i(sum) : sum) *
         (spin_norm(wave.l) * clebsch_gordan(1, bachelor, 1, partner, wave.isospin, bachelor + partner) *
          sqrt(1 - wave.photon_state * wave.polarisation) / 2);
}

}  // namespace

void add_pion_waves(Classes& classes) {
  classes.factors.insert({{"ThreePiAngles", three_pi_angles}, {"b1piAngAmp", b1_pi}});
}

}  // namespace ampforge::pwa
