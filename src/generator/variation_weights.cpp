#include "generator/variation_weights.hpp"

#include <algorithm>
#include <cmath>

#include "amplitude/plan.hpp"
#include "core/error.hpp"
#include "generator/strong_coupling.hpp"

namespace ampforge::generator {
namespace {

template <class Value>
std::size_t index_in(std::vector<Value>& list, const Value& value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, value) - list.begin());
  if (index == list.size()) list.push_back(value);
  return index;
}

/// As MadGraph's module `systematics` has them, which takes ET in the laboratory and ignores `scalefact`.
std::array<double, 5> scale_choices(const io::Event& event) {
  double summed_et = 0;
  double summed_mt = 0;
  double plus = 0;
  double minus = 0;
  for (const io::EventParticle& particle : event.particles) {
    const auto [e, x, y, z] = particle.momentum;
    if (particle.status == -1) plus += e + z, minus += e - z;
    if (particle.status != 1) continue;
    const double pt2 = x * x + y * y;
    summed_et += pt2 > 0 ? e * std::sqrt(pt2 / (pt2 + z * z)) : 0;
    summed_mt += std::sqrt(pt2 + particle.mass * particle.mass);
  }
  // A single final particle has no ET, and MadGraph no weight for it.
  return {event.renormalisation_scale, summed_et > 1e-6 * summed_mt ? summed_et : summed_mt, summed_mt,
          summed_mt / 2, std::sqrt(plus * minus)};
}

/// Empty if the matrix element is no mere power of alpha_s.
std::optional<int> power_of_alpha_s(const model::Model& model, const process::Recursion& recursion) {
  for (const process::Current& current : recursion.currents) {
    for (const process::Join& join : current.joins) {
      for (const model::VertexTerm& term : model.vertices[join.vertex].terms) {
        if (!model.couplings[term.coupling].strong_power) return std::nullopt;
      }
    }
  }
  return amplitude::common_strong_power(model, recursion);
}

double whole_power(double base, int exponent) {
  double result = 1;
  for (int i = 0; i < std::abs(exponent); ++i) result *= base;
  return exponent < 0 ? 1 / result : result;
}

}  // namespace

VariationWeights::VariationWeights(const RunSetup& setup, const std::function<void(std::string_view)>& note)
    : setup_(setup), list_(list_variations(setup.settings, setup.pdf_set, note)) {
  if (list_.variations.empty()) return;
  alphas_.emplace_back(setup.pdf_set ? setup.pdf_set->alpha_s : two_loop_knots(setup.model.alpha_s));
  if (setup.pdf_set) read_sets();
  add_product(list_.central);
  for (const Variation& variation : list_.variations) add_product(variation);
}

void VariationWeights::read_sets() {
  const PdfLocation& central = list_.central.pdf;
  sets_.emplace_back(setup_.pdf_set.value(), std::array{central.member}, setup_.pdf.value().flavours());
  places_[{central.folder, central.member}] = {0, 0};
  std::map<std::filesystem::path, std::vector<int>> wanted;
  for (const Variation& variation : list_.variations) {
    if (variation.pdf != central) index_in(wanted[variation.pdf.folder], variation.pdf.member);
  }
  for (const auto& [folder, members] : wanted) {
    for (std::size_t i = 0; i < members.size(); ++i) places_[{folder, members[i]}] = {sets_.size(), i};
    sets_.emplace_back(read_pdf_set({folder, members[0]}), members, setup_.pdf->flavours());
  }
}

void VariationWeights::add_product(const Variation& variation) {
  const auto [set, member] = places_[{variation.pdf.folder, variation.pdf.member}];
  std::size_t alpha_s = 0;
  // nn23lo1 brings its own alpha_s, which then holds for all of its members.
  if (set != 0 &&
      !(setup_.settings.uses_built_in_pdf() && variation.pdf.folder == list_.central.pdf.folder)) {
    const AlphaSKnots& knots = sets_[set].alpha_s(member);
    alpha_s = std::ranges::find(alphas_, knots, &PlainAlphaS::knots) - alphas_.begin();
    if (alpha_s == alphas_.size()) alphas_.emplace_back(knots);
  }
  const double alps = setup_.settings.ickkw > 0 ? variation.alps : 1;
  products_.push_back({index_in(couplings_, {alpha_s, variation.mur, variation.dyn}),
                       index_in(emissions_, {alpha_s, alps}),
                       index_in(luminosities_, {set, variation.muf, alps, variation.dyn}), member});
}

