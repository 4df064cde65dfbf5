// When preloaded into a program, this library makes flock fail as it does on some parallel file systems.

#include <cerrno>

extern "C" int flock(int /*descriptor*/, int /*operation*/) {
  constexpr int kernel_not_supported = 524;
  errno = kernel_not_supported;
  return -1;
}
