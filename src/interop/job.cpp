#include "interop/job.hpp"

namespace ampforge::interop {
namespace {

Field uploaded(backend::Target target, Field field) {
  if (target != backend::Target::cuda) return field;
  const std::size_t bytes = field.entries.size() * sizeof(int);
  field.entries_on_gpu = device::cuda::allocate(bytes);
  const device::cuda::Stream stream;
  stream.copy(field.entries_on_gpu.get(), field.entries.data(), bytes);
  stream.synchronise();
  return field;
}

}  // namespace

Field Field::of_columns(backend::Target target, std::vector<int> columns) {
  const auto width = static_cast<int>(columns.size());
  return uploaded(target, {width, -1, std::move(columns)});
}

Field Field::of_table(backend::Target target, int column, int width, std::vector<int> table) {
  if (table.empty()) table.resize(width);
  return uploaded(target, {width, column, std::move(table)});
}

}  // namespace ampforge::interop
