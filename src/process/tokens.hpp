#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::process {

/// Words in lower case. Each of , ( ) / | $ $$ @ and each run of < = > is a word of its own, except within
/// braces, which stay with the name before them.
[[nodiscard]] std::vector<std::string> tokenise(std::string_view text);

[[nodiscard]] std::optional<int> parse_integer(std::string_view word);

}  // namespace ampforge::process
