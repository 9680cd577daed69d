#pragma once

#include <cmath>
#include <complex>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::model {

/// Index into Model::parameters of a mass or width that is identically zero.
constexpr int no_parameter = -1;
/// In place of an index into Model::formulae or Model::propagators.
constexpr int no_formula = -1;
constexpr int standard_propagator = -1;

/// Particle and antiparticle are separate entries.
struct Particle {
  std::string name;  ///< As MadGraph spells it, in lower case: "t~", "w+", "ve".
  int pdg = 0;
  int anti = 0;    ///< Index of the antiparticle; its own if self-conjugate.
  int spin = 1;    ///< 2s + 1.
  int colour = 1;  ///< 1, 3, -3, 6, -6 or 8.
  double charge = 0;
  int mass = no_parameter;
  int width = no_parameter;
  bool propagates = true;
  std::string unsupported;               ///< Why no amplitude can hold it, or empty.
  int propagator = standard_propagator;  ///< Index into Model::propagators.
};

/// One named tensor as the UFO writes it, such as Gamma(3,2,-1), P(-1,2) or f(1,2,3).
/// Positive indices are the vertex's legs from 1; negative ones are summed.
struct TensorFactor {
  std::string name;
  std::vector<int> indices;
};

struct TensorProduct {
  std::complex<double> coefficient = 1;
  std::vector<TensorFactor> factors;
};

/// A Lorentz or colour structure, multiplied out into a sum of products.
using TensorSum = std::vector<TensorProduct>;

struct VertexTerm {
  int colour = 0;    ///< Index into Model::colour_structures.
  int lorentz = 0;   ///< Index into Model::lorentz_structures.
  int coupling = 0;  ///< Index into Model::couplings.
};

/// All terms of one vertex have the same coupling orders: a UFO vertex with mixed orders becomes several.
struct Vertex {
  std::string name;
  std::vector<int> particles;  ///< In the UFO's order.
  std::vector<VertexTerm> terms;
  std::vector<int> orders;  ///< One power per Model::orders.
  std::string unsupported;  ///< Why no amplitude can hold it, or empty.
};

struct CouplingOrder {
  std::string name;  ///< In upper case.
  int hierarchy = 1;
  int expansion_order = 99;
  bool has_loops = false;  ///< The model has the counterterms for corrections in this order.
};

struct FormulaStep;

/// A complex function of an event's alpha_s, scale and products of momenta; see model/tracing.hpp.
struct EventFormula {
  std::shared_ptr<const std::vector<FormulaStep>> steps;
  int shape = 0;  ///< Equal for formulae of one model that differ in `constants` alone.
  std::vector<std::complex<double>> constants;  ///< What depends on the param card.
  bool reads_momenta = false;
  bool reads_alpha_s = false;
  bool reads_scale = false;
};

/// The value is `factor` times g_s^`strong_power`, with g_s = sqrt(4 pi alpha_s), times the formula if there
/// is one. Form factors are part of it, so that a Lorentz structure is always a polynomial.
struct Coupling {
  std::string name;
  std::complex<double> factor;
  /// Empty if the formula reads alpha_s or the scale; it is then all the dependence on them.
  std::optional<int> strong_power;
  bool is_number = false;    ///< There is no formula, and `factor` depends on no entry of the param card.
  int formula = no_formula;  ///< Index into Model::formulae. It reads the momenta of the vertex's legs.
};

/// A model's own propagator: i times the sum of each tensor times its formula, which holds the denominator.
/// The tensors' free indices are the UFO's: 1 and 2, and for spin 2 also 51 and 52, with the pairs (1, 51)
/// and (2, 52) at the two ends. The momentum is that of leg 1, as in P(2,1); a fermion's runs along its
/// arrow.
struct Propagator {
  struct Term {
    TensorSum tensor;
    int formula = 0;  ///< Index into Model::formulae.
  };
  std::vector<Term> terms;
};

struct Parameter {
  std::string name;
  std::complex<double> value;
};

/// A restricted model with the values of one param card. Ghosts and Goldstone bosons (unitary gauge), vertex
/// terms whose coupling is zero and vertices without terms are left out. A mass or width that is zero is
/// `no_parameter`. Couplings that are equal for every param card share one index, and so do equal structures.
struct Model {
  std::string name;
  std::vector<Particle> particles;
  std::vector<Vertex> vertices;
  /// Vertices, without terms, that the restriction keeps but the card makes zero. They add nothing to an
  /// amplitude, but MadGraph counts their diagrams and sees them when it picks the default coupling orders.
  std::vector<Vertex> idle_vertices;
  std::vector<TensorSum> colour_structures;
  std::vector<TensorSum> lorentz_structures;
  std::vector<CouplingOrder> orders;
  std::vector<Coupling> couplings;
  std::vector<Parameter> parameters;
  std::vector<EventFormula> formulae;
  std::vector<Propagator> propagators;
  /// The couplings hold complex masses. So must every propagator, in its numerator too and in any channel.
  bool complex_mass_scheme = false;
  double alpha_s = 0;      ///< The card's aS.
  double alpha_qed = 0;    ///< 1 / aEWM1, or the model's aEW; 0 if it has neither.
  std::string param_card;  ///< A complete SLHA card of the values in use, dependent masses included.

  /// A mass or width [GeV].
  [[nodiscard]] double value(int parameter) const {
    return parameter == no_parameter ? 0 : parameters[parameter].value.real();
  }

  /// [GeV]. A Majorana fermion's mass parameter can be negative; this cannot.
  [[nodiscard]] double mass(const Particle& particle) const { return std::abs(value(particle.mass)); }
  [[nodiscard]] double mass(int particle) const { return mass(particles[particle]); }
  [[nodiscard]] double width(const Particle& particle) const { return std::abs(value(particle.width)); }
  [[nodiscard]] double width(int particle) const { return width(particles[particle]); }

  /// Index of the particle with this name, in any letter case.
  [[nodiscard]] std::optional<int> find_particle(std::string_view particle_name) const;
};

/// `name` is NAME[-RESTRICTION] or DIR[-RESTRICTION]. A NAME is built in or on AMPFORGE_MODEL_PATH.
/// A card with `auto` widths needs widths/automatic.hpp.
[[nodiscard]] Model load_model(std::string_view name,
                               const std::optional<std::filesystem::path>& param_card = {});

}  // namespace ampforge::model
