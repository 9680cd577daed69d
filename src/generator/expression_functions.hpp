#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kinematics/four_vector.hpp"

/// The values and functions of users' expressions.
namespace ampforge::generator::expression {

using Particles = std::vector<kinematics::FourVector>;
using Value = std::variant<graph::Real, graph::Mask, Particles>;

/// These throw InputError for a value of another type; `user` is what needs it.
[[nodiscard]] graph::Real as_number(const Value& value, std::string_view user);
[[nodiscard]] graph::Mask as_truth(const Value& value, std::string_view user);
[[nodiscard]] const Particles& as_particles(const Value& value, std::string_view user);

/// Number `rank` by falling pT, or by rising pT if that is negative. Empty if there are fewer.
[[nodiscard]] Particles ranked(const Particles& particles, int rank);

[[nodiscard]] graph::Real power(const graph::Real& base, const graph::Real& exponent);

[[nodiscard]] std::vector<std::string> function_names();

/// `name` is one of those. Throws InputError if the arguments do not fit.
[[nodiscard]] graph::Real call(std::string_view name, std::span<const Value> arguments);

}  // namespace ampforge::generator::expression
