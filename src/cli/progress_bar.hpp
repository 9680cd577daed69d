#pragma once

#include <string_view>

namespace ampforge::cli {

/// Thrown after Ctrl-C or SIGTERM, so that unfinished files are removed.
struct Interrupted {
  int signal = 0;
};

/// A bar on standard error, if that is a terminal. While it lives, a first Ctrl-C makes the next `show`
/// throw.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `done` runs from 0 to 1.
  void show(std::string_view stage, double done) const;

 private:
  bool on_terminal_;
};

}  // namespace ampforge::cli
