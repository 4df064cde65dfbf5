#pragma once

#include <algorithm>

#include "base/stopwatch.hpp"

namespace burnscape::test {

/// Runs `work` `repeats` times, and returns the shortest time that it took.
template <class Work>
double best_seconds(int repeats, Work&& work) {
  double best = 1e30;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    work();
    best = std::min(best, watch.seconds());
  }
  return best;
}

}  // namespace burnscape::test
