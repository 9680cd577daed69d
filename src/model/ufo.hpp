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
};

struct UfoCoupling {
  std::string name;
  std::string formula;
  std::map<std::string, int> orders;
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
  std::vector<std::string> lorentz_structures;
  std::vector<UfoVertex> vertices;
  std::vector<CouplingOrder> orders;
  Functions functions;
};

[[nodiscard]] Ufo read_ufo(const ModelFiles& files);

}  // namespace ampforge::model
