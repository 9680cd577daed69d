#pragma once

#include <string_view>

#include "core/error.hpp"

// What a script hears when it asks for a program that MadGraph would call.
namespace ampforge::script {

constexpr std::string_view no_shower =
    "ampforge runs no shower, detector simulation or analysis. The LHE file is written all the same; give it "
    "to that program";

[[noreturn]] inline void refuse_madspin(std::string_view request) {
  throw InputError(
      "{} asks for MadSpin, which ampforge does not run; write the decays into the process, where they keep "
      "their "
      "spin correlations, as in 'generate p p > t t~, (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)'",
      request);
}

[[noreturn]] inline void refuse_fortran(std::string_view file) {
  throw InputError(
      "{} may hold Fortran of your own, which ampforge does not compile; move it away, and give your cuts "
      "and scales "
      "as expressions in the run card, with custom_cut and custom_scale (docs/settings.md)",
      file);
}

}  // namespace ampforge::script
