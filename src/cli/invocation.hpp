#pragma once

#include <string>
#include <vector>

#include "base/stop_condition.hpp"
#include "cli/console.hpp"
#include "comm/mpi_world.hpp"
#include "model/case.hpp"
#include "plan/memory_plan.hpp"
#include "run/backend.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

enum class Command { run, check, wind, behavior, submit, calibrate, init };

/// What the command line asked for.
struct Options {
  Command command = Command::run;
  std::string case_path;
  std::string output_folder;
  std::vector<std::string> overrides;
  bool overwrite = false;
  bool quiet = false;
  int threads = 0;  ///< 0 for this rank's share of the node.
  BackendChoice backend = BackendChoice::automatic;
  std::optional<double> memory_bytes;
  double checkpoint_every_s = 300;
  std::optional<double> deadline_s;
  std::optional<std::int64_t> replay;
  std::string sizes_path;
  std::string confinement;
  std::string description_folder;
  std::string progress_path;
  std::string events_path;
  std::string partition;
  std::string account;
  bool dry_run = false;
  std::string wind_cache;
  WindSolver solver = WindSolver::multigrid;
  bool cross_check = false;
  bool atm = false;
  std::string table_path;
  FireConventions table_conventions = FireConventions::flammap;
};

/// What every command works with.
struct Invocation {
  const Options& options;
  MpiWorld& world;
  Console& console;
  const Backend& backend;
  Stopwatch since_start;
  StopCondition stop_condition;
  MemoryPlan memory;  ///< The same on every rank.
  /// As it was before MPI added its own settings, which must not reach a job that this process submits.
  const std::vector<std::string>& environment;
};

void run_command(const Invocation& call);
void check_command(const Invocation& call);
void wind_command(const Invocation& call);
void behavior_command(const Invocation& call);
void submit_command(const Invocation& call);
void calibrate_command(const Invocation& call);
void init_command(const Invocation& call);
void table_command(const Invocation& call);

}  // namespace burnscape
