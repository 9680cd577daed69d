#pragma once

#include <map>

#include "amplitude/colour_algebra.hpp"
#include "amplitude/contraction.hpp"

namespace ampforge::amplitude {

/// A sum of the model's couplings, each times a number.
using CouplingSum = std::map<int, Number>;

/// The Lorentz part that goes with one colour structure of a vertex, for one open leg.
struct VertexRule {
  struct Term {
    int contraction = 0;  ///< Index into VertexRules::contractions.
    Number factor = 1;
    int coupling = -1;  ///< Index into VertexRules::couplings, or -1 if `factor` is all.
  };

  std::vector<int> spins;
  std::vector<Term> terms;
  bool reads_momenta = false;
  int shape = 0;  ///< Equal for rules that differ only in their couplings.

  Number factor = 1;  ///< Left out of the terms.
  ColourTensor colour;
  ColourTensor leading_colour;
};

/// Translates a model's vertices as they are needed.
class VertexRules {
 public:
  /// If `factor_out_strong_coupling`, all couplings are taken at g_s = 1.
  VertexRules(const model::Model& model, bool factor_out_strong_coupling)
      : model_(&model), factored_(factor_out_strong_coupling) {}

  /// Indices into `rules`. Throws InputError, naming the vertex, if it is not supported.
  const std::vector<int>& of_vertex(int vertex, int open_leg);
  /// The rule that contracts a current with an amputated one.
  int closing(int spin);

  std::vector<VertexRule> rules;
  std::vector<Contraction> contractions;
  std::vector<CouplingSum> couplings;

 private:
  int add_rule(VertexRule rule);
  VertexRule translate(const model::Vertex& vertex, int colour, int open_leg);
  int contraction(const LorentzProduct& product, const std::vector<int>& spins, int open_leg);

  const model::Model* model_;
  bool factored_;
  std::map<std::pair<int, int>, std::vector<int>> by_vertex_;
  std::map<int, int> closings_;
  std::map<std::string, int> contraction_numbers_;
  std::map<std::vector<double>, int> shapes_;
};

}  // namespace ampforge::amplitude
