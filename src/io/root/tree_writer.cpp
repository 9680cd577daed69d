#include "io/root/tree_writer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "io/root/bytes.hpp"
#include "io/root/compression.hpp"

namespace ampforge::io::root {
namespace {

// The versions are those with 64-bit addresses, so that one layout serves files of any size.
constexpr std::uint32_t file_version = 1'062'400;
constexpr std::uint16_t key_version = 1004;
constexpr std::uint16_t folder_version = 1005;
constexpr std::uint16_t free_space_version = 1001;
constexpr std::uint64_t first_record = 100;
constexpr std::size_t folder_bytes = 60;
constexpr std::size_t basket_header_bytes = 19;
constexpr std::uint32_t fixed_date = 0x14420000;  // 1 January 2000.
constexpr std::uint32_t buffer_bytes = 32000;
constexpr std::uint32_t offset_table_entries = 1000;

struct Label {
  std::string class_name, name, title;
  std::size_t extra_bytes = 0;

  [[nodiscard]] std::string key(std::uint64_t position, std::size_t stored, std::size_t plain) const {
    std::string names;
    for (const std::string& text : {class_name, name, title}) append_string(names, text);
    const auto size = static_cast<std::uint16_t>(34 + names.size() + extra_bytes);
    std::string bytes;
    append_big_endian(bytes, static_cast<std::uint32_t>(size + stored), key_version,
                      static_cast<std::uint32_t>(plain), fixed_date, size, std::uint16_t{1}, position,
                      position == first_record ? 0 : first_record);
    return bytes + names;
  }

  [[nodiscard]] std::size_t key_bytes() const { return key(0, 0, 0).size() + extra_bytes; }

  [[nodiscard]] std::string record(std::uint64_t position, const std::string& plain) const {
    return key(position, plain.size(), plain.size()) + plain;
  }
};

Label file_label() { return {"TFile", "events.root", ""}; }

std::string file_names() {
  std::string bytes;
  append_string(bytes, file_label().name);
  append_string(bytes, file_label().title);
  return bytes;
}

template <class Number>
std::string interleave(std::size_t entries, std::span<const double* const> columns) {
  std::string bytes(entries * columns.size() * sizeof(Number), '\0');
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (std::size_t i = 0; i < entries; ++i) {
      store_big_endian(&bytes[(i * columns.size() + k) * sizeof(Number)], static_cast<Number>(columns[k][i]));
    }
  }
  return bytes;
}

std::string basket_contents(const BranchShape& shape, std::size_t entries,
                            std::span<const double* const> columns, std::size_t key_bytes) {
  const auto convert = shape.type == int32     ? interleave<std::int32_t>
                       : shape.type == float32 ? interleave<float>
                                               : interleave<double>;
  std::string bytes = convert(entries, columns);
  if (shape.counter.empty()) return bytes;
  // Where each entry starts, between the length of that table and a zero.
  const std::size_t table = bytes.size();
  const std::size_t entry_bytes = shape.width * number_bytes(shape.type);
  bytes.resize(table + 4 * (entries + 2));
  store_big_endian(&bytes[table], static_cast<std::uint32_t>(entries + 1));
  for (std::size_t i = 0; i < entries; ++i) {
    store_big_endian(&bytes[table + 4 * (i + 1)], static_cast<std::uint32_t>(key_bytes + i * entry_bytes));
  }
  return bytes;
}

/// A file without a name on the disk that will hold `path`.
std::FILE* open_spool(const std::filesystem::path& path) {
  if (exists(path) && !is_regular_file(path)) return std::tmpfile();
  std::string name = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) return nullptr;
  unlink(name.c_str());
  return fdopen(descriptor, "w+");
}

[[noreturn]] void fail_to_spool() {
  throw RunError("cannot write the ROOT file: {}", std::generic_category().message(errno));
}

void set(Object& object, std::initializer_list<std::pair<const char*, double>> numbers) {
  for (const auto& [member, value] : numbers) object.numbers[member] = {value};
}

ObjectPointer array_of(std::vector<ObjectPointer> elements) {
  return std::make_shared<Object>(Object{.class_name = "TObjArray", .elements = std::move(elements)});
}

}  // namespace

