#pragma once

#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"

#include "plan/fire_plan.hpp"
#include "plan/memory_plan.hpp"
#include "run/backend.hpp"
#include "tally/checkpoint_log.hpp"

namespace burnscape {

/// Why burning ended. Where ranks differ, the later reason holds.
enum class FireEnd : int { complete, out_of_time, signalled, overdue, interrupted, wind_unsolved };

struct FireJob {
  SpreadProblems problems;
  FirePlan& plan;
  int goal = 1;  ///< The passes to have burned in the end.
  const Products& products;
  bool keep_arrivals = false;
  const MemoryPlan& memory;
  const StopCondition& stop_condition;
  double checkpoint_every_s = 0;
  /// The time to leave before the deadline, for writing a map of so many passes.
  std::function<double(int passes)> seconds_to_write;
  /// The root calls this before each commit. It throws if what has burned must not be kept.
  std::function<void()> before_commit = [] {};
};

/// An engine's share of a rank's memory.
BurnOptions options_within(const MemoryPlan& memory, int threads);

/// Runs work that burns, and refuses the budget if it proves too small for a fire.
void burn_within(const MemoryPlan& memory, const std::function<void()>& work);

/// Collective. Burns what the journal says is left of the goal, and commits it there. After `overdue`,
/// `interrupted` or `wind_unsolved`, which abandon a cluster midway, the work since the last commit is
/// dropped.
FireEnd burn_passes(Communicator& comm, const Backend& backend, const FireJob& job,
                    CheckpointLog& checkpoint_log, Observer& observer);

}  // namespace burnscape
