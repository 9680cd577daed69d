#include "pwa/fit/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pwa/samples/readers.hpp"

namespace ampforge::pwa {
namespace {

constexpr int plot_bins = 40;
/// Pair masses are drawn among this many mesons.
constexpr std::size_t most_paired = 6;

std::string as_html(std::string_view text) {
  std::string result;
  for (const char c : text)
    result += c == '<' || c == '>' || c == '&' || c == '"' ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return result;
}

struct Observable {
  std::string label;
  Real value;
};

std::vector<Observable> observables(const Reaction& reaction, const std::vector<FourVector>& p) {
  std::vector<Observable> result{{"beam energy [GeV]", p[0].e},
                                 {"azimuth of the recoil [rad]", atan2(p[1].y, p[1].x)}};
  if (p.size() < 4) return result;
  FourVector x;
  for (std::size_t i = 2; i < p.size(); ++i) x += p[i];
  result.push_back({"mass of all mesons [GeV]", mass(x)});
  result.push_back({"-t [GeV²]", -mass_squared(p[0] - x)});
  const Vector recoil = spatial(boost_to(x, p[1]));
  const Vector normal = cross(recoil, spatial(boost_to(x, p[0])));
  const auto name = [&](std::size_t i) { return fmt::format("{} ({})", reaction.particles[i], i); };
  for (std::size_t i = 2; i < std::min(p.size() == 4 ? 3 : p.size(), 2 + most_paired); ++i) {
    const Angles direction = angles(spatial(boost_to(x, p[i])), -recoil, normal);
    result.push_back({"helicity cos θ of " + name(i), direction.cosine});
    result.push_back(
        {"helicity φ of " + name(i) + " [rad]", atan2(direction.transverse.im, direction.transverse.re)});
    for (std::size_t k = 2; k < i; ++k)
      result.push_back({"mass of " + name(k) + " " + name(i) + " [GeV]", mass(p[k] + p[i])});
  }
  return result;
}

struct Plot {
  double low, high;
  std::array<double, plot_bins> data{}, variance{}, fit{};

  [[nodiscard]] std::optional<std::size_t> bin(double x) const {
    if (x < low || x > high) return std::nullopt;
    return std::min<std::size_t>(plot_bins - 1,
                                 static_cast<std::size_t>((x - low) / (high - low) * plot_bins));
  }

