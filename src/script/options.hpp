#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ampforge::script {

/// What `set` changes outside a launch, under MadGraph's names.
struct Options {
  struct Physics {
    bool complex_mass_scheme = false;
    bool zerowidth_tchannel = true;
    std::string gauge = "unitary";
    int default_unset_couplings = 99;
    std::string ignore_six_quark_processes;  ///< A label, or "".

    bool operator==(const Physics&) const = default;
  };

  Physics physics;
  int nb_core = 0;  ///< 0 for all.

  /// `name` is one of `option_names`. Throws InputError.
  void set(std::string_view name, std::string_view value);
  [[nodiscard]] std::string describe() const;
};

/// In lower case: those honoured, those refused and those that change no event.
[[nodiscard]] const std::vector<std::string>& option_names();
[[nodiscard]] bool is_option(std::string_view name);

}  // namespace ampforge::script
