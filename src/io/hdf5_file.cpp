#include "io/hdf5_file.hpp"

#include <hdf5.h>

#include <array>
#include <cerrno>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "device/shared_library.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a function's name
#define AMPFORGE_HDF5(function) reinterpret_cast<decltype(&function)>(hdf5_library().symbol(#function))

namespace ampforge::io {
namespace {

const device::SharedLibrary& hdf5_library() {
  // By its bare name first, which finds the copy in a pack.
  static const device::SharedLibrary library(
      {std::filesystem::path(AMPFORGE_HDF5_LIBRARY).filename().string(), AMPFORGE_HDF5_LIBRARY});
  if (!library.found()) throw RunError("cannot load {}; install HDF5 and build again", AMPFORGE_HDF5_LIBRARY);
  return library;
}

hid_t hdf5_constant(const char* name) { return *static_cast<const hid_t*>(hdf5_library().symbol(name)); }

}  // namespace

/// One use of the library, which need not be thread-safe. It releases what it was given to hold.
class Hdf5File::Call {
 public:
  explicit Call(const Hdf5File& file) : lock_(mutex()), file_(file) {
    // After a failed write, the library's own clean-up at exit crashes.
    AMPFORGE_HDF5(H5dont_atexit)();
    check(AMPFORGE_HDF5(H5open)());
    check(AMPFORGE_HDF5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr));
    errno = 0;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    for (const hid_t id : held_) AMPFORGE_HDF5(H5Idec_ref)(id);
  }

  hid_t check(hid_t result) const {  // NOLINT(modernize-use-nodiscard): most results are a status
    if (result >= 0) return result;
    throw RunError("cannot write {}: {}", file_.path_.string(),
                   errno != 0 ? std::generic_category().message(errno) : "the HDF5 library has failed");
  }
  hid_t hold(hid_t id) { return held_.emplace_back(check(id)); }

  hid_t space(std::span<const hsize_t> sizes) {
    return hold(AMPFORGE_HDF5(H5Screate_simple)(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  }
  hid_t text_type() {
    const hid_t type = hold(AMPFORGE_HDF5(H5Tcopy)(hdf5_constant("H5T_C_S1_g")));
    check(AMPFORGE_HDF5(H5Tset_size)(type, H5T_VARIABLE));
    check(AMPFORGE_HDF5(H5Tset_cset)(type, H5T_CSET_UTF8));
    return type;
  }
  hid_t properties(const char* kind) { return hold(AMPFORGE_HDF5(H5Pcreate)(hdf5_constant(kind))); }

  /// Without time stamps, so that equal runs give equal files.
  hid_t dataset(const std::string& name, hid_t type, hid_t shape) {
    const hid_t link = properties("H5P_CLS_LINK_CREATE_ID_g");
    check(AMPFORGE_HDF5(H5Pset_create_intermediate_group)(link, 1));
    const hid_t creation = properties("H5P_CLS_DATASET_CREATE_ID_g");
    check(AMPFORGE_HDF5(H5Pset_obj_track_times)(creation, false));
    return check(
        AMPFORGE_HDF5(H5Dcreate2)(file_.file_, name.c_str(), type, shape, link, creation, H5P_DEFAULT));
  }
  void write(hid_t dataset, hid_t type, const void* values, hid_t memory = H5S_ALL,
             hid_t place = H5S_ALL) const {
    check(AMPFORGE_HDF5(H5Dwrite)(dataset, type, memory, place, H5P_DEFAULT, values));
  }

  static std::mutex& mutex() {
    static std::mutex own;
    return own;
  }

 private:
  std::scoped_lock<std::mutex> lock_;
  const Hdf5File& file_;
  std::vector<hid_t> held_;
};

Hdf5File::Hdf5File(const std::filesystem::path& path) : path_(path), whole_(path) {
  if (whole_.partial_path().empty())
    throw InputError("{} is no regular file, which HDF5 needs", path.string());
  Call call(*this);
  const hid_t access = call.properties("H5P_CLS_FILE_ACCESS_ID_g");
  // Nobody else knows the file, and clusters' file systems often have no locks.
  call.check(AMPFORGE_HDF5(H5Pset_file_locking)(access, false, true));
  constexpr unsigned truncate = 2;  // H5F_ACC_TRUNC, whose macro calls the library.
  file_ = call.check(AMPFORGE_HDF5(H5Fcreate)(whole_.partial_path().c_str(), truncate, H5P_DEFAULT, access));
}

Hdf5File::~Hdf5File() {
  if (file_ < 0) return;
  const std::scoped_lock lock(Call::mutex());
  for (const Table table : tables_) AMPFORGE_HDF5(H5Dclose)(table);
  AMPFORGE_HDF5(H5Fclose)(file_);
}

Hdf5File::Table Hdf5File::add_table(const std::string& name, std::optional<std::uint64_t> rows,
                                    std::span<const std::string> columns) {
  Call call(*this);
  const std::array<hsize_t, 2> sizes{rows.value_or(1), columns.size()};
  const Table table = tables_.emplace_back(call.dataset(name, hdf5_constant("H5T_NATIVE_DOUBLE_g"),
                                                        call.space(std::span(sizes).last(rows ? 2 : 1))));
  std::vector<const char*> names;
  for (const std::string& column : columns) names.push_back(column.c_str());
  const hid_t type = call.text_type();
  for (const char* key : {"properties", name.c_str()}) {
    const hid_t attribute = call.hold(AMPFORGE_HDF5(H5Acreate2)(
        table, key, type, call.space(std::span(sizes).last(1)), H5P_DEFAULT, H5P_DEFAULT));
    call.check(AMPFORGE_HDF5(H5Awrite)(attribute, type, static_cast<const void*>(names.data())));
  }
  return table;
}

void Hdf5File::write_rows(Table table, std::uint64_t first, std::uint64_t count, const void* doubles) {
  Call call(*this);
  const hid_t place = call.hold(AMPFORGE_HDF5(H5Dget_space)(table));
  const hid_t type = hdf5_constant("H5T_NATIVE_DOUBLE_g");
  std::array<hsize_t, 2> sizes{};
  if (call.check(AMPFORGE_HDF5(H5Sget_simple_extent_dims)(place, sizes.data(), nullptr)) == 1)
    return call.write(table, type, doubles);
  AMPFORGE_EXPECT(first + count <= sizes[0]);
  sizes[0] = count;
  const std::array<hsize_t, 2> start{first, 0};
  call.check(AMPFORGE_HDF5(H5Sselect_hyperslab)(place, H5S_SELECT_SET, start.data(), nullptr, sizes.data(),
                                                nullptr));
  call.write(table, type, doubles, call.space(sizes), place);
}

void Hdf5File::add_integers(const std::string& name, std::span<const int> values) {
  Call call(*this);
  const hid_t type = hdf5_constant("H5T_NATIVE_INT_g");
  const std::array<hsize_t, 1> size{values.size()};
  call.write(tables_.emplace_back(call.dataset(name, type, call.space(size))), type, values.data());
}

void Hdf5File::add_text(const std::string& name, const std::string& text) {
  Call call(*this);
  const hid_t type = call.text_type();
  const char* const start = text.c_str();
  call.write(tables_.emplace_back(call.dataset(name, type, call.space({}))), type,
             static_cast<const void*>(&start));
}

void Hdf5File::commit() {
  const Call call(*this);
  for (const Table table : std::exchange(tables_, {})) call.check(AMPFORGE_HDF5(H5Dclose)(table));
  call.check(AMPFORGE_HDF5(H5Fclose)(std::exchange(file_, -1)));
  whole_.commit();
}

}  // namespace ampforge::io
