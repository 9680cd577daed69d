#include "amplitude/vertex_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "amplitude/colour_basis.hpp"
#include "core/error.hpp"

namespace ampforge::amplitude {
namespace {

struct CoupledProduct {
  LorentzProduct product;
  CouplingSum couplings;
};

/// Names the tensors and their indices, less the legs of the P factors.
std::string tensor_key(const LorentzProduct& product) {
  std::string key;
  for (const model::TensorFactor& factor : product.factors)
    key += fmt::format("{}({})", factor.name, fmt::join(factor.indices, ","));
  return key;
}

std::string full_key(const LorentzProduct& product) {
  std::string key = tensor_key(product);
  for (const std::vector<double>& shares : product.momenta)
    key += fmt::format("[{}]", fmt::join(shares, ","));
  return key;
}

/// The real number that turns one sum of couplings into the other, or 0 if there is none.
double ratio(const CouplingSum& a, const CouplingSum& b) {
  if (a.size() != b.size()) return 0;
  const Number first = b.begin()->second / a.begin()->second;
  const auto in_ratio = [&](const auto& x, const auto& y) {
    return x.first == y.first && y.second == first * x.second;
  };
  return first.imag() == 0 && std::ranges::equal(a, b, in_ratio) ? first.real() : 0;
}

/// Equal products become one, and so do products that differ only in their single momentum.
std::vector<CoupledProduct> merged_products(const model::Model& model, const model::Vertex& vertex,
                                            int colour, int open_leg) {
  std::map<std::string, CoupledProduct> distinct;
  for (const model::VertexTerm& term : vertex.terms) {
    if (term.colour != colour) continue;
    for (const model::TensorProduct& part : model.lorentz_structures[term.lorentz]) {
      const LorentzProduct product = with_momenta(part, static_cast<int>(vertex.particles.size()), open_leg);
      distinct.try_emplace(full_key(product), CoupledProduct{product})
          .first->second.couplings[term.coupling] += part.coefficient;
    }
  }
  std::vector<CoupledProduct> merged;
  for (auto& entry : distinct) {
    CoupledProduct& next = entry.second;
    std::erase_if(next.couplings, [](const auto& coupling) { return coupling.second == 0.0; });
    if (next.couplings.empty()) continue;
    const auto partner = std::ranges::find_if(merged, [&](const CoupledProduct& other) {
      return next.product.momenta.size() == 1 && tensor_key(other.product) == tensor_key(next.product) &&
             ratio(other.couplings, next.couplings) != 0;
    });
    if (partner == merged.end()) {
      merged.push_back(std::move(next));
      continue;
    }
    for (std::size_t leg = 0; leg < vertex.particles.size(); ++leg) {
      partner->product.momenta[0][leg] +=
          ratio(partner->couplings, next.couplings) * next.product.momenta[0][leg];
    }
  }
  return merged;
}

}  // namespace

const std::vector<int>& VertexRules::of_vertex(int vertex, int open_leg) {
  const auto [known, is_new] = by_vertex_.try_emplace({vertex, open_leg});
  if (!is_new) return known->second;
  const model::Vertex& source = model_->vertices[vertex];
  std::set<int> colours;
  for (const model::VertexTerm& term : source.terms) colours.insert(term.colour);
  try {
    if (!source.unsupported.empty()) throw InputError("{}", source.unsupported);
    for (const int colour : colours) {
      VertexRule rule = translate(source, colour, open_leg);
      if (!rule.terms.empty()) known->second.push_back(add_rule(std::move(rule)));
    }
  } catch (const InputError& error) {
    throw InputError("the process needs the vertex '{}' of the model {}, but {}", source.name, model_->name,
                     error.what());
  }
  return known->second;
}

int VertexRules::closing(int spin) {
  const auto [known, is_new] = closings_.try_emplace(spin, 0);
  if (!is_new) return known->second;
  // An amputated fermion current lacks the C^-1 of its propagator, so this is a plain sum over the spinor
  // index.
  LorentzProduct product;
  if (spin == 2 || spin == 3) product.factors.push_back({spin == 2 ? "C" : "Metric", {1, 2}});
  for (int offset = tensor_index_offset; spin == 5 && offset <= 2 * tensor_index_offset; offset *= 2)
    product.factors.push_back({"Metric", {offset + 1, offset + 2}});
  const std::vector<int> spins{spin, spin};
  return known->second = add_rule({spins, {{contraction(product, spins, -1)}}});
}

int VertexRules::add_rule(VertexRule rule) {
  std::vector<double> key;
  for (const VertexRule::Term& term : rule.terms) {
    key.insert(key.end(), {static_cast<double>(term.contraction), term.factor.real(), term.factor.imag(),
                           term.coupling < 0 ? 0.0 : 1.0});
  }
  rule.shape = shapes_.try_emplace(key, shapes_.size()).first->second;
  rules.push_back(std::move(rule));
  return static_cast<int>(rules.size()) - 1;
}

VertexRule VertexRules::translate(const model::Vertex& vertex, int colour, int open_leg) {
  VertexRule rule;
  std::vector<int> representations;
  for (const int index : vertex.particles) {
    const model::Particle& particle = model_->particles[index];
    if (!particle.unsupported.empty())
      throw InputError("for its particle {}: {}", particle.name, particle.unsupported);
    rule.spins.push_back(particle.spin);
    representations.push_back(particle.colour);
  }
  rule.colour = vertex_colour(model_->colour_structures[colour], representations, Fierz::exact);
  rule.leading_colour = vertex_colour(model_->colour_structures[colour], representations, Fierz::leading);

  for (auto& [product, sum] : merged_products(*model_, vertex, colour, open_leg)) {
    VertexRule::Term term{contraction(product, rule.spins, open_leg), 0};
    bool is_number = true;
    for (const auto& [index, factor] : sum) {
      const model::Coupling& coupling = model_->couplings[index];
      is_number = is_number && coupling.is_number && (factored_ || coupling.strong_power == 0);
      term.factor += factor * coupling.factor;
    }
    if (!is_number) {
      term.factor = sum.begin()->second;
      for (auto& entry : sum) entry.second /= term.factor;
      term.coupling = static_cast<int>(std::ranges::find(couplings, sum) - couplings.begin());
      if (term.coupling == std::ssize(couplings)) couplings.push_back(sum);
    }
    if (term.factor == 0.0) continue;
    if (rule.terms.empty()) rule.factor = term.factor;
    term.factor = snapped(term.factor / rule.factor);
    rule.terms.push_back(term);
    rule.reads_momenta = rule.reads_momenta || !product.momenta.empty();
  }
  return rule;
}

int VertexRules::contraction(const LorentzProduct& product, const std::vector<int>& spins, int open_leg) {
  const std::string key = fmt::format("{} {} {}", full_key(product), fmt::join(spins, ","), open_leg);
  const auto [known, is_new] = contraction_numbers_.try_emplace(key, contractions.size());
  if (is_new) contractions.emplace_back(product, spins, open_leg);
  return known->second;
}

}  // namespace ampforge::amplitude
