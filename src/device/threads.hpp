#pragma once

#include <cstddef>
#include <functional>

namespace ampforge::device {

/// Runs `work` with at most `threads` threads; 0 means every core that the process may use.
void with_threads(int threads, const std::function<void()>& work);

[[nodiscard]] int thread_count();

/// In [0, thread_count()), and distinct among the running calls of one `parallel_for`.
[[nodiscard]] int thread_index();

/// Calls `body` for each index below `count`, in any order. An exception in `body` reaches the caller.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace ampforge::device
