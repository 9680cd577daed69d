#include "process/polarisation.hpp"

#include <fmt/format.h>

#include <set>

#include "core/error.hpp"

namespace ampforge::process {

Polarisation parse_polarisation(std::string_view text, int spin) {
  const auto is_digit = [&](std::size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  std::set<int> helicities;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char sign = text[i];
    if ((sign == 't' || sign == 'a') && spin != 3)
      throw InputError("the polarisations T and A are for particles of spin 1");
    if (sign == 't') {
      helicities.insert({-1, 1});
    } else if (sign == 'a') {
      helicities.insert(auxiliary_helicity);
    } else if (sign == 'l' || sign == 'r') {
      helicities.insert(sign == 'l' ? -1 : 1);
    } else if (sign == '+' || sign == '-') {
      const int size = is_digit(i + 1) ? text[++i] - '0' : 1;
      helicities.insert(sign == '-' ? -size : size);
    } else if (is_digit(i)) {
      helicities.insert(sign - '0');
    } else if (sign != ',' && sign != ' ') {
      throw InputError("'{{{}}}' is no polarisation; use L, R, T, A, +, - or a helicity such as 0 or -2",
                       text);
    }
  }
  for (const int helicity : helicities) {
    const bool fermion = spin % 2 == 0;
    const bool exists =
        fermion ? helicity % 2 != 0 && std::abs(helicity) < spin : spin > 1 && 2 * std::abs(helicity) < spin;
    if (!exists && helicity != auxiliary_helicity) {
      throw InputError("a particle of spin {} has no polarisation {}",
                       fermion ? fmt::format("{}/2", spin - 1) : fmt::format("{}", spin / 2), helicity);
    }
  }
  return {helicities.begin(), helicities.end()};
}

std::string describe_polarisation(const Polarisation& helicities, int spin) {
  if (helicities.empty()) return "";
  if (spin == 3 && helicities == Polarisation{-1, 1}) return "{T}";
  std::string text;
  for (const int helicity : helicities) {
    text += text.empty() ? "{" : ",";
    if (helicity == auxiliary_helicity) {
      text += 'A';
    } else if (std::abs(helicity) == 1) {
      text += helicity < 0 ? 'L' : 'R';
    } else {
      text += std::to_string(helicity);
    }
  }
  return text + "}";
}

}  // namespace ampforge::process
