#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/event.hpp"

namespace ampforge::io {

/// `<event>` elements. Numbers have 11 significant digits, less their trailing zeros, and no padding: the
/// time that gzip takes grows with the bytes. Throws RunError for a number that is NaN or infinite.
[[nodiscard]] std::string format_events(std::span<const Event> events);

/// Text that an XML parser, and a reader that looks for tags line by line, both take as text.
/// Bytes that XML cannot hold become '?'.
[[nodiscard]] std::string xml_text(std::string_view text);

/// The same as a CDATA section on lines of its own. A space breaks up whatever looks like a tag or its end.
[[nodiscard]] std::string cdata_section(std::string_view lines);

}  // namespace ampforge::io
