#pragma once

#include <string>
#include <string_view>

namespace ampforge::io {

/// Text that an XML or HTML parser, and a reader that looks for tags line by line, all take as text.
/// Bytes that XML cannot hold become '?'.
[[nodiscard]] std::string xml_text(std::string_view text);

/// The same between quotes of either kind.
[[nodiscard]] std::string xml_attribute(std::string_view text);

/// The same as a CDATA section on lines of its own. A space breaks up whatever looks like a tag or its end.
[[nodiscard]] std::string cdata_section(std::string_view lines);

}  // namespace ampforge::io
