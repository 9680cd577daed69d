#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "generator/run.hpp"
#include "io/event.hpp"

namespace ampforge::python {

/// A run on a thread of its own, whose events are pulled. It waits while a batch is ready and not taken.
class RunThread {
 public:
  /// With a `batch_size` of 0 no events are handed over.
  RunThread(std::shared_ptr<const model::Model> model, generator::RunRequest request, int threads,
            std::size_t batch_size);
  RunThread(const RunThread&) = delete;
  RunThread& operator=(const RunThread&) = delete;
  ~RunThread() { stop(); }

  /// The next batch, which is empty after the last; or nothing if that takes over a tenth of a second. Throws
  /// what the run threw.
  [[nodiscard]] std::optional<std::vector<io::Event>> next();
  /// Ends the run if it is not over, which then leaves no file.
  void stop();

  /// These two hold once `next` has given the empty batch.
  [[nodiscard]] const std::optional<generator::RunResult>& result() const { return result_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  void work(const model::Model& model, generator::RunRequest request, int threads);
  void hand_over(std::span<const io::Event> events);

  std::size_t batch_size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<io::Event> ready_;
  bool is_stopped_ = false, is_over_ = false;
  std::exception_ptr failure_;
  std::optional<generator::RunResult> result_;
  std::vector<std::string> notes_;
  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace ampforge::python
