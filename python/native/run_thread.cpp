#include "run_thread.hpp"

#include "core/error.hpp"
#include "device/threads.hpp"

namespace ampforge::python {

RunThread::RunThread(std::shared_ptr<const model::Model> model, generator::RunRequest request, int threads,
                     std::size_t batch_size)
    : batch_size_(batch_size),
      thread_([this, model = std::move(model), request = std::move(request), threads] {
        work(*model, request, threads);
      }) {}

void RunThread::work(const model::Model& model, generator::RunRequest request, int threads) {
  if (batch_size_ > 0) request.use_events = [this](std::span<const io::Event> events) { hand_over(events); };
  const auto check = [this](std::string_view /*stage*/, double /*done*/) {
    const std::lock_guard lock(mutex_);
    if (is_stopped_) throw RunError("the run was closed before its end");
  };
  try {
    device::with_threads(threads, [&] {
      result_ =
          run(model, std::move(request), check, [this](std::string_view note) { notes_.emplace_back(note); });
    });
  } catch (...) {
    failure_ = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  is_over_ = true;
  changed_.notify_all();
}

void RunThread::hand_over(std::span<const io::Event> events) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_stopped_ || ready_.size() < batch_size_; });
  if (is_stopped_) throw RunError("the run was closed before its end");
  ready_.insert(ready_.end(), events.begin(), events.end());
  changed_.notify_all();
}

std::optional<std::vector<io::Event>> RunThread::next() {
  std::unique_lock lock(mutex_);
  const auto is_ready = [&] { return is_over_ || (batch_size_ > 0 && ready_.size() >= batch_size_); };
  if (!changed_.wait_for(lock, std::chrono::milliseconds(100), is_ready)) return std::nullopt;
  if (is_over_ && failure_) std::rethrow_exception(failure_);
  const auto end = ready_.begin() + static_cast<std::ptrdiff_t>(std::min(batch_size_, ready_.size()));
  std::vector<io::Event> batch(std::make_move_iterator(ready_.begin()), std::make_move_iterator(end));
  ready_.erase(ready_.begin(), end);
  changed_.notify_all();
  return batch;
}

void RunThread::stop() {
  {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
    changed_.notify_all();
  }
  std::call_once(joined_, [&] { thread_.join(); });
}

}  // namespace ampforge::python
