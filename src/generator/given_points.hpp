#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amplitude/matrix_element.hpp"
#include "process/named_subprocess.hpp"

namespace ampforge::generator {

/// Relative to the total energy. It admits momenta typed with six digits.
constexpr double momentum_tolerance = 2e-5;

/// What is wrong with a point, or nothing.
[[nodiscard]] std::string fault_of(std::span<const double> point, const model::Model& model,
                                   std::span<const process::Leg> legs);

/// Points, one a line, with E px py pz [GeV] of each leg; `#` starts a comment. Returns the numbers in that
/// order. Throws InputError, naming the line, if a point is malformed, off shell or does not conserve
/// momentum.
[[nodiscard]] std::vector<double> read_momenta(const std::filesystem::path& path, const model::Model& model,
                                               std::span<const process::Leg> legs);

/// The squared matrix element at each point, in the frame given and with the card's alpha_s. It sets
/// Options::beams_along_z itself. Throws InputError if one is not finite.
[[nodiscard]] std::vector<double> evaluate_points(const model::Model& model,
                                                  const amplitude::MatrixElement& matrix_element,
                                                  std::span<const double> momenta, std::string_view device,
                                                  amplitude::Options options);

/// As `evaluate_points`, summed over the subprocess's terms, with the momenta in the order of its legs.
[[nodiscard]] std::vector<double> evaluate_subprocess(const model::Model& model,
                                                      const process::NamedSubprocess& subprocess,
                                                      std::span<const double> momenta,
                                                      std::string_view device,
                                                      amplitude::Precision precision);

}  // namespace ampforge::generator
