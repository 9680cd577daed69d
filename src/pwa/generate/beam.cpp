#include "pwa/generate/beam.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

using std::numbers::pi;

constexpr double electron_mass = 0.510998950e-3;  // [GeV]
constexpr double hbar_c = 0.1973269804e-15;       // [GeV m]
constexpr double fine_structure = 1 / 137.035999;

// Diamond.
constexpr double atomic_number = 6;
constexpr double atoms_per_cell = 8;
constexpr double cell_edge = 3.5668e-10;  // [m]
constexpr double debye_waller = 0.40e9;   // [GeV^-2]
constexpr double moles_per_cm3 = 3.515 / 12.011;

constexpr double spot_at_collimator = 0.5e-3;  // [m], rms in each direction

/// Bremsstrahlung of a diamond whose (220) planes make the coherent edge, behind a round collimator, in the
/// formalism of W. Kaune et al., Phys. Rev. D 11 (1975) 478. Angles are in units of m_e / E.
class Bremsstrahlung {
 public:
  explicit Bremsstrahlung(const BeamSettings& beam) : beam_(beam) {
    const double unit = electron_mass / beam.electron_energy;
    const double radius = beam.collimator_diameter / 2 / beam.collimator_distance / unit;
    const auto blur = [&](double depth) {
      return std::sqrt(std::pow(spot_at_collimator / beam.collimator_distance, 2) +
                       depth * scattering_variance()) /
             unit;
    };
    step_ = (radius + 6 * blur(1)) / angles;
    // The deeper a photon is made, the more its electron has scattered.
    constexpr int layers = 8;
    acceptance_.resize(angles + 1);
    for (int layer = 0; layer < layers; ++layer) {
      const double width = blur((layer + 0.5) / layers);
      for (int i = 0; i <= angles; ++i)
        acceptance_[i] += share_inside(radius / width, i * step_ / width) / layers;
    }
  }

  [[nodiscard]] double flux(double energy) const {
    const double x = energy / beam_.electron_energy;
    return incoherent(x) + (beam_.coherent_edge < beam_.low_energy ? 0 : coherent(x));
  }

 private:
  static constexpr int angles = 200;

  /// Of the projected angle behind the radiator [rad^2], in the central 98% of Moliere's distribution.
  /// Source: G. R. Lynch and O. I. Dahl, Nucl. Instrum. Meth. B 58 (1991) 6.
  [[nodiscard]] double scattering_variance() const {
    constexpr double share = 0.98;
    const double momentum_squared = std::pow(1e3 * beam_.electron_energy, 2);  // [MeV^2]
    const double characteristic = 0.157 * atomic_number * (atomic_number + 1) * moles_per_cm3 * 100 *
                                  beam_.radiator_thickness / momentum_squared;
    const double screened = 2.007e-5 * std::cbrt(atomic_number * atomic_number) / momentum_squared;
    const double nu = characteristic / screened / (2 * (1 - share));
    return characteristic / (1 + share * share) * ((1 + nu) / nu * std::log1p(nu) - 1);
  }

  /// The share of a round Gaussian of unit width, centred at `offset`, that lies within `radius`.
  static double share_inside(double radius, double offset) {
    constexpr int steps = 32;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
      const double turn = pi / 2 * (i + 0.5) / steps;
      const double across = std::min(radius, 8.0) * std::sin(turn);
      const double chord = std::sqrt(radius * radius - across * across);
      sum += std::exp(-across * across / 2) * std::cos(turn) *
             (std::erf((chord - offset) / std::numbers::sqrt2) +
              std::erf((chord + offset) / std::numbers::sqrt2));
    }
    return sum * std::min(radius, 8.0) * (pi / 2 / steps) / std::sqrt(2 * pi);
  }

  [[nodiscard]] double acceptance(double angle) const {
    const double position = angle / step_;
    if (position >= angles) return 0;
    const auto index = static_cast<std::size_t>(position);
    return std::lerp(acceptance_[index], acceptance_[index + 1], position - std::floor(position));
  }

  /// What both parts share, after the mean over the azimuth.
  [[nodiscard]] double emission(double x, double angle) const {
    const double cone = 1 / std::pow(1 + angle * angle, 2);
    return (1 + (1 - x) * (1 - x) - 4 * (1 - x) * angle * angle * cone) * cone * acceptance(angle);
  }

  [[nodiscard]] double incoherent(double x) const {
    double sum = 0;
    for (int i = 1; i < angles; ++i) sum += emission(x, i * step_) * 2 * i * step_ * step_;
    // Radiation on the electrons adds `zeta` to Z; the lattice takes `lost` of the nuclear logarithm.
    const double zeta =
        std::log(1440 / std::cbrt(atomic_number * atomic_number)) / std::log(183 / std::cbrt(atomic_number));
    constexpr double lost = 1.39;  // Fitted to GlueX's spectrum.
    const double logarithm =
        2 * (std::log(screening * electron_mass) * (atomic_number + zeta) - lost * atomic_number);
    return 2 * atoms_per_cell * atomic_number * strength() * logarithm * sum / x;
  }

  [[nodiscard]] double coherent(double x) const {
    const double edge = beam_.coherent_edge / beam_.electron_energy;
    double sum = 0;
    for (int order = 1; order <= 10; ++order) {
      const double angle_squared = order * edge / (1 - edge) * (1 - x) / x - 1;
      if (angle_squared < 0) continue;
      const double q_squared = 8 * std::pow(order * 2 * pi * hbar_c / cell_edge, 2);
      sum += q_squared * std::exp(-debye_waller * q_squared) /
             std::pow(q_squared + 1 / (screening * screening), 2) * emission(x, std::sqrt(angle_squared));
    }
    const double lattice = std::pow(atoms_per_cell * atomic_number, 2) * std::pow(hbar_c / cell_edge, 3) *
                           beam_.electron_energy / (electron_mass * electron_mass);
    return 32 * pi * pi * strength() * lattice * (1 - x) / (x * x) * sum;
  }

  /// alpha r_e^2 times the cells per area.
  [[nodiscard]] double strength() const {
    return fine_structure * std::pow(fine_structure * hbar_c / electron_mass, 2) * beam_.radiator_thickness /
           std::pow(cell_edge, 3);
  }

  /// The range of the atom's dipole form factor [GeV^-1].
  const double screening = 111 / std::cbrt(atomic_number) / electron_mass;
  const BeamSettings& beam_;
  double step_;
  std::vector<double> acceptance_;
};

}  // namespace

