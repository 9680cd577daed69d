#include <algorithm>

#include "io/root/bytes.hpp"
#include "io/root/object.hpp"

namespace ampforge::io::root {
namespace {

constexpr int deepest_nesting = 200;

template <class Map>
const typename Map::mapped_type& member_of(const Object& owner, const Map& members, const std::string& name) {
  const auto found = members.find(name);
  if (found == members.end()) throw Damage("a " + owner.class_name + " lacks its " + name);
  return found->second;
}

template <class Number>
void widen(const char* bytes, std::size_t step, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<double>(load_big_endian<Number>(bytes + i * step * sizeof(Number)));
  }
}

/// The type of a TArray's values; `base_class` for any other class.
int array_code(const std::string& class_name) {
  static const std::map<std::string, int> codes{{"TArrayC", int8},    {"TArrayS", int16},
                                                {"TArrayI", int32},   {"TArrayL64", int64},
                                                {"TArrayF", float32}, {"TArrayD", float64}};
  const auto found = codes.find(class_name);
  return found == codes.end() ? base_class : found->second;
}

class Decoder {
 public:
  Decoder(std::string_view record, std::size_t key_bytes, std::span<const Layout> layouts)
      : cursor_(record), origin_(key_bytes + reference_offset), layouts_(layouts) {}

  /// Adds the members of `class_name`, which is the object's class or one of its bases.
  void read_class(const std::string& class_name, Object& object) {
    if (class_name == "TObject") return skip_tobject();
    if (const int code = array_code(class_name); code != base_class) {
      object.numbers[Object::items] = read_numbers(code, cursor_.read<std::uint32_t>());
      return;
    }
    if (++depth_ > deepest_nesting) throw Damage("its objects nest too deeply");
    const std::size_t end = end_of(cursor_.read<std::uint32_t>());
    const int version = cursor_.read<std::uint16_t>();
    if (class_name == "TObjArray" || class_name == "TList") {
      read_collection(class_name == "TList", object);
    } else if (const Layout* layout = find_layout(class_name, version)) {
      for (const Member& member : layout->members) {
        if (!read_member(member, object)) break;
      }
    } else if (class_name.starts_with("TStreamer")) {
      read_class("TStreamerElement", object);
    }
    if (cursor_.position() > end) throw Damage("a " + class_name + " is longer than it declares");
    cursor_.seek(end);
    --depth_;
  }

 private:
  [[nodiscard]] std::size_t end_of(std::uint32_t byte_count) const {
    if ((byte_count & byte_count_flag) == 0) throw Damage("an object lacks its length");
    return cursor_.position() + (byte_count & ~byte_count_flag);
  }

  [[nodiscard]] const Layout* find_layout(const std::string& name, int version) const {
    for (const Layout& layout : layouts_) {
      if (layout.name == name && layout.version == version) return &layout;
    }
    const Layout* layout = built_in_layout(name);
    return layout != nullptr && (layout->version == version || name == "TStreamerInfo") ? layout : nullptr;
  }

  void skip_tobject() {
    constexpr std::uint32_t is_referenced = 0x10;
    cursor_.take(6);
    if ((cursor_.read<std::uint32_t>() & is_referenced) != 0) cursor_.take(2);
  }

  std::vector<double> read_numbers(int code, std::size_t count) {
    const std::string_view bytes = cursor_.take(std::min(count, cursor_.left() + 1) * number_bytes(code));
    std::vector<double> values(count);
    decode_numbers(code, bytes.data(), 1, values);
    return values;
  }

  void read_collection(bool is_list, Object& object) {
    skip_tobject();
    cursor_.read_string();
    const auto count = cursor_.read<std::uint32_t>();
    if (!is_list) cursor_.take(4);
    for (std::uint32_t i = 0; i < count; ++i) {
      object.elements.push_back(read_pointer());
      if (is_list) cursor_.read_string();
    }
  }

  /// False for a type that trees and histograms do without.
  bool read_member(const Member& member, Object& object) {
    const int element = member.code % fixed_array;
    if (member.is_base()) {
      read_class(member.name, object);
    } else if (member.code == string) {
      object.strings[member.name] = cursor_.read_string();
    } else if (member.code == pointer) {
      object.objects[member.name] = read_pointer();
    } else if (member.code >= inline_object && member.code <= inline_pointer) {
      Object inner{member.type_name.substr(0, member.type_name.find('*'))};
      read_class(inner.class_name, inner);
      object.objects[member.name] = std::make_shared<Object>(std::move(inner));
    } else if (member.code >= inline_object || number_bytes(element) == 0) {
      return false;
    } else if (member.code > counted_array) {
      const bool present = cursor_.read<std::uint8_t>() != 0;
      object.numbers[member.name] = read_numbers(element, present ? object.count(member.counter) : 0);
    } else {
      object.numbers[member.name] = read_numbers(element, member.code > fixed_array ? member.length : 1);
    }
    return true;
  }

