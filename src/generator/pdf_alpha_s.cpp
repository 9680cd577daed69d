#include "generator/pdf_alpha_s.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

using std::numbers::pi;

constexpr double lowest_q2 = 0.5;     // [GeV^2]; lower scales are extrapolated.
constexpr double highest_q2 = 1e12;   // [GeV^2]
constexpr double log_q2_step = 0.02;  // Keeps the interpolation within 1e-5 of the function.

AlphaSKnots listed_knots(const PdfInfo& info) {
  AlphaSKnots knots{info.numbers("AlphaS_Qs"), info.numbers("AlphaS_Vals")};
  std::vector<double>& q = knots.q2;
  const bool usable = q.size() >= 2 && q.size() == knots.values.size() && q[0] > 0 && q[0] < q.back() &&
                      std::ranges::is_sorted(q) && std::ranges::min(knots.values) > 0;
  if (!usable) {
    throw InputError("{}: AlphaS_Qs must rise, with one positive entry of AlphaS_Vals for each",
                     info.source("AlphaS_Qs"));
  }
  for (double& scale : q) scale *= scale;
  return knots;
}

/// d alpha_s / d ln Q^2 = -alpha_s^2 (b0 + b1 alpha_s + ...) in MS-bar, with the terms beyond `loops` zero.
std::array<double, 4> beta_coefficients(double nf, int loops) {
  constexpr double zeta3 = 1.2020569031595942;
  std::array<double, 4> b{11 - 2 * nf / 3, 102 - 38 * nf / 3, 2857. / 2 - 5033 * nf / 18 + 325 * nf * nf / 54,
                          149753. / 6 + 3564 * zeta3 - (1078361. / 162 + 6508 * zeta3 / 27) * nf +
                              (50065. / 162 + 6472 * zeta3 / 81) * nf * nf + 1093 * nf * nf * nf / 729};
  for (int i = 0; i < 4; ++i) b.at(i) = i < loops ? b.at(i) / std::pow(4 * pi, i + 1) : 0;
  return b;
}

/// A range of scales with one number of flavours.
struct Stretch {
  int flavours = 0;
  double low = 0, high = 0;  ///< [GeV^2]

  [[nodiscard]] std::vector<double> knots() const {
    const int steps = 3 + static_cast<int>(std::log(high / low) / log_q2_step);
    std::vector<double> q2;
    q2.reserve(steps + 1);
    for (int i = 0; i < steps; ++i) q2.push_back(low * std::pow(high / low, static_cast<double>(i) / steps));
    q2.push_back(high);
    return q2;
  }
};

/// The entry with the prefix AlphaS_ wins over the one without.
double prefixed(const PdfInfo& info, const std::string& key, double otherwise) {
  return info.number("AlphaS_" + key, info.number(key, otherwise));
}

/// The first and last stretch reach to the ends of the table.
std::vector<Stretch> stretches(const PdfInfo& info, int fewest, int most) {
  const int limit = static_cast<int>(std::clamp(prefixed(info, "NumFlavors", 6), 3.0, 6.0));
  if (info.word("AlphaS_FlavorScheme", info.word("FlavorScheme", "variable")) == "fixed") {
    return {{limit, lowest_q2, highest_q2}};
  }
  const std::array<std::string, 3> quarks{"Charm", "Bottom", "Top"};
  const std::array<double, 3> default_masses{1.29, 4.19, 172.9};  // LHAPDF's
  std::vector<Stretch> result{{std::min(fewest, limit), lowest_q2, highest_q2}};
  for (int nf = fewest + 1; nf <= std::min(most, limit); ++nf) {
    const std::string& quark = quarks.at(nf - 4);
    const double threshold = std::pow(
        prefixed(info, "Threshold" + quark, prefixed(info, "M" + quark, default_masses.at(nf - 4))), 2);
    if (threshold >= highest_q2) break;
    if (threshold > result.back().low) {
      result.back().high = threshold;
      result.push_back({nf, threshold, highest_q2});
    }
    result.back().flavours = nf;
  }
  return result;
}

/// The expansion in 1 / ln(Q^2 / Lambda^2).
double expanded(double q2, double lambda, int flavours, int loops) {
  const auto [b0, b1, b2, b3] = beta_coefficients(flavours, loops);
  const double t = std::log(q2 / (lambda * lambda));
  const double l = std::log(t);
  const double y = 1 / (b0 * b0 * t);
  double sum = 1 - b1 * l * y;
  if (loops > 2) sum += (b1 * b1 * (l * l - l - 1) + b0 * b2) * y * y;
  if (loops > 3) {
    sum -=
        (b1 * b1 * b1 * (l * l * l - 2.5 * l * l - 2 * l + 0.5) + 3 * b0 * b1 * b2 * l - 0.5 * b0 * b0 * b3) *
        y * y * y;
  }
  return sum / (b0 * t);
}