TreeWriter::TreeWriter(const std::filesystem::path& path, std::string tree,
                       const std::vector<BranchShape>& shapes)
    : file_(path),
      spool_(open_spool(path), std::fclose),
      tree_(std::move(tree)),
      end_(first_record + file_label().key_bytes() + file_names().size() + folder_bytes) {
  if (!spool_) fail_to_spool();
  for (const BranchShape& shape : shapes) branches_.push_back({shape});
}

void TreeWriter::spool(std::string_view record) {
  if (std::fwrite(record.data(), 1, record.size(), spool_.get()) != record.size()) fail_to_spool();
  end_ += record.size();
}

void TreeWriter::append(std::size_t entries, std::span<const double* const> columns) {
  if (entries == 0) return;
  std::vector<std::size_t> first_columns{0};
  for (const GrowingBranch& branch : branches_)
    first_columns.push_back(first_columns.back() + branch.shape.width);
  AMPFORGE_EXPECT(columns.size() == first_columns.back());
  const auto label = [&](std::size_t i) {
    return Label{"TBasket", branches_[i].shape.name, tree_, basket_header_bytes};
  };

  std::vector<std::string> stored(branches_.size());
  std::vector<std::size_t> plain_bytes(branches_.size());
  device::parallel_for(branches_.size(), [&](std::size_t i) {
    const BranchShape& shape = branches_[i].shape;
    const std::string plain =
        basket_contents(shape, entries, columns.subspan(first_columns[i], shape.width), label(i).key_bytes());
    plain_bytes[i] = plain.size();
    stored[i] = compress(plain);
  });

  for (std::size_t i = 0; i < branches_.size(); ++i) {
    GrowingBranch& branch = branches_[i];
    const std::size_t entry_bytes = branch.shape.width * number_bytes(branch.shape.type);
    const std::size_t key_bytes = label(i).key_bytes();
    std::string key = label(i).key(end_, stored[i].size(), plain_bytes[i]);
    append_big_endian(key, std::uint16_t{3}, static_cast<std::uint32_t>(key_bytes + plain_bytes[i]),
                      static_cast<std::uint32_t>(branch.shape.counter.empty() ? entry_bytes : entries + 1),
                      static_cast<std::uint32_t>(entries),
                      static_cast<std::uint32_t>(key_bytes + entries * entry_bytes), std::uint8_t{0});
    branch.positions.push_back(static_cast<double>(end_));
    branch.basket_bytes.push_back(static_cast<double>(key_bytes + stored[i].size()));
    branch.plain_bytes += static_cast<double>(key_bytes + plain_bytes[i]);
    spool(key);
    spool(stored[i]);
  }
  first_entries_.push_back(first_entries_.back() + static_cast<double>(entries));
}

