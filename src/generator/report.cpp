#include "generator/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "generator/bias.hpp"
#include "io/html_chart.hpp"
#include "io/xml.hpp"
#include "process/labels.hpp"

namespace ampforge::generator {
namespace {

constexpr std::string_view report_style = R"(
body { font: 14px system-ui, sans-serif; margin: 2em auto; max-width: 92em; padding: 0 1em; color: #222 }
figure { display: inline-block; margin: .6em .6em 0 0 } figcaption { margin-left: 72px; font-weight: 600 }
td, th { padding: .1em 1.2em .1em 0; text-align: left; font-variant-numeric: tabular-nums }
)";

using Momentum = std::array<double, 4>;

double transverse(const Momentum& p) { return std::hypot(p[1], p[2]); }

Momentum plus(const Momentum& a, const Momentum& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

double mass_of(const Momentum& p) {
  return std::sqrt(std::max(p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3], 0.0));
}

/// The usual observables of events, by title.
class Observables {
 public:
  explicit Observables(const RunSetup& setup) : setup_(setup) {}

  void add(const io::Event& event, double weight) {
    weight_ = weight;
    std::map<std::string, std::vector<Momentum>> kinds;
    Momentum all{};
    double summed_pt = 0;
    for (const io::EventParticle& particle : event.particles) {
      if (particle.status != 1) continue;
      kinds[kind_of(std::abs(particle.pdg))].push_back(particle.momentum);
      all = plus(all, particle.momentum);
      summed_pt += transverse(particle.momentum);
    }
    fill("All final particles: mass", "GeV", mass_of(all));
    fill("All final particles: sum of pT", "GeV", summed_pt);
    fill("Event scale", "GeV", event.scale);
    for (auto& [kind, momenta] : kinds) add_kind(kind, momenta);
  }

  [[nodiscard]] std::string html(std::string_view unit) const {
    std::string text;
    for (const auto& [name, entries] : entries_) {
      const auto& [title, x_unit] = name;
      text +=
          io::Chart{title, x_unit, x_unit.empty() ? std::string(unit) : fmt::format("{} / {}", unit, x_unit),
                    io::histogram(entries)}
              .html();
    }
    return text;
  }

 private:
  [[nodiscard]] std::string kind_of(int code) const {
    if (code == 21 || code <= setup_.settings.maxjetflavor) return "jet";
    if (code == 11 || code == 13 || code == 15) return "lepton";
    if (code == 12 || code == 14 || code == 16) return "neutrino";
    const std::optional<int> index = process::particle_with_code(setup_.model, code);
    if (!index) return fmt::to_string(code);
    const model::Particle& particle = setup_.model.particles[index.value()];
    return particle.anti == index ? particle.name
                                  : particle.name + " or " + setup_.model.particles[particle.anti].name;
  }

  void add_kind(const std::string& kind, std::vector<Momentum>& momenta) {
    if (kind == "neutrino")
      return fill("Missing pT", "GeV",
                  transverse(std::accumulate(momenta.begin(), momenta.end(), Momentum{}, plus)));
    std::ranges::sort(momenta, std::greater{}, transverse);
    for (std::size_t i = 0; i < std::min<std::size_t>(momenta.size(), 4); ++i) {
      const Momentum& p = momenta[i];
      fill(fmt::format("{} {}: pT", kind, i + 1), "GeV", transverse(p));
      fill(fmt::format("{} {}: rapidity", kind, i + 1), "", std::atanh(p[3] / p[0]));
    }
    if (momenta.size() > 1) fill(kind + " 1 and 2: mass", "GeV", mass_of(plus(momenta[0], momenta[1])));
  }

  void fill(std::string title, std::string unit, double value) {
    if (std::isfinite(value)) entries_[{std::move(title), std::move(unit)}].push_back({value, weight_});
  }

