#include <cmath>
#include <numbers>

#include "pwa/amplitudes/classes.hpp"

// Two pseudoscalars, or a vector and a pseudoscalar.
namespace ampforge::pwa {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// A linearly polarised photon.
struct Beam {
  FourVector momentum;
  Real degree;
  Complex plane;  ///< exp(i A), where A is the azimuth of the polarisation.

  /// From a vector whose x and y hold P cos A and P sin A.
  static Beam from_vector(const FourVector& p, const Real& pz) {
    return {{p.e, 0, 0, pz}, sqrt(pt_squared(p)), phase_of({p.x, p.y})};
  }

  /// exp(-i Phi), where Phi lies between the polarisation and the production plane that has this normal.
  [[nodiscard]] Complex turn_to(const Vector& normal) const {
    const Vector polarisation{plane.re, plane.im, 0};
    return phase_of({dot(unit(spatial(momentum)), cross(polarisation, normal)), -dot(normal, polarisation)});
  }
};

int projection(const Arguments& arguments, int j) { return arguments.integer(1, -j, j); }

Beam zlm_beam(const Arguments& arguments, const FourVector& photon) {
  if (arguments.size() == 4) return Beam::from_vector(photon, photon.e);
  const Complex plane = phase(arguments.number(4) * radians_per_degree);
  if (arguments.size() == 8) {
    if (arguments.number(5) != 0) arguments.fail("write 0 for the polarisation when a histogram gives it");
    return {photon, arguments.look_up(arguments.word(6), arguments.word(7), photon.e).content, plane};
  }
  arguments.expect_count(6, 6, "L M +1|-1 +1|-1 [DEGREES POLARISATION | DEGREES 0 FILE HISTOGRAM]");
  if (arguments.number(5) == 0) arguments.warn("AmpTools crashes on a polarisation of 0");
  return {photon, arguments.polarisation(5), plane};
}

Complex zlm(const Arguments& arguments, const Event& event) {
  arguments.expect_count(4, 8, "L M +1|-1 +1|-1 [DEGREES POLARISATION | DEGREES 0 FILE HISTOGRAM]");
  arguments.note_shared_in_amptools("polarisation", 4, 8);
  const int l = arguments.spin(0);
  const Beam beam = zlm_beam(arguments, event[0]);
  const FourVector x = event.sum({2, 3});
  const Vector normal = cross(spatial(beam.momentum), -spatial(event[1]));
  const Angles decay = angles(spatial(boost_to(x, event[2])), -spatial(boost_to(x, event[1])), normal);
  const Complex z = spherical_harmonic(l, projection(arguments, l), decay) * beam.turn_to(normal);
  return sqrt(1 + arguments.sign(3) * beam.degree) * (arguments.sign(2) > 0 ? z.re : z.im);
}

enum class Frame : std::uint8_t { helicity, gottfried_jackson };

Angles two_body_angles(const Event& event, Frame frame) {
  const FourVector x = event.sum({2, 3});
  const Vector beam = spatial(boost_to(x, event[0]));
  const Vector recoil = spatial(boost_to(x, event[1]));
  return angles(spatial(boost_to(x, event[2])), frame == Frame::helicity ? -recoil : beam,
                cross(recoil, beam));
}

template <Frame frame>
Complex two_pseudoscalars(const Arguments& arguments, const Event& event) {
  arguments.expect_count(3, 3, "J M REFLECTIVITY");
  const int j = arguments.spin(0);
  const int m = projection(arguments, j);
  const Angles decay = two_body_angles(event, frame);
  const double share = m == 0 ? 0.5 : static_cast<double>(m > 0) / std::numbers::sqrt2;
  return conj(conjugate_wigner(j, m, 0, decay) -
              arguments.sign(2) * minus_one_to(m) * conjugate_wigner(j, -m, 0, decay)) *
         (share * std::sqrt((2 * j + 1) / (4 * amptools_pi)));
}

Complex ylm(const Arguments& arguments, const Event& event) {
  arguments.expect_count(3, 3, "L M +1|-1");
  const int l = arguments.spin(0);
  const Complex harmonic =
      spherical_harmonic(l, projection(arguments, l), two_body_angles(event, Frame::helicity));
  return arguments.sign(2) > 0 ? harmonic : conj(harmonic);
}

Complex polarisation_plane(const Arguments& arguments, std::size_t index) {
  const double angle = arguments.number(index);
  if (std::abs(angle) > 2 * std::numbers::pi) {
    arguments.warn(
        "an angle beyond 2 pi is taken as degrees; AmpTools differs, as it converts it for one event only");
    return phase(angle * radians_per_degree);
  }
  if (angle != 0)
    arguments.warn("the angle " + arguments.word(index) +
                   " is taken as radians; older AmpTools took degrees");
  return phase(angle);
}

/// The options of Vec_ps_refl, given by position or as `key=value`.
struct VectorOptions {
  bool three_pions;
  bool has_barrier;
  int photon_helicity = 0;  ///< In omega -> gamma pi0; 0 for other decays.
  Beam beam;