  [[nodiscard]] std::string svg(const std::string& label) const {
    double top = 1e-300;
    double bottom = 0;
    for (int i = 0; i < plot_bins; ++i) {
      top = std::max({top, fit[i], data[i] + std::sqrt(variance[i])});
      bottom = std::min(bottom, data[i] - std::sqrt(variance[i]));
    }
    const auto y = [&](double count) { return 210 - 190 * (count - bottom) / (top - bottom); };
    std::string outline = fmt::format("M50 {:.1f}", y(0));
    std::string marks;
    for (int i = 0; i < plot_bins; ++i) {
      const double error = std::sqrt(variance[i]);
      outline += fmt::format("V{:.1f}h8", y(fit[i]));
      marks += fmt::format("M{} {:.1f}V{:.1f}M{} {:.1f}h6", 54 + 8 * i, y(data[i] - error),
                           y(data[i] + error), 51 + 8 * i, y(data[i]));
    }
    std::string ticks;
    for (int i = 0; i <= 4; ++i) {
      ticks += fmt::format(R"(<path d="M{0} 210v4"/><text x="{0}" y="226">{1:.3g}</text>)", 50 + 80 * i,
                           std::lerp(low, high, i / 4.0));
    }
    return fmt::format(
        R"(<svg viewBox="0 0 395 255" role="img" aria-label="{0}"><path class="fit" d="{1}V{2:.1f}z"/>)"
        R"(<path d="{3}M50 20V210H370"/>{4}<text x="210" y="246">{0}</text>)"
        R"(<text x="26" y="24">{5:.0f}</text><text x="38" y="{2:.1f}">0</text></svg>)"
        "\n",
        as_html(label), outline, y(0), marks, ticks, top);
  }
};

std::string reaction_plots(Likelihood& likelihood, ReactionLikelihood& part, const Results& results) {
  const Reaction& reaction = part.reaction();
  const std::string heading = fmt::format("<h2>{}</h2>\n", as_html(reaction.name));
  if (!reaction.samples.contains("accmc")) return heading + "<p>The plots need an accmc sample.</p>\n";
  std::vector<Observable> shown;
  const auto columns_of = [&](const Point& point) {
    shown = observables(reaction, point.momenta);
    std::vector<Real> values;
    for (const Observable& observable : shown) values.push_back(observable.value);
    values.push_back(likelihood.model().intensity(reaction, point));
    return values;
  };
  EventKernel kernel(likelihood.model(), reaction, backend::best_cpu_target(), columns_of,
                     likelihood.varying());

  std::vector<Plot> plots;
  // A sign of 0 stands for the accepted Monte Carlo.
  const auto fill = [&](const Events& events, double sign) {
    const std::vector<std::vector<double>> columns = kernel.evaluate(events, results.minimum().values);
    for (std::size_t k = 0; k < shown.size(); ++k) {
      if (plots.size() == k)
        plots.push_back({std::ranges::min(columns[k]), std::ranges::max(columns[k]) + 1e-9});
      for (std::size_t i = 0; i < events.size(); ++i) {
        const std::optional<std::size_t> bin = plots[k].bin(columns[k][i]);
        if (!bin) continue;
        const double weight = events.weights()[i];
        plots[k].data[*bin] += sign * weight;
        plots[k].variance[*bin] += sign * sign * weight * weight;
        if (sign == 0)
          plots[k].fit[*bin] += weight * columns.back()[i] / part.integrator().initial().generated_events;
      }
    }
  };
  fill(part.data(), 1);
  if (part.background()) fill(*part.background(), -1);
  read_sample(sample_of(reaction, "accmc"), reaction.particles.size(),
              [&](const Events& events) { fill(events, 0); });

  std::string text = heading;
  for (std::size_t k = 0; k < plots.size(); ++k) text += plots[k].svg(shown[k].label);
  return text;
}

}  // namespace

std::string fit_page(Likelihood& likelihood, const Results& results) {
  std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{0}</title>
<style>body{{font:15px sans-serif;margin:2em}} td,th{{padding:.15em .8em;text-align:right}} svg{{width:395px;max-width:100%}}
path{{stroke:#111;fill:none}} .fit{{stroke:#2b6cb0;fill:#bee3f8}} text{{font-size:12px;text-anchor:middle}}</style>
<h1>{0}</h1>
<p>-2 ln L = {1:.3f}; the fit {2}, with error-matrix status {3}.</p>
<table><tr><th>Wave<th>Detected<th>Corrected for acceptance<th>Fraction
)",
                                 as_html(likelihood.model().configuration().file), results.minimum().value,
                                 results.minimum().has_converged ? "converged" : "did not converge",
                                 results.minimum().matrix_status());
  for (const Yield& yield : results.yields()) {
    page +=
        fmt::format("<tr><td>{}<td>{:.1f} ± {:.1f}<td>{:.1f} ± {:.1f}<td>{:.4f} ± {:.4f}\n",
                    as_html(yield.name), yield.detected.value, yield.detected.error, yield.corrected.value,
                    yield.corrected.error, yield.fraction.value, yield.fraction.error);
  }
  page +=
      "</table>\n<p>Crosses: data less background. Shaded: accepted Monte Carlo, weighted by the fit.</p>\n";
  for (ReactionLikelihood& part : likelihood.reactions()) page += reaction_plots(likelihood, part, results);
  return page + "</html>\n";
}

}  // namespace ampforge::pwa
