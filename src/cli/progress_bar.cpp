#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace ampforge::cli {
namespace {

std::atomic<int> received_signal = 0;

void handle_interrupts(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, handler));
}

void note_interrupt(int number) {
  received_signal = number;
  handle_interrupts(SIG_DFL);
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) { handle_interrupts(note_interrupt); }

ProgressBar::~ProgressBar() {
  handle_interrupts(SIG_DFL);
  if (on_terminal_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressBar::show(std::string_view stage, double done) const {
  if (received_signal != 0) throw Interrupted{received_signal};
  if (!on_terminal_) return;
  constexpr int width = 40;
  const double share = std::clamp(done, 0.0, 1.0);
  fmt::print(stderr, "\r{:<12}[{:<{}}] {:3.0f}%", stage,
             std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share);
}

}  // namespace ampforge::cli
