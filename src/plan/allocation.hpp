#pragma once

#include <functional>
#include <optional>

namespace burnscape {

struct Allocation {
  int ranks = 1;
  double wait_s = 0;   ///< In the queue.
  double run_s = 0;    ///< With an allowance for a wrong estimate.
  double limit_s = 0;  ///< The time limit to ask for, in whole minutes.

  [[nodiscard]] double finish_s() const { return wait_s + run_s; }
};

struct Queue {
  int most_ranks = 1;
  double longest_job_s = 0;
  /// The wait for a job of so many ranks and such a time limit; nothing if it would be turned away.
  std::function<std::optional<double>(int ranks, double limit_s)> wait_for;
};

/// The smallest allocation that finishes by the deadline. If none does, the one that finishes first; and
/// nothing if the queue takes none at all.
std::optional<Allocation> choose_allocation(const Queue& queue,
                                            const std::function<double(int ranks)>& estimate_s,
                                            double deadline_s);

}  // namespace burnscape