  std::string read_class_name() {
    const std::size_t place = origin_ + cursor_.position();
    const auto tag = cursor_.read<std::uint32_t>();
    if (tag != new_class_tag) {
      // A class may have been introduced inside an object that was skipped; then this one is skipped too.
      const auto known = classes_.find(tag & ~known_class_flag);
      return known == classes_.end() ? "" : known->second;
    }
    std::string name;
    for (char letter = cursor_.read<char>(); letter != '\0'; letter = cursor_.read<char>()) name += letter;
    return classes_[place] = name;
  }

  ObjectPointer read_pointer() {
    const std::size_t place = origin_ + cursor_.position();
    const auto word = cursor_.read<std::uint32_t>();
    if ((word & byte_count_flag) == 0) {
      const auto known = objects_.find(word);
      return known == objects_.end() ? nullptr : known->second;
    }
    const std::size_t end = end_of(word);
    Object object{read_class_name()};
    const std::string& name = object.class_name;
    if (name == "TBasket") {
      object.strings[Object::items] = cursor_.take(end - cursor_.position());
    } else if (name.starts_with("TStreamer") || name.starts_with("TBranch") || name.starts_with("TLeaf") ||
               name == "TObjArray") {
      read_class(name, object);
    }
    if (cursor_.position() > end) throw Damage("a " + name + " is longer than it declares");
    cursor_.seek(end);
    return objects_[place] = std::make_shared<Object>(std::move(object));
  }

  Cursor cursor_;
  std::size_t origin_;
  std::span<const Layout> layouts_;
  std::map<std::size_t, std::string> classes_;
  std::map<std::size_t, ObjectPointer> objects_;
  int depth_ = 0;
};

}  // namespace

const std::vector<double>& Object::array(const std::string& member) const {
  return member_of(*this, numbers, member);
}

double Object::number(const std::string& member) const {
  if (array(member).size() != 1) throw Damage(member + " is no single number");
  return array(member).front();
}

std::uint64_t Object::count(const std::string& member) const {
  const double value = number(member);
  if (!(value >= 0 && value < 0x1p53)) throw Damage(member + " is out of range");
  return static_cast<std::uint64_t>(value);
}

const std::string& Object::text(const std::string& member) const { return member_of(*this, strings, member); }

const Object& Object::object(const std::string& member) const {
  const ObjectPointer& found = member_of(*this, objects, member);
  if (!found) throw Damage("a " + class_name + " lacks its " + member);
  return *found;
}

void decode_numbers(int code, const char* bytes, std::size_t step, std::span<double> values) {
  switch (code) {
    case float32: return widen<float>(bytes, step, values);
    case float64: return widen<double>(bytes, step, values);
    case int8: return widen<std::int8_t>(bytes, step, values);
    case int16: return widen<std::int16_t>(bytes, step, values);
    case int32:
    case counter: return widen<std::int32_t>(bytes, step, values);
    case uint8:
    case boolean: return widen<std::uint8_t>(bytes, step, values);
    case uint16: return widen<std::uint16_t>(bytes, step, values);
    case uint32:
    case flag_bits: return widen<std::uint32_t>(bytes, step, values);
    default: return widen<std::int64_t>(bytes, step, values);
  }
}

Object decode(std::string_view record, std::size_t key_bytes, const std::string& class_name,
              std::span<const Layout> layouts) {
  Object object{class_name};
  Decoder(record, key_bytes, layouts).read_class(class_name, object);
  return object;
}

std::vector<Layout> layouts_from(const Object& list) {
  std::vector<Layout> layouts;
  for (const ObjectPointer& info : list.elements) {
    if (!info || info->class_name != "TStreamerInfo") continue;
    Layout& layout =
        layouts.emplace_back(Layout{info->text("fName"), static_cast<int>(info->number("fClassVersion"))});
    for (const ObjectPointer& element : info->object("fElements").elements) {
      if (!element) continue;
      layout.members.push_back({static_cast<int>(element->number("fType")), element->text("fName"),
                                element->text("fTypeName"),
                                element->strings.contains("fCountName") ? element->text("fCountName") : "",
                                static_cast<int>(element->number("fArrayLength"))});
    }
  }
  return layouts;
}

}  // namespace ampforge::io::root