BeamSettings read_beam_file(const std::string& path, Warnings& warnings) {
  BeamSettings beam;
  const std::map<std::string, double*> numbers{
      {"ElectronBeamEnergy", &beam.electron_energy},    {"CoherentPeakEnergy", &beam.coherent_edge},
      {"PhotonBeamLowEnergy", &beam.low_energy},        {"PhotonBeamHighEnergy", &beam.high_energy},
      {"RadiatorThickness", &beam.radiator_thickness},  {"CollimatorDiameter", &beam.collimator_diameter},
      {"CollimatorDistance", &beam.collimator_distance}};
  std::vector<std::string> keys{"Emittance", "PolarizationMagnitude", "PolarizationAngle", "ROOTPolFile",
                                "ROOTPolName"};
  const std::string text = read_text(path);
  std::size_t number = 0;
  for (const std::string_view raw : split_lines(text)) {
    const std::vector<std::string_view> words = split_words(raw);
    ++number;
    if (words.empty() || words[0].starts_with('#')) continue;
    const Line line{
        fmt::format("{}:{}", path, number), std::string(words[0]), {words.begin() + 1, words.end()}};
    if (numbers.contains(line.keyword)) {
      *numbers.at(line.keyword) = line.number(0, warnings);
    } else if (line.keyword == "ROOTFluxFile") {
      beam.flux_file = line.word(0);
      if (beam.flux_file.ends_with("ccdb"))
        line.fail("the GlueX database is not read; save the flux as a ROOT histogram");
    } else if (line.keyword == "ROOTFluxName") {
      beam.flux_histogram = line.word(0);
    } else if (line.keyword == "Emittance") {
      warnings.add(line.place, "Emittance has no effect: the coherent edge is not smeared");
    } else if (std::ranges::find(keys, line.keyword) != keys.end()) {
      warnings.add(line.place,
                   "as in gen_3pi, the polarisation comes from the amplitudes' arguments, not this file");
    } else {
      keys.insert(keys.end(), {"ROOTFluxFile", "ROOTFluxName"});
      for (const auto& known : numbers) keys.push_back(known.first);
      line.fail("unknown key" + suggestion(line.keyword, keys));
    }
  }
  if (beam.flux_file.empty() != beam.flux_histogram.empty()) {
    throw InputError("{}: give both ROOTFluxFile and ROOTFluxName, or neither", path);
  }
  return beam;
}

io::root::Histogram photon_flux(const BeamSettings& beam) {
  if (!(beam.low_energy > 0 && beam.low_energy <= beam.high_energy)) {
    throw InputError("the photon energies run from {} to {} GeV; they must be positive and ascend",
                     beam.low_energy, beam.high_energy);
  }
  if (beam.low_energy == beam.high_energy) return {{beam.low_energy, beam.high_energy}, {1}};
  if (!beam.flux_file.empty()) {
    io::root::Histogram flux = io::root::File(beam.flux_file).histogram(beam.flux_histogram);
    for (std::size_t i = 0; i < flux.contents.size(); ++i) {
      if (!(flux.contents[i] >= 0))
        throw InputError("{}: bin {} of the flux is {}", beam.flux_file, i + 1, flux.contents[i]);
      const double inside =
          std::min(flux.edges[i + 1], beam.high_energy) - std::max(flux.edges[i], beam.low_energy);
      flux.contents[i] *= inside > 0 ? inside / (flux.edges[i + 1] - flux.edges[i]) : 0;
    }
    for (double& edge : flux.edges) edge = std::clamp(edge, beam.low_energy, beam.high_energy);
    if (std::ranges::max(flux.contents) > 0) return flux;
    throw InputError("{}: the flux is zero from {} to {} GeV", beam.flux_file, beam.low_energy,
                     beam.high_energy);
  }
  if (beam.high_energy > beam.electron_energy || beam.coherent_edge >= beam.electron_energy) {
    throw InputError("the photon energies and the coherent edge must lie below the electrons' {} GeV",
                     beam.electron_energy);
  }
  if (std::min({beam.radiator_thickness, beam.collimator_diameter, beam.collimator_distance}) <= 0) {
    throw InputError("the radiator's thickness and the collimator's diameter and distance must be positive");
  }
  constexpr int bins = 1000;
  const Bremsstrahlung source(beam);
  const double width = (beam.high_energy - beam.low_energy) / bins;
  io::root::Histogram flux{{beam.low_energy}};
  for (int bin = 1; bin <= bins; ++bin) {
    flux.edges.push_back(beam.low_energy + bin * width);
    flux.contents.push_back(source.flux(flux.edges.back() - width / 2));
  }
  return flux;
}

}  // namespace ampforge::pwa
