#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/syntax.hpp"

namespace ampforge::model {

/// Names that no model can spell: the function that multiplies the momenta of two legs, numbered from 1, and
/// a propagator's width.
constexpr std::string_view dot_function = "P.P";
constexpr std::string_view propagator_width = "#width";

[[nodiscard]] Expression literal(std::complex<double> value);
[[nodiscard]] Expression variable(std::string_view name);
[[nodiscard]] Expression call_of(std::string_view function, std::vector<Expression> arguments);
/// Of no factors, 1.
[[nodiscard]] Expression product_of(std::vector<Expression> factors);
[[nodiscard]] Expression reciprocal(Expression divisor);

/// The name of the function that `node` calls, or "" if it is no call of a bare name.
[[nodiscard]] std::string_view callee_name(const Expression& node);

/// Equal only for equal expressions.
[[nodiscard]] std::string fingerprint(const Expression& node);

/// Each outermost part for which `rule` has a replacement is replaced.
[[nodiscard]] Expression rewritten(const Expression& node,
                                   const std::function<std::optional<Expression>(const Expression&)>& rule);

}  // namespace ampforge::model
