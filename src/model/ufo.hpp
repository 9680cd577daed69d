#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/card.hpp"
#include "model/formula.hpp"
#include "model/model.hpp"
#include "model/model_files.hpp"

namespace ampforge::model {

struct UfoParameter {
  std::string name;
  std::optional<CardKey> key;  ///< Set if the param card gives the value.
  double default_value = 0;    ///< With a key.
  std::string formula;         ///< Without a key.
  bool is_real = true;
  double scale = 0;       ///< [GeV] The default Q of its block, or 0.
  bool is_added = false;  ///< It comes from an added model, which no restriction knows.
};

struct UfoCoupling {
  std::string name;
  std::string formula;
  std::map<std::string, int> orders;
};

struct UfoLorentz {
  std::string structure;
  std::map<std::string, std::string> form_factors;  ///< The formulae that names in the structure stand for.
};

struct UfoPropagator {
  std::string numerator;
  std::string denominator;  ///< Empty for the usual one.
};

/// The product of `parameters` after the first, times `formula`, adds to the first's derivative by ln(mu).
struct UfoRunning {
  std::vector<int> parameters;
  std::string formula;
};

struct UfoTerm {
  std::string colour;
  int lorentz = 0;
  int coupling = 0;
};

struct UfoVertex {
  std::string name;
  std::vector<int> particles;
  std::vector<UfoTerm> terms;
};

/// A model in unitary gauge before any restriction or card. Formulae are still text, so that a faulty one
/// matters only where it is needed.
struct Ufo {
  std::vector<UfoParameter> parameters;
  std::vector<Particle> particles;  ///< Masses and widths index `parameters`, zero or not.
  std::vector<int> gauge_codes;     ///< PDG codes of the ghosts and Goldstone bosons left out.
  std::vector<UfoCoupling> couplings;
  std::vector<UfoLorentz> lorentz_structures;
  std::vector<UfoPropagator> propagators;
  std::vector<UfoRunning> running;
  std::vector<UfoVertex> vertices;
  std::vector<CouplingOrder> orders;
  Functions functions;
};

[[nodiscard]] Ufo read_ufo(const ModelFiles& files);

/// MadGraph's `add model`. Particles with one PDG code are the same, and so are entries with one place in the
/// card.
void add_model(Ufo& base, const ModelFiles& add_on);

/// Rewrites the model as MadGraph does for the complex-mass scheme. `values` are its parameters under the
/// restriction.
void use_complex_masses(Ufo& ufo, const Scope& values);

/// Of the parameter that `use_complex_masses` may have added for a mass.
[[nodiscard]] inline std::string complex_mass_name(const std::string& mass) { return "CMASS_" + mass; }

}  // namespace ampforge::model
