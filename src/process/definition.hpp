#pragma once

#include <climits>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "process/labels.hpp"

namespace ampforge::process {

/// Of a subprocess, with each decayed particle replaced by its products.
constexpr int max_legs = 14;

/// A condition on one coupling order.
struct OrderLimit {
  int order = 0;  ///< Index into Model::orders, or `weighted`.
  int low = INT_MIN;
  int high = INT_MAX;

  /// The sum of all orders, each times its hierarchy.
  static constexpr int weighted = -1;

  [[nodiscard]] bool admits(int value) const { return value >= low && value <= high; }
  bool operator==(const OrderLimit&) const = default;
};

/// Which diagrams of a production or of one decay are kept. Particles are indices into Model::particles.
struct Selection {
  std::vector<OrderLimit> limits;   ///< On each diagram.
  std::vector<OrderLimit> squared;  ///< On each product of two diagrams.
  /// From a negative squared order: its bounds count from the lowest order that a product has.
  std::vector<OrderLimit> relative;
  std::vector<int> forbidden;    ///< `/`: in no propagator.
  std::vector<int> forbidden_s;  ///< `$$`: in no s-channel.
  std::vector<int> vetoed;       ///< `$`: not on shell in an s-channel.
  /// `> ... >`: a diagram has all s-channels of one of these lists.
  std::vector<std::vector<int>> required;

  bool operator==(const Selection&) const = default;
};

/// Helicities in ascending order, as an event file has them (a fermion's are doubled). Empty for all.
using Polarisation = std::vector<int>;

/// `{A}`, for a vector that decays: the part of its propagator that vanishes on shell.
constexpr int auxiliary_helicity = 99;

/// A parsed process string. Each leg lists the particles that its label stands for.
struct Definition {
  std::string text;
  std::vector<std::vector<int>> initial;
  std::vector<std::vector<int>> final;      ///< Before any decays.
  std::vector<Polarisation> polarisations;  ///< Of the initial legs, then the final ones.
  Selection selection;
  bool names_orders = false;  ///< It names a coupling order, which switches the default off.
  std::vector<Definition> decays;
  std::vector<OrderLimit> overall;    ///< After `@N` in a decay chain: on production and decays together.
  int number = 1;                     ///< `@N`.
  std::vector<int> no_six_quarks;     ///< See ParseOptions.
  std::vector<std::string> warnings;  ///< For the user: a decay that no particle takes, say.

  /// From `^2`, and as in MadGraph also from `==` and `>`.
  [[nodiscard]] bool has_squared_orders() const {
    return !selection.squared.empty() || !selection.relative.empty();
  }
};

struct ParseOptions {
  int number = 1;  ///< Without `@N`. MadGraph counts the `generate` and `add process` lines.
  /// MadGraph's default_unset_couplings: once a process names an order, the limit on the others.
  int unset_orders = 99;
  /// MadGraph's ignore_six_quark_processes: PDG codes of which no subprocess may have six or more.
  std::vector<int> no_six_quarks;
};

/// Parses what follows `generate` or `add process`, such as "p p > t t~ j QED=2, t > b w+". Throws
/// InputError.
[[nodiscard]] Definition parse_process(const model::Model& model, std::string_view text, const Labels& labels,
                                       const ParseOptions& options = {});

/// A command line's string: statements with `;` between them. Each is `define ...` or a process, which may
/// follow `generate` or `add process`. Throws InputError.
[[nodiscard]] std::vector<Definition> parse_processes(const model::Model& model, std::string_view text);

/// As `parse_processes`, for a string with only one process.
[[nodiscard]] Definition parse_process(const model::Model& model, std::string_view text);

}  // namespace ampforge::process
