#pragma once

#include <memory>
#include <string>

#include "pwa/generate/settings.hpp"
#include "pwa/samples/events.hpp"

namespace ampforge::pwa {

struct FileOptions {
  bool is_weighted = false;
  bool is_fsroot = false;  ///< The flat tree `nt` of doubles, in place of `kin`.
  int run = 9001;          ///< For HDDM.
};

/// Appears whole in `commit`, or not at all.
class EventFile {
 public:
  virtual ~EventFile() = default;
  virtual void write(const Events& events) = 0;
  virtual void commit() = 0;
};

/// The extension gives the format: .root, .hddm, .ascii, or .momenta for the input of `pwa intensity`.
[[nodiscard]] std::unique_ptr<EventFile> create_event_file(const std::string& path,
                                                           const Production& production,
                                                           const FileOptions& options);

}  // namespace ampforge::pwa
