#pragma once

#include <string>

#include "pwa/fit/results.hpp"

namespace ampforge::pwa {

/// An HTML page, complete in itself, with the yields and each reaction's data against the fit.
[[nodiscard]] std::string fit_page(Likelihood& likelihood, const Results& results);

}  // namespace ampforge::pwa