AlphaSKnots analytic_knots(const PdfInfo& info, int loops) {
  const auto key = [](int nf) { return fmt::format("AlphaS_Lambda{}", nf); };
  int fewest = 3;
  int most = 5;
  while (fewest < 5 && !info.has(key(fewest))) ++fewest;
  while (most > fewest && !info.has(key(most))) --most;
  AlphaSKnots knots;
  for (const Stretch& stretch : stretches(info, fewest, most)) {
    const double lambda = info.number(key(std::min(stretch.flavours, most)));
    for (const double q2 : stretch.knots()) {
      knots.q2.push_back(q2);
      knots.values.push_back(expanded(q2, lambda, stretch.flavours, loops));
    }
  }
  return knots;
}

/// Runge-Kutta steps of the renormalisation-group equation.
double evolved(double alpha, double from_q2, double to_q2, int flavours, int loops) {
  const std::array<double, 4> b = beta_coefficients(flavours, loops);
  const auto slope = [&](double a) { return -a * a * (b[0] + a * (b[1] + a * (b[2] + a * b[3]))); };
  const double distance = std::log(to_q2 / from_q2);
  const int steps = 1 + static_cast<int>(std::abs(distance) / log_q2_step);
  const double h = distance / steps;
  for (int i = 0; i < steps; ++i) {
    const double k1 = slope(alpha);
    const double k2 = slope(alpha + h / 2 * k1);
    const double k3 = slope(alpha + h / 2 * k2);
    alpha += h / 6 * (k1 + 2 * k2 + 2 * k3 + slope(alpha + h * k3));
  }
  return alpha;
}

/// Across the threshold, at the quark's MS-bar mass, between `light` flavours and one more.
/// As in LHAPDF, the terms go one order beyond the running.
double matched(double alpha, int light, bool upwards, int loops) {
  const double a = alpha / pi;
  const double change =
      (loops > 1 ? 11. / 72 * a * a : 0) + (loops > 2 ? (0.972057 - 0.0846515 * light) * a * a * a : 0);
  return alpha * (upwards ? 1 - change : 1 + change);
}

AlphaSKnots evolved_knots(const PdfInfo& info, int loops) {
  const bool own_reference = info.has("AlphaS_Reference") && info.has("AlphaS_MassReference");
  const double known = info.number(own_reference ? "AlphaS_Reference" : "AlphaS_MZ");
  const double known_q2 =
      std::pow(own_reference ? info.number("AlphaS_MassReference") : info.number("MZ", 91.1876), 2);
  if (known_q2 <= lowest_q2 || known_q2 >= highest_q2) {
    throw InputError("{}: the reference scale of alpha_s is out of range", info.source("MZ"));
  }
  const std::vector<Stretch> all = stretches(info, 3, 6);
  const auto home = std::ranges::find_if(all, [&](const Stretch& s) { return known_q2 <= s.high; });
  AlphaSKnots knots;
  for (auto stretch = all.begin(); stretch != all.end(); ++stretch) {
    double alpha = known;
    double at = known_q2;
    const bool upwards = stretch > home;
    for (auto crossed = home; crossed != stretch; crossed += upwards ? 1 : -1) {
      const double edge = upwards ? crossed->high : crossed->low;
      alpha = matched(evolved(alpha, at, edge, crossed->flavours, loops),
                      crossed->flavours - (upwards ? 0 : 1), upwards, loops);
      at = edge;
    }
    for (const double q2 : stretch->knots()) {
      alpha = evolved(alpha, at, q2, stretch->flavours, loops);
      at = q2;
      knots.q2.push_back(q2);
      knots.values.push_back(alpha);
    }
  }
  return knots;
}

}  // namespace

double AlphaSKnots::exponent_below() const {
  const auto second = std::ranges::upper_bound(q2, q2[0]) - q2.begin();
  return std::log(values[second] / values[0]) / std::log(q2[second] / q2[0]);
}

AlphaSKnots alpha_s_knots(const PdfInfo& info) {
  const std::string type = info.word("AlphaS_Type", "analytic");
  const std::string& source = info.source("AlphaS_Type");
  if (type == "ipol") return listed_knots(info);
  if (type != "analytic" && type != "ode")
    throw InputError("{}: AlphaS_Type '{}' is not supported", source, type);
  // LHAPDF counts loops here, and takes order 0 for a coupling that does not run.
  const int loops = static_cast<int>(std::clamp(info.number("AlphaS_OrderQCD", 5), 0.0, 5.0));
  if (loops == 0) return {{lowest_q2, highest_q2}, std::vector(2, info.number("AlphaS_MZ"))};
  AlphaSKnots knots = type == "ode" ? evolved_knots(info, loops) : analytic_knots(info, loops);
  if (!std::ranges::all_of(knots.values, [](double value) { return value > 0 && value < 100; })) {
    throw InputError("{}: alpha_s diverges above {:.2} GeV; check its entries", source, std::sqrt(lowest_q2));
  }
  return knots;
}

}  // namespace ampforge::generator