  VectorOptions(Arguments arguments, const FourVector& photon)
      : three_pions(arguments.take_flag("omega3pi")),
        has_barrier(!arguments.take_flag("nobarrier")),
        beam(Beam::from_vector(photon, photon.z)) {
    const Arguments helicity = arguments.take_option("gHelicity");
    const Arguments angle = arguments.take_option("polAngle");
    const Arguments fraction = arguments.take_option("polFraction");
    const Arguments file = arguments.take_option("polFile");
    const Arguments histogram = arguments.take_option("polHist");
    const bool is_radiative = arguments.take_flag("omegagpi0");
    std::size_t count = arguments.size();
    if (is_radiative && (three_pions || (helicity.size() == 0 && count == 5))) {
      arguments.fail("omegagpi0 needs the photon's helicity, and excludes omega3pi");
    }
    if (is_radiative) photon_helicity = helicity.size() > 0 ? helicity.sign(0) : arguments.sign(--count);
    if (!is_radiative && helicity.size() > 0) arguments.fail("gHelicity needs omegagpi0");

    const auto from_histogram = [&](const std::string& file_name, const std::string& name) {
      const Arguments::Bin bin = arguments.look_up(file_name, name, photon.e);
      return arguments.require(bin.is_inside, bin.content,
                               "the beam energy lies outside the histogram " + name);
    };
    const std::size_t keys = angle.size() + fraction.size() + file.size() + histogram.size();
    if (count == 5 && keys == 2 && angle.size() + fraction.size() == 2) {
      beam = {photon, fraction.polarisation(0), polarisation_plane(angle, 0)};
    } else if (count == 5 && keys == 3 && fraction.size() == 0) {
      beam = {photon, from_histogram(file.word(0), histogram.word(0)), polarisation_plane(angle, 0)};
    } else if (count == 7 && keys == 0) {
      beam = {photon, arguments.polarisation(6), polarisation_plane(arguments, 5)};
    } else if (count == 8 && keys == 0 && arguments.word(6).find(".root") != std::string::npos) {
      beam = {photon, from_histogram(arguments.word(6), arguments.word(7)), polarisation_plane(arguments, 5)};
    } else if (count != 5 || keys != 0) {
      arguments.fail(
          "write J M L +1|-1 +1|-1 [ANGLE POLARISATION | ANGLE FILE.root HISTOGRAM] [omega3pi] [omegagpi0 "
          "HELICITY] "
          "[nobarrier], or polAngle= with either polFraction= or polFile= and polHist=; Dalitz parameters "
          "belong on "
          "an OmegaDalitz line");
    }
  }

  [[nodiscard]] Complex vector_decay(int helicity, const Angles& direction) const {
    if (photon_helicity == 0) return conjugate_wigner(1, helicity, 0, direction);
    return conjugate_wigner(1, -helicity, photon_helicity, direction) *
           (helicity == 0 ? photon_helicity : -1);
  }
};

Complex vector_pseudoscalar(const Arguments& arguments, const Event& event) {
  constexpr double target_mass = 0.938;  // [GeV]
  const VectorOptions options(arguments, event[0]);
  const int j = arguments.spin(0);
  const int l = arguments.spin(2);
  const Slots daughters = options.three_pions ? Slots{3, 4, 5} : Slots{3, 4};

  const FourVector total = options.beam.momentum + FourVector{target_mass};
  const FourVector x = boost_to(total, event.sum(join({2}, daughters)));
  const auto in_x = [&](const Slots& slots) { return boost_to(x, boost_to(total, event.sum(slots))); };
  const FourVector vector = in_x(daughters);
  const auto in_vector = [&](int slot) { return spatial(boost_to(vector, in_x({slot}))); };

  const Vector normal = cross(spatial(boost_to(total, options.beam.momentum)), spatial(x));
  const Angles production = angles(spatial(vector), spatial(x), normal);
  const Angles decay = angles(options.three_pions ? cross(in_vector(4), in_vector(5)) : in_vector(3),
                              spatial(vector), cross(spatial(x), spatial(vector)));
  Complex z;
  for (int k = -1; k <= 1; ++k) {
    z += conjugate_wigner(j, projection(arguments, j), k, production) * options.vector_decay(k, decay) *
         clebsch_gordan(l, 0, 1, k, j, k);
  }
  z *= options.beam.turn_to(normal);

  Real size = sqrt(1 + arguments.sign(4) * options.beam.degree);
  if (options.has_barrier) {
    if (l > highest_amptools_barrier)
      arguments.warn("AmpTools differs: its barrier factor is 0 for L above 4");
    size *= sqrt(barrier_squared(l, event.decay(daughters, {2}).momentum_squared()));
  }
  return arguments.sign(3) > 0 ? Complex(size * z.re) : Complex(0, size * z.im);
}

}  // namespace

void add_reflectivity_waves(Classes& classes) {
  classes.factors.insert({{"Zlm", zlm},
                          {"TwoPSAngles", two_pseudoscalars<Frame::gottfried_jackson>},
                          {"TwoPSHelicity", two_pseudoscalars<Frame::helicity>},
                          {"Ylm", ylm},
                          {"Vec_ps_refl", vector_pseudoscalar}});
}

}  // namespace ampforge::pwa
