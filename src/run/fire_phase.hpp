#pragma once

#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "plan/fire_plan.hpp"
#include "plan/memory_plan.hpp"
#include "run/backend.hpp"
#include "tally/checkpoint_log.hpp"

namespace burnscape {

/// A FireEnd says why burning ended. Where ranks differ, the reason that is listed later holds. `overdue` and
/// `interrupted` are `out_of_time` and `signalled` for a batch that did not finish within its grace period.
enum class FireEnd : int { complete, out_of_time, signalled, overdue, interrupted, wind_unsolved };

/// An EngineMaker returns the engine that burns a job's fires.
using EngineMaker = std::function<std::unique_ptr<SpreadEngine>(const BurnOptions&)>;

/// A FireJob holds the inputs of the fire phase.
struct FireJob {
  SpreadProblems problems;
  FirePlan& plan;
  int goal = 1;  ///< The number of passes that should have burned at the end.
  const Products& products;
  bool keep_arrivals = false;
  const MemoryPlan& memory;
  const StopCondition& stop_condition;
  double checkpoint_every_s = 0;
  /// Returns the time to reserve before the deadline for writing a map of so many passes.
  std::function<double(int passes)> seconds_to_write;
  /// The root calls this before each commit. It throws if what has burned must not be kept.
  std::function<void()> before_commit = [] {};
  EngineMaker make_engine;  ///< If this is empty, the back end chooses one for `problems`.
  std::int64_t fires = 0;   ///< The number in all passes, by which `--backend auto` chooses.
};

/// Returns the options that keep a spread engine within a rank's memory budget.
BurnOptions options_within(const MemoryPlan& memory, int threads);

/// Runs work that burns fires. If a fire outgrows the budget, throws an InputError that names a larger one.
void burn_within(const MemoryPlan& memory, const std::function<void()>& work);

/// Burns and commits what the checkpoint log says is left of the goal, collectively. `overdue`, `interrupted`
/// and `wind_unsolved` abandon a batch midway, so after them the work since the last commit is dropped.
FireEnd burn_passes(Communicator& comm, const Backend& backend, const FireJob& job,
                    CheckpointLog& checkpoint_log, Observer& observer);

}  // namespace burnscape
