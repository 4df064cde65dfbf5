#pragma once

#include <functional>
#include <optional>

namespace burnscape {

/// An Allowance pads an estimated run time against a wrong estimate and a slow launch.
struct Allowance {
  double factor = 1.3;
  double launch_s = 10;

  [[nodiscard]] double operator()(double estimate_s) const { return launch_s + factor * estimate_s; }
};

/// An Allocation is a request to a scheduler.
struct Allocation {
  int size = 1;        ///< Sizes count from 1: ranks for `submit`, and flavours of worker for the service.
  double wait_s = 0;   ///< The expected wait in the queue.
  double run_s = 0;    ///< The expected run time, with the allowance.
  double limit_s = 0;  ///< The time limit to ask for, in whole minutes.

  [[nodiscard]] double finish_s() const { return wait_s + run_s; }
};

/// A Queue describes the jobs that a scheduler accepts.
struct Queue {
  int max_size = 1;
  double longest_job_s = 0;
  /// Returns the expected wait of a job with this size and time limit, or nothing if it would be rejected.
  std::function<std::optional<double>(int size, double limit_s)> wait_for;
  Allowance allowance;
};

/// Returns the smallest allocation that finishes by the deadline or, failing that, the one that finishes
/// first. Returns nothing if the queue accepts none.
std::optional<Allocation> choose_allocation(const Queue& queue,
                                            const std::function<double(int size)>& estimate_s,
                                            double deadline_s);

}  // namespace burnscape
