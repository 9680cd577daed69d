#pragma once

#include "dropin/describer.hpp"
#include "exports/files.hpp"

namespace ampforge::exports {

struct DropInRequest {
  std::string target;  ///< madevent or umami.
  /// MadEvent's, for the numbering, the processes, the model and its options. May be empty.
  std::filesystem::path process_folder;
  dropin::Wishes wishes;
};

/// Libraries with MadGraph's interfaces, which leave the work to the libampforge.so of this installation. It
/// takes a C++ compiler. Throws InputError and RunError.
[[nodiscard]] Files drop_in(const DropInRequest& request);

}  // namespace ampforge::exports
