#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/root/layout.hpp"

namespace ampforge::io::root {

struct Object;
using ObjectPointer = std::shared_ptr<const Object>;

/// A stored object of any class, with the members of its base classes among its own.
/// A TArray keeps its values under `items`.
struct Object {
  static constexpr const char* items = "items";

  std::string class_name;
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::string> strings;
  std::map<std::string, ObjectPointer> objects;
  std::vector<ObjectPointer> elements;  ///< Of a collection; some may be null.

  /// These throw Damage if the member is missing.
  [[nodiscard]] const std::vector<double>& array(const std::string& member) const;
  [[nodiscard]] double number(const std::string& member) const;
  [[nodiscard]] std::uint64_t count(const std::string& member) const;
  [[nodiscard]] const std::string& text(const std::string& member) const;
  [[nodiscard]] const Object& object(const std::string& member) const;
};

/// Flags in the words that frame a stored object.
constexpr std::uint32_t byte_count_flag = 0x40000000;
constexpr std::uint32_t known_class_flag = 0x80000000;
constexpr std::uint32_t new_class_tag = 0xFFFFFFFF;
/// A reference to an object is its offset from the start of the record's key, plus this.
constexpr std::size_t reference_offset = 2;

/// Converts stored numbers of type `code`, every `step`-th one from the first.
void decode_numbers(int code, const char* bytes, std::size_t step, std::span<double> values);

/// The object in a record whose key has `key_bytes`. Members that `layouts` do not explain are left out.
/// A basket inside a tree keeps its bytes as the string `items`. Throws Damage.
[[nodiscard]] Object decode(std::string_view record, std::size_t key_bytes, const std::string& class_name,
                            std::span<const Layout> layouts);

/// The record for an object of built-in classes. Members that it lacks are zero or empty.
[[nodiscard]] std::string encode(const Object& object, std::size_t key_bytes);

/// Between layouts and the list of TStreamerInfo that stands for them in a file.
[[nodiscard]] std::vector<Layout> layouts_from(const Object& list);
[[nodiscard]] Object describe(std::span<const Layout> layouts);

}  // namespace ampforge::io::root
