#pragma once

#include "exports/files.hpp"

namespace ampforge::exports {

struct DropInRequest {
  std::string target;  ///< madevent or umami.
  /// MadEvent's, for the numbering, the processes, the model and its options. UMAMI can do without.
  std::filesystem::path process_folder;
  std::string process;  ///< With a folder, empty for its own; so is the model.
  std::string model;
  std::string subprocess;
  std::filesystem::path param_card;
  bool complex_mass_scheme = false;
  bool zero_width_t_channel = false;
  std::string device;
};

/// Libraries with MadGraph's interfaces, which leave the work to the libampforge.so of this installation. It
/// takes a C++ compiler. Throws InputError and RunError.
[[nodiscard]] Files drop_in(const DropInRequest& request);

}  // namespace ampforge::exports
