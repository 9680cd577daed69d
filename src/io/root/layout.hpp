#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::io::root {

/// ROOT's codes for the type of a member. A number's code plus `fixed_array` or `counted_array` is an
/// array's.
enum TypeCode : int {
  base_class = 0,
  int8 = 1,
  int16 = 2,
  int32 = 3,
  long_integer = 4,
  float32 = 5,
  counter = 6,
  float64 = 8,
  uint8 = 11,
  uint16 = 12,
  uint32 = 13,
  unsigned_long = 14,
  flag_bits = 15,
  int64 = 16,
  uint64 = 17,
  boolean = 18,
  fixed_array = 20,
  counted_array = 40,
  inline_object = 61,
  inline_any = 62,
  inline_pointer = 63,
  pointer = 64,
  string = 65,
  base_tobject = 66,
  base_tnamed = 67,
};

/// Bytes in a file of the number with this code; 0 if it is no number.
[[nodiscard]] std::size_t number_bytes(int code);

struct Member {
  int code = base_class;
  std::string name;
  std::string type_name;
  std::string counter;  ///< The member that holds the length of a counted array.
  int length = 0;       ///< Of a fixed array.

  [[nodiscard]] bool is_base() const { return type_name == "BASE"; }
};

/// The members of one version of a class, in the order in which they are stored.
struct Layout {
  std::string name;
  int version = 0;
  std::uint32_t checksum = 0;
  std::vector<Member> members;
};

/// The classes that make up a tree of flat branches, as ROOT has stored them since 6.14.
[[nodiscard]] const std::vector<Layout>& tree_layouts();

/// One of `tree_layouts` or of the classes in which a file describes its other classes; null if neither.
[[nodiscard]] const Layout* built_in_layout(std::string_view name);

}  // namespace ampforge::io::root
