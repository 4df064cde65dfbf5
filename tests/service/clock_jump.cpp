// Preloaded into burnscape, this puts the clock of its stopwatches ten minutes ahead once the file that
// BURNSCAPE_CLOCK_JUMP names exists. A test can then make a deadline pass at a point of its own choice.

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <string_view>

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  // The server loads this module too, and its time-outs must keep the real clock.
  static const char* const trigger = std::string_view(program_invocation_short_name) == "burnscape"
                                         ? getenv("BURNSCAPE_CLOCK_JUMP")
                                         : nullptr;
  const int saved_errno = errno;
  const bool has_jumped = trigger != nullptr && access(trigger, F_OK) == 0;
  errno = saved_errno;
  timespec real{};
  clock_gettime(CLOCK_MONOTONIC, &real);
  return time_point(seconds(real.tv_sec) + nanoseconds(real.tv_nsec) + minutes(has_jumped ? 10 : 0));
}
