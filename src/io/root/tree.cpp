#include "io/root/tree.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/root/compression.hpp"

namespace ampforge::io::root {
namespace {

/// The type of the branch's values; `base_class` unless it is one leaf of plain numbers.
int value_code(const Object& branch) {
  static const std::map<std::string, int> codes{{"TLeafO", boolean}, {"TLeafB", int8},   {"TLeafS", int16},
                                                {"TLeafI", int32},   {"TLeafL", int64},  {"TLeafG", int64},
                                                {"TLeafF", float32}, {"TLeafD", float64}};
  if (branch.class_name != "TBranch") return base_class;
  const std::vector<ObjectPointer>& leaves = branch.object("fLeaves").elements;
  if (leaves.size() != 1 || !leaves[0] || !codes.contains(leaves[0]->class_name)) return base_class;
  const int code = codes.at(leaves[0]->class_name);
  return code <= int32 && leaves[0]->number("fIsUnsigned") != 0 ? code + uint8 - int8 : code;
}

std::uint64_t address_at(const std::vector<double>& values, std::size_t index) {
  if (index >= values.size() || !(values[index] >= 0 && values[index] < 0x1p53)) {
    throw Damage("its address is missing");
  }
  return static_cast<std::uint64_t>(values[index]);
}

}  // namespace

Branch::Branch(std::shared_ptr<const File> file, ObjectPointer branch, std::string description)
    : file_(std::move(file)), branch_(std::move(branch)), description_(std::move(description)) {
  try {
    code_ = value_code(*branch_);
  } catch (const Damage& damage) {
    file_->fail(description_, damage);
  }
  if (code_ == base_class) {
    throw InputError("{}: {} holds objects; it must hold plain numbers", file_->path(), description_);
  }
}

void Branch::load_basket(std::size_t width) {
  const std::size_t index = next_basket_++;
  std::uint64_t position = 0;
  try {
    // A tree that was saved while it was being filled keeps its last baskets in its own record.
    const bool is_inside_tree = index >= branch_->count("fWriteBasket");
    std::string record;
    if (is_inside_tree) {
      const std::vector<ObjectPointer>& kept = branch_->object("fBaskets").elements;
      if (index >= kept.size() || !kept[index]) throw Damage("the branch has fewer entries than its tree");
      record = kept[index]->text(Object::items);
    } else {
      position = address_at(branch_->array("fBasketSeek"), index);
      record = file_->bytes(position, address_at(branch_->array("fBasketBytes"), index));
    }
    Cursor cursor(record);
    const Key key(cursor);
    if (key.class_name != "TBasket") throw Damage("it is no basket");
    // A basket's key ends with its count of entries, the end of its values and a flag.
    cursor.seek(key.key_bytes - std::size_t{9});
    entries_left_ = cursor.read<std::uint32_t>();
    const std::size_t value_bytes = cursor.read<std::uint32_t>() - std::size_t{key.key_bytes};
    cursor.take(1);
    basket_ = is_inside_tree ? record : decompress(cursor.take(cursor.left()), key.object_bytes);
    if (value_bytes > basket_.size()) throw Damage("it ends too early");
    offset_ = is_inside_tree ? basket_.size() - value_bytes : 0;
    if (value_bytes != entries_left_ * width * number_bytes(code_)) {
      throw InputError("{}: {} has {} values in the {} entries from entry {}; each entry must have {}",
                       file_->path(), description_, value_bytes / number_bytes(code_), entries_left_,
                       next_entry_, width);
    }
    next_entry_ += entries_left_;
  } catch (const Damage& damage) {
    file_->fail(
        fmt::format("basket {} (byte {}, entry {}) of {}", index, position, next_entry_, description_),
        damage);
  }
}

void Branch::read(std::size_t entries, std::span<double* const> columns) {
  const std::size_t bytes = number_bytes(code_);
  for (std::size_t done = 0; done < entries;) {
    if (entries_left_ == 0) load_basket(columns.size());
    const std::size_t count = std::min(entries - done, entries_left_);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      decode_numbers(code_, basket_.data() + offset_ + k * bytes, columns.size(), {columns[k] + done, count});
    }
    offset_ += count * columns.size() * bytes;
    entries_left_ -= count;
    done += count;
  }
}

Tree::Tree(const std::filesystem::path& path, const std::string& name)
    : file_(std::make_shared<File>(path)), name_(name) {
  const Object tree = file_->object(name, {"TTree", "TNtuple"});
  try {
    entries_ = tree.count("fEntries");
    for (const ObjectPointer& branch : tree.object("fBranches").elements) {
      if (branch && branch->strings.contains("fName")) branches_[branch->text("fName")] = branch;
    }
  } catch (const Damage& damage) {
    file_->fail(fmt::format("tree '{}'", name), damage);
  }
}

Branch Tree::branch(const std::string& name) const {
  if (!has(name)) {
    std::vector<std::string> names;
    for (const auto& known : branches_) names.push_back(known.first);
    throw InputError("{}: tree '{}' has no branch '{}'{}", file_->path(), name_, name,
                     suggestion(name, names));
  }
  return {file_, branches_.at(name), fmt::format("branch '{}' of tree '{}'", name, name_)};
}

}  // namespace ampforge::io::root
