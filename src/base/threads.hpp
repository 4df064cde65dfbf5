#pragma once

#include <sched.h>

#include <atomic>
#include <cstdint>
#include <exception>

namespace burnscape {

/// Returns the cores on which this process may run.
inline int usable_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// Runs `work(thread)` on up to `threads` threads, and rethrows an exception that any of them threw.
template <class Work>
void on_threads(int threads, Work&& work) {
  std::exception_ptr failure;
  std::atomic<int> started = 0;
#pragma omp parallel num_threads(threads)
  try {
    work(started++);
  } catch (...) {
#pragma omp critical(burnscape_thread_failure)
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

/// Runs `work(index)` for each index below `count`, on whichever thread is free.
template <class Work>
void parallel_for(int threads, std::int64_t count, Work&& work) {
  std::atomic<std::int64_t> next = 0;
  on_threads(threads, [&](int /*thread*/) {
    for (std::int64_t index = next++; index < count; index = next++) work(index);
  });
}

}  // namespace burnscape
