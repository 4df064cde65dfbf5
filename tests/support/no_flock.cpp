// Preloaded into a program, this answers flock as some parallel file systems do.

#include <cerrno>

extern "C" int flock(int /*descriptor*/, int /*operation*/) {
  constexpr int kernel_not_supported = 524;
  errno = kernel_not_supported;
  return -1;
}
