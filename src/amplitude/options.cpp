#include "amplitude/options.hpp"

#include <array>

#include "core/error.hpp"

namespace ampforge::amplitude {

std::string_view name(Precision precision) {
  constexpr std::array names{"f64", "mixed", "f32"};
  return names[static_cast<std::size_t>(precision)];
}

Precision parse_precision(std::string_view text) {
  for (const Precision precision : {Precision::f64, Precision::mixed, Precision::f32}) {
    if (text == name(precision)) return precision;
  }
  throw InputError("unknown precision '{}'; use f64, mixed or f32", text);
}

}  // namespace ampforge::amplitude
