#include "io/root/file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/root/compression.hpp"

namespace ampforge::io::root {
namespace {

// A version above these marks 64-bit addresses.
constexpr std::uint32_t wide_file_version = 1'000'000;
constexpr std::uint16_t wide_record_version = 1000;
constexpr std::size_t header_bytes = 64;
constexpr std::size_t folder_head_bytes = 42;

}  // namespace

Key::Key(Cursor& cursor) : record_bytes(cursor.read<std::uint32_t>()) {
  const bool wide = cursor.read<std::uint16_t>() > wide_record_version;
  object_bytes = cursor.read<std::uint32_t>();
  cursor.take(4);  // The date.
  key_bytes = cursor.read<std::uint16_t>();
  cycle = cursor.read<std::uint16_t>();
  position = cursor.read_address(wide);
  cursor.read_address(wide);
  class_name = cursor.read_string();
  name = cursor.read_string();
  cursor.read_string();
}

File::File(const std::filesystem::path& path)
    : path_(path), file_(std::fopen(path.c_str(), "re"), std::fclose) {
  if (!file_) throw InputError("cannot read {}: {}", path_, std::generic_category().message(errno));
  size_ = is_regular_file(path) ? file_size(path) : 0;
  if (size_ < header_bytes || bytes(0, 4) != "root") throw InputError("{} is no ROOT file", path_);
  std::string part = "its header";
  try {
    const std::string header = bytes(4, header_bytes - 4);
    Cursor cursor(header);
    const bool wide = cursor.read<std::uint32_t>() > wide_file_version;
    const std::uint64_t begin = cursor.read<std::uint32_t>();
    const std::uint64_t end = cursor.read_address(wide);
    if (end > size_) throw InputError("{} is cut short: it has {} of its {} bytes", path_, size_, end);
    cursor.read_address(wide);
    cursor.take(8);  // The free space.
    const auto name_bytes = cursor.read<std::uint32_t>();
    cursor.take(5);  // Address width and compression.
    const std::uint64_t descriptions = cursor.read_address(wide);
    const auto description_bytes = cursor.read<std::uint32_t>();

    part = "its list of objects";
    keys_ = keys_of_folder(begin + name_bytes);
    if (descriptions == 0) return;
    part = fmt::format("its class descriptions at byte {}", descriptions);
    const std::string record = bytes(descriptions, description_bytes);
    Cursor key(record);
    layouts_ = layouts_from(read(Key(key)));
  } catch (const Damage& damage) {
    fail(part, damage);
  }
}

std::string File::bytes(std::uint64_t position, std::uint64_t count) const {
  if (position > size_ || count > size_ - position) throw Damage("it lies past the end of the file");
  std::string result(count, '\0');
  if (pread(fileno(file_.get()), result.data(), count, static_cast<off_t>(position)) !=
      static_cast<ssize_t>(count)) {
    throw RunError("cannot read {}: {}", path_, std::generic_category().message(errno));
  }
  return result;
}

void File::fail(const std::string& part, const Damage& damage) const {
  throw InputError("{} is damaged in {}: {}", path_, part, damage.what());
}

std::vector<Key> File::keys_of_folder(std::uint64_t position) const {
  const std::string folder = bytes(position, folder_head_bytes);
  Cursor cursor(folder);
  const bool wide = cursor.read<std::uint16_t>() > wide_record_version;
  cursor.take(8);  // Two dates.
  const auto list_bytes = cursor.read<std::uint32_t>();
  cursor.take(wide ? 20 : 12);  // The length of its name, its own address and its parent's.
  const std::uint64_t list_position = cursor.read_address(wide);
  if (list_position == 0) throw Damage("the program that wrote it did not close it");

  const std::string list = bytes(list_position, list_bytes);
  cursor = Cursor(list);
  static_cast<void>(Key(cursor));
  std::vector<Key> keys;
  for (auto count = cursor.read<std::uint32_t>(); count > 0; --count) keys.emplace_back(cursor);
  return keys;
}

Object File::read(const Key& key) const {
  const std::string stored = bytes(key.position + key.key_bytes, key.record_bytes - key.key_bytes);
  return decode(decompress(stored, key.object_bytes), key.key_bytes, key.class_name, layouts_);
}

Object File::object(const std::string& name, const std::vector<std::string>& classes) const {
  std::vector<Key> keys = keys_;
  std::uint64_t position = 0;
  try {
    for (std::string_view rest = name;;) {
      const std::string_view first = rest.substr(0, rest.find('/'));
      const Key* newest = nullptr;
      std::vector<std::string> names;
      for (const Key& key : keys) {
        names.push_back(key.name);
        if (key.name == first && (newest == nullptr || key.cycle > newest->cycle)) newest = &key;
      }
      if (newest == nullptr) {
        throw InputError("{} holds nothing named '{}'{}", path_, name,
                         names.size() == 1 ? ", only '" + names[0] + "'" : suggestion(first, names));
      }
      position = newest->position;
      if (first.size() < rest.size() && newest->class_name.starts_with("TDirectory")) {
        rest.remove_prefix(first.size() + 1);
        keys = keys_of_folder(position + newest->key_bytes);
      } else if (first.size() == rest.size() && std::ranges::any_of(classes, [&](const std::string& wanted) {
                   return newest->class_name.starts_with(wanted);
                 })) {
        return read(*newest);
      } else {
        throw InputError("{}: '{}' is a {}, where a {} is needed", path_, first, newest->class_name,
                         classes[0]);
      }
    }
  } catch (const Damage& damage) {
    fail(fmt::format("'{}' at byte {}", name, position), damage);
  }
}

Histogram File::histogram(const std::string& name) const {
  const Object stored = object(name, {"TH1"});
  try {
    const Object& axis = stored.object("fXaxis");
    const std::vector<double>& cells = stored.array(Object::items);
    const std::uint64_t bins = axis.count("fNbins");
    if (bins == 0 || cells.size() != bins + 2) throw Damage("its axis and its contents disagree");
    Histogram result{axis.object("fXbins").array(Object::items), {cells.begin() + 1, cells.end() - 1}};
    if (result.edges.empty()) {
      for (std::uint64_t i = 0; i <= bins; ++i) {
        result.edges.push_back(std::lerp(axis.number("fXmin"), axis.number("fXmax"),
                                         static_cast<double>(i) / static_cast<double>(bins)));
      }
    }
    if (result.edges.size() != bins + 1 || !std::ranges::is_sorted(result.edges)) {
      throw Damage("its bin edges are out of order");
    }
    return result;
  } catch (const Damage& damage) {
    fail(fmt::format("'{}'", name), damage);
  }
}

}  // namespace ampforge::io::root
