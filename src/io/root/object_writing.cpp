#include "io/root/bytes.hpp"
#include "io/root/object.hpp"

namespace ampforge::io::root {
namespace {

template <class Map>
typename Map::mapped_type value_or_empty(const Map& members, const std::string& name) {
  const auto found = members.find(name);
  return found == members.end() ? typename Map::mapped_type{} : found->second;
}

class Encoder {
 public:
  explicit Encoder(std::size_t key_bytes) : origin_(key_bytes + reference_offset) {}

  void write_class(const std::string& class_name, const Object& object) {
    constexpr std::uint32_t live_on_heap = 0x03000000;
    if (class_name == "TObject") return append_big_endian(bytes, std::uint16_t{1}, 0U, live_on_heap);
    if (class_name.starts_with("TArray")) return append_big_endian(bytes, 0U);
    const std::size_t start = open_count();
    if (class_name == "TObjArray" || class_name == "TList") {
      write_collection(class_name == "TList", object);
    } else {
      const Layout& layout = *built_in_layout(class_name);
      // A class outside ROOT's own hierarchy is known by its checksum.
      if (class_name.starts_with("ROOT::")) {
        append_big_endian(bytes, std::uint16_t{0}, layout.checksum);
      } else {
        append_big_endian(bytes, static_cast<std::uint16_t>(layout.version));
      }
      for (const Member& member : layout.members) write_member(member, object);
    }
    close_count(start);
  }

  std::string bytes;

 private:
  std::size_t open_count() {
    append_big_endian(bytes, 0U);
    return bytes.size() - 4;
  }

  void close_count(std::size_t start) {
    store_big_endian(&bytes[start], static_cast<std::uint32_t>(bytes.size() - start - 4) | byte_count_flag);
  }

  void write_number(int code, double value) {
    if (code == float32) return append_big_endian(bytes, static_cast<float>(value));
    if (code == float64) return append_big_endian(bytes, value);
    append_big_endian(bytes, static_cast<std::int64_t>(value));
    bytes.erase(bytes.size() - 8, 8 - number_bytes(code));
  }

  void write_collection(bool is_list, const Object& object) {
    append_big_endian(bytes, static_cast<std::uint16_t>(is_list ? 5 : 3));
    write_class("TObject", object);
    append_string(bytes, "");
    append_big_endian(bytes, static_cast<std::uint32_t>(object.elements.size()));
    if (!is_list) append_big_endian(bytes, 0U);
    for (const ObjectPointer& element : object.elements) {
      write_pointer(element.get());
      if (is_list) append_string(bytes, "");
    }
  }

  void write_member(const Member& member, const Object& object) {
    const std::vector<double> numbers = value_or_empty(object.numbers, member.name);
    const ObjectPointer inner = value_or_empty(object.objects, member.name);
    if (member.is_base()) {
      write_class(member.name, object);
    } else if (member.code == string) {
      append_string(bytes, value_or_empty(object.strings, member.name));
    } else if (member.code == pointer) {
      write_pointer(inner.get());
    } else if (member.code >= inline_object) {
      write_class(member.type_name, inner ? *inner : Object{});
    } else if (member.code > counted_array) {
      bytes += static_cast<char>(!numbers.empty());
      for (const double value : numbers) write_number(member.code - counted_array, value);
    } else {
      write_number(member.code, numbers.empty() ? 0 : numbers.front());
    }
  }

  void write_pointer(const Object* object) {
    if (object == nullptr) return append_big_endian(bytes, 0U);
    const auto [place, is_new] = places_.try_emplace(object, origin_ + bytes.size());
    if (!is_new) return append_big_endian(bytes, place->second);
    const std::size_t start = open_count();
    const auto [known, is_new_class] = classes_.try_emplace(object->class_name, origin_ + bytes.size());
    append_big_endian(bytes, is_new_class ? new_class_tag : known->second | known_class_flag);
    if (is_new_class) bytes += object->class_name + '\0';
    write_class(object->class_name, *object);
    close_count(start);
  }

  std::size_t origin_;
  std::map<const Object*, std::uint32_t> places_;
  std::map<std::string, std::uint32_t> classes_;
};

std::string element_class(const Member& member) {
  if (member.is_base()) return "TStreamerBase";
  switch (member.code) {
    case inline_object: return "TStreamerObject";
    case inline_any: return "TStreamerObjectAny";
    case pointer: return "TStreamerObjectPointer";
    case string: return "TStreamerString";
    default: return member.code > counted_array ? "TStreamerBasicPointer" : "TStreamerBasicType";
  }
}

ObjectPointer describe_member(const Layout& owner, const Member& member) {
  Object element{element_class(member)};
  element.strings = {{"fName", member.name},
                     {"fTypeName", member.type_name},
                     {"fCountName", member.counter},
                     {"fCountClass", owner.name}};
  element.numbers["fType"].push_back(member.code);
  element.numbers["fSize"].push_back(static_cast<double>(number_bytes(member.code)));
  element.numbers["fCountVersion"].push_back(owner.version);
  if (member.is_base()) {
    const Layout& base = *built_in_layout(member.name);
    element.numbers["fBaseVersion"].push_back(base.version);
    element.numbers["fMaxIndex1"].push_back(base.checksum);
  }
  return std::make_shared<Object>(std::move(element));
}

}  // namespace

std::string encode(const Object& object, std::size_t key_bytes) {
  Encoder encoder(key_bytes);
  encoder.write_class(object.class_name, object);
  return std::move(encoder.bytes);
}

Object describe(std::span<const Layout> layouts) {
  Object list{"TList"};
  for (const Layout& layout : layouts) {
    Object members{"TObjArray"};
    for (const Member& member : layout.members) members.elements.push_back(describe_member(layout, member));
    Object info{"TStreamerInfo"};
    info.strings["fName"] = layout.name;
    info.numbers["fCheckSum"].push_back(layout.checksum);
    info.numbers["fClassVersion"].push_back(layout.version);
    info.objects["fElements"] = std::make_shared<Object>(std::move(members));
    list.elements.push_back(std::make_shared<Object>(std::move(info)));
  }
  return list;
}

}  // namespace ampforge::io::root