  const RunSetup& setup_;
  double weight_ = 0;
  std::map<std::pair<std::string, std::string>, std::vector<io::WeightedValue>> entries_;
};

std::string group_table(const RunResult& result, std::string_view unit) {
  std::vector<GroupResult> groups = result.groups;
  std::ranges::stable_sort(groups, std::greater{},
                           [](const GroupResult& group) { return std::abs(group.value); });
  std::string text = fmt::format(
      "<table><tr><th>Subprocesses</th><th>@</th><th>{}</th><th>Error</th><th>Share</th></tr>\n", unit);
  for (const auto& [name, number, value, error] : groups) {
    text += fmt::format("<tr><td>{}</td><td>{}</td><td>{:.6g}</td><td>{:.2g}</td><td>{:.3g}%</td></tr>\n",
                        io::xml_text(name), number, value, error, 100 * value / result.value);
  }
  return text + "</table>\n";
}

std::string weight_table(const RunResult& result, const EventSummary& summary, std::string_view unit) {
  if (result.weights.empty()) return {};
  std::string text = fmt::format(
      "<details><summary>With each further "
      "weight</summary><table><tr><th>Id</th><th>Name</th><th>{}</th></tr>\n",
      unit);
  for (std::size_t k = 0; k < result.weights.size(); ++k) {
    text +=
        fmt::format("<tr><td>{}</td><td>{}</td><td>{:.6g}</td></tr>\n", io::xml_text(result.weights[k].id),
                    io::xml_text(result.weights[k].name), result.value * summary.ratio(k));
  }
  return text + "</table></details>\n";
}

std::string sampling_charts(const RunResult& result, const EventSummary& summary, std::string_view unit) {
  io::Chart convergence{"Convergence", "log10 of the trials", std::string(unit), {}, false};
  for (const auto& [trials, value, error] : result.history) {
    const double place = std::log10(static_cast<double>(trials));
    convergence.marks.push_back({place, place, value, error});
  }
  std::vector<io::WeightedValue> weights;
  for (const EventSummary::Kept& kept : summary.kept())
    weights.push_back({kept.trial_weight, 1 / static_cast<double>(summary.kept().size())});
  return convergence.html() + io::Chart{"Weight distribution", "weight before unweighting / common weight",
                                        "density of events", io::histogram(std::move(weights))}
                                  .html();
}

}  // namespace

std::string report_page(const RunSetup& setup, std::string_view process, const RunResult& result,
                        const EventSummary& summary) {
  const std::string_view unit = result.is_width ? "GeV" : "pb";
  double sum = 0;
  for (const EventSummary::Kept& kept : summary.kept()) sum += kept.event.weight;
  Observables observables(setup);
  // Signed weights can cancel, but their mean is then the cross section.
  const double scale = setup.settings.event_norm == "average" ? 1 / static_cast<double>(summary.kept().size())
                                                              : result.value / sum;
  for (const EventSummary::Kept& kept : summary.kept())
    observables.add(kept.event, kept.event.weight * scale);

  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta "
      "charset=\"utf-8\"/><title>{0}</title><style>{1}</style></head>\n"
      "<body><h1>{0}</h1>\n<p><b>{2:.6g} &#177; {3:.2g} {4}</b> at {5:.6g} GeV. {6} events from {7} trials "
      "in {8:.3g} s, "
      "with {9:.2g}% overweight.</p>\n",
      io::xml_text(process), report_style, result.value, result.error, unit, setup.beams.energy(),
      result.events, result.trials, result.setup_seconds + result.event_seconds,
      100 * result.overweight_share);
  page += "<h2>By subprocess</h2>\n" + group_table(result, unit) + weight_table(result, summary, unit);
  page +=
      "<h2>Sampling</h2>\n" +
      sampling_charts(result, summary, bias_expression(setup.settings).empty() ? unit : "biased integral");
  page += fmt::format(
      "<h2>Histograms</h2>\n<p>Of the first {} events. Particles of a kind are numbered by falling "
      "pT.</p>\n{}<h2>Cards</h2>\n",
      summary.kept().size(), observables.html(unit));
  for (const io::HeaderBlock& block : result.header)
    page += fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", block.name,
                        io::xml_text(block.text));
  return page + "</body></html>\n";
}

}  // namespace ampforge::generator
