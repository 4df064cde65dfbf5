#pragma once

#include <functional>
#include <optional>

namespace burnscape {

/// The time to book for a run, against a wrong estimate and a slow launch.
struct Allowance {
  double factor = 1.3;
  double launch_s = 10;

  [[nodiscard]] double operator()(double estimate_s) const { return launch_s + factor * estimate_s; }
};

/// Sizes count from 1: they are ranks for `submit`, and flavours of worker for the service.
struct Allocation {
  int size = 1;
  double wait_s = 0;   ///< In the queue.
  double run_s = 0;    ///< With an allowance for a wrong estimate.
  double limit_s = 0;  ///< The time limit to ask for, in whole minutes.

  [[nodiscard]] double finish_s() const { return wait_s + run_s; }
};

struct Queue {
  int largest = 1;
  double longest_job_s = 0;
  /// The wait for a job of such a size and such a time limit; nothing if it would be turned away.
  std::function<std::optional<double>(int size, double limit_s)> wait_for;
  Allowance allowance;
};

/// The smallest allocation that finishes by the deadline. If none does, the one that finishes first; and
/// nothing if the queue takes none at all.
std::optional<Allocation> choose_allocation(const Queue& queue,
                                            const std::function<double(int size)>& estimate_s,
                                            double deadline_s);

}  // namespace burnscape
