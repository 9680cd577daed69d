#include "core/error.hpp"

namespace ampforge {

void broken_contract(const char* condition, const char* file, int line) {
  throw std::logic_error(fmt::format("internal error: expected {} ({}:{})", condition, file, line));
}

}  // namespace ampforge
