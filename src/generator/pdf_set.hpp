#pragma once

#include <string>
#include <vector>

#include "generator/pdf_alpha_s.hpp"
#include "generator/pdf_search.hpp"

namespace ampforge::generator {

/// One member of an LHAPDF6 set, as its files give it. PdfTable evaluates it.
struct PdfSet {
  enum class Extrapolation { continuation, nearest, error };

  std::string name;
  std::filesystem::path folder;
  int member = 0;
  int lhaid = 0;  ///< Of the member; 0 if the set has no number.

  std::vector<double> x;
  std::vector<double> q2;  ///< [GeV^2]. A knot stands twice where two subgrids meet.
  std::vector<int> flavours;
  std::vector<std::vector<double>> xf;  ///< By knot of q2; then by knot of x and, fastest, by flavour.

  bool cubic = true;  ///< Otherwise linear, in log x and log Q^2.
  Extrapolation extrapolation = Extrapolation::continuation;
  int force_positive = 0;  ///< 1 clips x f at zero, 2 at 1e-10.
  AlphaSKnots alpha_s;

  /// The lowest scale of the grid [GeV].
  [[nodiscard]] double q_min() const;
};

/// FOLDER/NAME_0000.dat for member 0.
[[nodiscard]] std::filesystem::path pdf_member_file(const PdfLocation& location);

/// Use as `read_pdf_set(find_pdf(settings))`. Throws InputError for a damaged or unsupported set.
[[nodiscard]] PdfSet read_pdf_set(const PdfLocation& location);

/// The set that the settings name. nn23lo1 is the default set with MadGraph's own alpha_s.
[[nodiscard]] PdfSet load_pdf_set(const Settings& settings);

}  // namespace ampforge::generator