Object TreeWriter::tree_object() const {
  const double entries = first_entries_.back();
  const auto baskets = static_cast<double>(first_entries_.size() - 1);
  std::vector<ObjectPointer> branches;
  std::vector<ObjectPointer> leaves;
  std::map<std::string, std::shared_ptr<Object>> leaves_by_name;
  double plain_bytes = 0;
  double stored_bytes = 0;
  for (const GrowingBranch& growing : branches_) {
    const BranchShape& shape = growing.shape;
    const std::string letter = shape.type == int32 ? "I" : shape.type == float32 ? "F" : "D";
    const bool is_array = !shape.counter.empty();
    const std::string title = is_array ? fmt::format("{}[{}]", shape.name, shape.counter) : shape.name;

    const auto leaf = leaves_by_name[shape.name] = std::make_shared<Object>(Object{"TLeaf" + letter});
    leaf->strings = {{"fName", shape.name}, {"fTitle", title}};
    set(*leaf, {{"fLen", 1}, {"fLenType", number_bytes(shape.type)}});
    if (is_array) {
      leaf->objects["fLeafCount"] = leaves_by_name.at(shape.counter);
      set(*leaves_by_name.at(shape.counter), {{"fIsRange", 1}, {"fMaximum", shape.width}});
    }
    leaves.push_back(leaf);

    const double stored = std::accumulate(growing.basket_bytes.begin(), growing.basket_bytes.end(), 0.0);
    Object branch{"TBranch"};
    branch.strings = {{"fName", shape.name}, {"fTitle", fmt::format("{}/{}", title, letter)}};
    set(branch, {{"fFillStyle", 1001},
                 {"fCompress", compression_setting},
                 {"fBasketSize", buffer_bytes},
                 {"fEntryOffsetLen", is_array ? offset_table_entries : 0},
                 {"fWriteBasket", baskets},
                 {"fEntryNumber", entries},
                 {"fMaxBaskets", baskets + 1},
                 {"fEntries", entries},
                 {"fTotBytes", growing.plain_bytes},
                 {"fZipBytes", stored}});
    branch.numbers["fBasketEntry"] = first_entries_;
    (branch.numbers["fBasketBytes"] = growing.basket_bytes).push_back(0);
    (branch.numbers["fBasketSeek"] = growing.positions).push_back(0);
    branch.objects["fLeaves"] = array_of({leaf});
    branches.push_back(std::make_shared<Object>(std::move(branch)));
    plain_bytes += growing.plain_bytes;
    stored_bytes += stored;
  }

  Object tree{"TTree"};
  tree.strings = {{"fName", tree_}, {"fTitle", "Kinematics"}};
  set(tree, {{"fEntries", entries}, {"fTotBytes", plain_bytes}, {"fZipBytes", stored_bytes}});
  // ROOT's defaults.
  set(tree, {{"fLineColor", 602},
             {"fLineStyle", 1},
             {"fLineWidth", 1},
             {"fFillStyle", 1001},
             {"fMarkerColor", 1},
             {"fMarkerStyle", 1},
             {"fMarkerSize", 1},
             {"fWeight", 1},
             {"fScanField", 25},
             {"fDefaultEntryOffsetLen", offset_table_entries},
             {"fMaxEntries", 1e12},
             {"fMaxEntryLoop", 1e12},
             {"fAutoSave", -3e8},
             {"fAutoFlush", -3e7},
             {"fEstimate", 1e6}});
  tree.objects = {{"fBranches", array_of(std::move(branches))}, {"fLeaves", array_of(std::move(leaves))}};
  return tree;
}

void TreeWriter::commit() {
  const Label tree{"TTree", tree_, "Kinematics"};
  const std::string tree_record = tree.record(end_, encode(tree_object(), tree.key_bytes()));
  spool(tree_record);

  const Label descriptions{"TList", "StreamerInfo", "Doubly linked list"};
  const std::uint64_t descriptions_position = end_;
  spool(descriptions.record(end_, encode(describe(tree_layouts()), descriptions.key_bytes())));

  const std::uint64_t keys_position = end_;
  std::string keys;
  append_big_endian(keys, 1U);
  spool(file_label().record(end_, keys + tree_record.substr(0, tree.key_bytes())));

  const std::uint64_t free_position = end_;
  std::string free_space;
  const std::uint64_t file_end = end_ + file_label().key_bytes() + 18;
  append_big_endian(free_space, free_space_version, file_end, file_end + std::uint64_t{2'000'000'000});
  spool(file_label().record(end_, free_space));

  const auto narrow = [](std::uint64_t size) { return static_cast<std::uint32_t>(size); };
  const std::uint32_t name_bytes = narrow(file_label().key_bytes() + file_names().size());
  std::string header = "root";
  append_big_endian(header, file_version, narrow(first_record), end_, free_position,
                    narrow(end_ - free_position), 1U, name_bytes, std::uint8_t{8}, compression_setting,
                    descriptions_position, narrow(keys_position - descriptions_position), std::uint16_t{1});
  header.resize(first_record);
  std::string folder;
  append_big_endian(folder, folder_version, fixed_date, fixed_date, narrow(free_position - keys_position),
                    name_bytes, first_record, std::uint64_t{0}, keys_position, std::uint16_t{1});
  folder.resize(folder_bytes);
  file_.write(header + file_label().record(first_record, file_names() + folder));

  if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) fail_to_spool();
  std::string block(1U << 20U, '\0');
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), spool_.get())) {
    file_.write({block.data(), count});
  }
  if (std::ferror(spool_.get()) != 0) fail_to_spool();
  file_.commit();
}

}  // namespace ampforge::io::root
