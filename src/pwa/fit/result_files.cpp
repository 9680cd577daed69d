#include <fmt/core.h>

#include "pwa/fit/results.hpp"

// AmpTools finds the parts of these files by their position, so every heading keeps its line.
namespace ampforge::pwa {

std::string Results::integral_file(std::size_t reaction) const {
  return format_integrals(configuration_->reactions[reaction], reactions_[reaction].integrals[0]);
}

std::string Results::fit_file() const {
  const std::vector<Reaction>& reactions = configuration_->reactions;
  std::string text;
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "{}\n+++ Reactions, Amplitudes, and Scale Parameters +++\n  {}\n", results_banner,
                 reactions.size());
  for (const Reaction& reaction : reactions) {
    fmt::format_to(out, "  {}\t{}\n", reaction.name, reaction.amplitudes.size());
    for (const Amplitude& amplitude : reaction.amplitudes) {
      const std::optional<std::size_t> scale = amplitude.scale_variable;
      fmt::format_to(out, "  {}\t{}\t{:.15g}\n", amplitude.name,
                     scale ? configuration_->variables[*scale].name : "-",
                     scale ? values_[*scale] : amplitude.scale);
    }
  }

  double total = 0;
  for (const ReactionResults& reaction : reactions_) total += reaction.likelihood;
  fmt::format_to(out, "+++ Likelihood Total and Partial Sums +++\n  {:.15g}\n", total);
  for (std::size_t r = 0; r < reactions.size(); ++r)
    fmt::format_to(out, "  {}\t{:.15g}\n", reactions[r].name, reactions_[r].likelihood);

  // Command 3 is HESSE, and status 4 an abnormal end.
  fmt::format_to(
      out,
      "+++ Fitter Information +++\n  lastMinuitCommand\t3\n  lastMinuitCommandStatus\t{}\n  "
      "eMatrixStatus\t{}\n"
      "  minuitPrecision\t0\n  minuitStrategy\t1\n  estDistToMinimum\t{:.15g}\n  bestMinimum\t{:.15g}\n",
      minimum_.has_converged ? 0 : 4, minimum_.matrix_status(), minimum_.distance, minimum_.value);

  const std::vector<std::pair<std::string, std::size_t>> listed = names();
  fmt::format_to(out, "{}\n  {}\n", results_parameter_heading, listed.size());
  for (const auto& row : listed) fmt::format_to(out, "  {}\t{:.15g}\n", row.first, values_[row.second]);
  for (const auto& row : listed) {
    for (const auto& column : listed)
      fmt::format_to(out, "  {:.15g}\t", covariance(row.second, column.second));
    text += '\n';
  }

  text += "+++ Normalization Integrals +++\n";
  for (std::size_t r = 0; r < reactions.size(); ++r)
    fmt::format_to(out, "  {}\n{}", reactions[r].name, integral_file(r));

  fmt::format_to(out, "+++ Below these two lines is a config file that is   +++\n{}\n",
                 results_configuration_heading);
  for (const Line& line : configuration_->lines) {
    if (line.keyword != "define" || line.word(0).find("beamconfig") != std::string::npos)
      text += line.text() + "\n";
  }
  return text;
}

std::string Results::seed_file() const {
  const std::vector<Variable>& variables = configuration_->variables;
  std::string text;
  for (const Reaction& reaction : configuration_->reactions) {
    for (const Amplitude& amplitude : reaction.amplitudes) {
      text += fmt::format("initialize {} cartesian {:.15g} {:.15g}{}{}\n", amplitude.name,
                          values_[amplitude.coefficient], values_[amplitude.coefficient + 1],
                          amplitude.is_real ? " real" : "",
                          variables[amplitude.coefficient].fixed ? " fixed" : "");
    }
  }
  for (const auto& [name, index] : configuration_->parameters) {
    const Variable& variable = variables[index];
    if (variable.fixed) continue;
    text += fmt::format("parameter {} {:.15g}", name, values_[index]);
    if (variable.is_bounded()) text += fmt::format(" bounded {} {}", variable.low, variable.high);
    if (variable.prior) text += fmt::format(" gaussian {} {}", variable.prior->mean, variable.prior->sigma);
    text += '\n';
  }
  return text;
}

}  // namespace ampforge::pwa