std::vector<std::pair<double, double>> VariationWeights::matrix_elements(
    const Integrand& integrand, Workspace& workspace, std::span<const Scales> scales) const {
  const std::optional<int> power = power_of_alpha_s(setup_.model, integrand.recursion());
  const amplitude::Columns columns{integrand.legs()};
  std::vector<std::pair<double, double>> results(scales.size() * couplings_.size());
  for (std::size_t k = 0; k < couplings_.size(); ++k) {
    const Coupling& coupling = couplings_[k];
    for (std::size_t row = 0; row < scales.size(); ++row) {
      const double scale = workspace.points.column(columns.scale())[row] =
          coupling.factor * scales[row][std::max(coupling.dyn, 0)];
      const double alpha_s = workspace.points.column(columns.alpha_s())[row] =
          alphas_[coupling.alpha_s](scale);
      results[row * couplings_.size() + k] = {alpha_s, whole_power(alpha_s, power.value_or(0))};
    }
    if (power) continue;
    workspace.points.upload(workspace.queue, scales.size());
    integrand.summed_matrix_element().launch(workspace.queue, scales.size(), workspace.points,
                                             workspace.matrix_elements);
    workspace.matrix_elements.download(workspace.queue, scales.size());
    for (std::size_t row = 0; row < scales.size(); ++row)
      results[row * couplings_.size() + k].second =
          workspace.matrix_elements.column(amplitude::Columns::value)[row];
  }
  return results;
}

void VariationWeights::find_luminosity(const Luminosity& wanted, const WeightFactors& factors,
                                       const Scales& scales, std::vector<double>& values,
                                       std::vector<double>& scratch) const {
  values.assign(sets_.empty() ? 1 : sets_[wanted.set].size(), 1);
  scratch.resize(values.size());
  for (const std::vector<WeightFactors::Density>& ladder : factors.densities) {
    for (const WeightFactors::Density& density : ladder) {
      // A step on the way varies with the emissions, but stays below the factorisation scale.
      const double top =
          wanted.muf * (wanted.dyn > 0 ? scales[wanted.dyn] : std::max(ladder.back().scale, density.scale));
      const double scale = &density == &ladder.back() ? top : std::min(wanted.alps * density.scale, top);
      sets_[wanted.set].xfx(density.pdg, density.x, scale * scale, scratch);
      for (std::size_t i = 0; i < values.size(); ++i) {
        // As in the run's own weight, a heavy quark below its threshold has no density to evolve from.
        values[i] *= !density.divides ? scratch[i] : scratch[i] > 1e-10 * density.x ? 1 / scratch[i] : 0;
      }
    }
  }
}

void VariationWeights::add_weights(const Integrand& integrand, Workspace& workspace,
                                   std::span<io::Event* const> events) const {
  if (products_.empty()) return;
  std::vector<Scales> scales;
  for (const io::Event* event : events) scales.push_back(scale_choices(*event));
  const std::vector<std::pair<double, double>> couplings = matrix_elements(integrand, workspace, scales);

  const WeightRecord record = integrand.weight_record();
  WeightFactors factors;
  std::vector<std::vector<double>> luminosities(luminosities_.size());
  std::vector<double> emissions(emissions_.size());
  std::vector<double> scratch;
  for (std::size_t row = 0; row < events.size(); ++row) {
    const process::Subprocess& member =
        integrand.members()[static_cast<std::size_t>(workspace.trials.column(Workspace::member)[row])];
    const auto parton = [&](int side) {
      const Beam& beam = integrand.beams().sides.at(side);
      return beam.hadron ? code_in_proton(setup_.model, beam, member.particles[side]) : 0;
    };
    record.read(workspace.trials, row, {parton(0), parton(1)},
                setup_.pdf ? setup_.pdf->flavours() : std::span<const int>{}, factors);
    for (std::size_t k = 0; k < luminosities.size(); ++k)
      find_luminosity(luminosities_[k], factors, scales[row], luminosities[k], scratch);
    for (std::size_t k = 0; k < emissions.size(); ++k) {
      emissions[k] = 1;
      for (const double scale : factors.emissions)
        emissions[k] *= alphas_[emissions_[k].alpha_s](emissions_[k].factor * scale);
    }
    const auto value = [&](const Product& product) {
      const auto [alpha_s, matrix_element] = couplings[row * couplings_.size() + product.matrix_element];
      return matrix_element * whole_power(alpha_s, -static_cast<int>(factors.emissions.size())) *
             emissions[product.emission] * luminosities[product.luminosity][product.member];
    };
    io::Event& event = *events[row];
    const double unit = event.weight / value(products_[0]);
    event.weights.resize(products_.size() - 1);
    for (std::size_t k = 1; k < products_.size(); ++k) {
      if (!std::isfinite(event.weights[k - 1] = unit * value(products_[k])))
        throw RunError("the weight {} of an event is not finite; narrow systematics_arguments",
                       list_.infos[k - 1].name);
    }
  }
}

}  // namespace ampforge::generator
