#pragma once

#include "generator/integrand.hpp"
#include "generator/pdf_members.hpp"
#include "generator/variation_list.hpp"
#include "io/event.hpp"

namespace ampforge::generator {

/// The weights that events would have with other scales and parton densities.
///
/// A weight is a product of the matrix element, the couplings of MLM merging's emissions, and the densities.
/// Each of the three takes far fewer values than there are variations, and is computed once for each.
class VariationWeights {
 public:
  /// Reads the PDF sets. Throws InputError.
  VariationWeights(const RunSetup& setup, const std::function<void(std::string_view)>& note);

  [[nodiscard]] const VariationList& list() const { return list_; }

  /// `events` were made from the workspace's rows, whose points and matrix elements it may overwrite.
  void add_weights(const Integrand& integrand, Workspace& workspace,
                   std::span<io::Event* const> events) const;

 private:
  struct Coupling {
    std::size_t alpha_s = 0;
    double factor = 1;
    int dyn = -1;

    bool operator==(const Coupling&) const = default;
  };
  struct Luminosity {
    std::size_t set = 0;
    double muf = 1, alps = 1;
    int dyn = -1;

    bool operator==(const Luminosity&) const = default;
  };
  /// Indices into the lists below.
  struct Product {
    std::size_t matrix_element = 0, emission = 0, luminosity = 0, member = 0;
  };
  /// By `dyn`; the first is the event's renormalisation scale.
  using Scales = std::array<double, 5>;

  void read_sets();
  void add_product(const Variation& variation);
  /// By row and then by coupling: alpha_s, and the matrix element up to a factor.
  [[nodiscard]] std::vector<std::pair<double, double>> matrix_elements(const Integrand& integrand,
                                                                       Workspace& workspace,
                                                                       std::span<const Scales> scales) const;
  void find_luminosity(const Luminosity& wanted, const WeightFactors& factors, const Scales& scales,
                       std::vector<double>& values, std::vector<double>& scratch) const;

  const RunSetup& setup_;
  VariationList list_;
  std::vector<PdfMembers> sets_;  ///< The first has the run's member alone.
  std::map<std::pair<std::filesystem::path, int>, std::pair<std::size_t, std::size_t>>
      places_;  ///< In `sets_`.
  std::vector<PlainAlphaS> alphas_;
  std::vector<Coupling> couplings_, emissions_;
  std::vector<Luminosity> luminosities_;
  std::vector<Product> products_;  ///< The first is the run's own.
};

}  // namespace ampforge::generator
