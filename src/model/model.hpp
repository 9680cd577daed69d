#pragma once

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
  std::string unsupported;  ///< Why no amplitude can hold it (a custom propagator, say), or empty.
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
  std::string unsupported;  ///< Why no amplitude can hold it (a form factor, say), or empty.
};

struct CouplingOrder {
  std::string name;  ///< In upper case.
  int hierarchy = 1;
  int expansion_order = 99;
};

/// The value is `factor` times g_s^`strong_power`, with g_s = sqrt(4 pi alpha_s).
struct Coupling {
  std::string name;
  std::complex<double> factor;
  std::optional<int>
      strong_power;        ///< Empty if it is no power of g_s; `factor` is then its value at the card's aS.
  bool is_number = false;  ///< `factor` depends on no entry of the param card.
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
  double alpha_s = 0;      ///< The card's aS.
  double alpha_qed = 0;    ///< 1 / aEWM1, or the model's aEW; 0 if it has neither.
  std::string param_card;  ///< A complete SLHA card of the values in use, dependent masses included.

  /// A mass or width [GeV].
  [[nodiscard]] double value(int parameter) const {
    return parameter == no_parameter ? 0 : parameters[parameter].value.real();
  }

  /// Index of the particle with this name, in any letter case.
  [[nodiscard]] std::optional<int> find_particle(std::string_view particle_name) const;
};

/// `name` is NAME[-RESTRICTION] or DIR[-RESTRICTION]. A NAME is built in or on AMPFORGE_MODEL_PATH.
[[nodiscard]] Model load_model(std::string_view name,
                               const std::optional<std::filesystem::path>& param_card = {});

}  // namespace ampforge::model
