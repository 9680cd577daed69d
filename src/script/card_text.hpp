#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ampforge::script {

enum class CardKind : std::uint8_t { unknown, banner, run, param, shower, madspin, reweight, fortran };

/// Told by the contents, as a script gives nothing but a path. `shower` covers detectors and analyses too.
[[nodiscard]] CardKind kind_of_card(std::string_view text);

/// The text of an element of a banner or an event file's header, such as "slha". Tags ignore case.
[[nodiscard]] std::optional<std::string> banner_block(std::string_view banner, std::string_view tag);

/// The name that a line of a run card sets, or "".
[[nodiscard]] std::string run_entry_name(std::string_view line);
[[nodiscard]] bool has_run_entry(std::string_view card, std::string_view name);

/// A run card in which the setting `name`, in lower case, has this value. The other lines stay as they are.
[[nodiscard]] std::string with_run_entry(std::string_view card, std::string_view name,
                                         std::string_view value);

}  // namespace ampforge::script
