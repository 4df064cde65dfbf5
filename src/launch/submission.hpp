#pragma once

#include "base/observer.hpp"
#include "base/stopwatch.hpp"
#include "launch/slurm.hpp"
#include "plan/allocation.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// A JobRequest is what the user asks of `burnscape submit`.
struct JobRequest {
  /// This is the `burnscape run` command, without its threads, memory, deadline and --overwrite.
  std::vector<std::string> command;
  std::string partition;
  std::string account;
  int threads = 0;  ///< 0 leaves the number open.
  std::optional<double> memory_bytes;
  double deadline_s = 0;  ///< The deadline counts from the start of `since_start`.
  Stopwatch since_start;
  bool uses_gpu = false;
  bool overwrite = false;
  bool dry_run = false;  ///< A dry run needs no SLURM.
};

/// A Submission sizes a SLURM job to meet a deadline, and submits it.
class Submission {
 public:
  /// Asks SLURM about the partition. SLURM's commands, and so the job, get the `environment`.
  Submission(JobRequest request, const std::vector<std::string>& environment, Observer& observer);

  /// Chooses the smallest allocation that meets the deadline, and returns the batch script for it.
  std::string plan(const JobNeeds& needs);
  /// Submits the file in which the script from `plan` was saved, and returns the job's number.
  [[nodiscard]] std::string submit(const std::filesystem::path& script) const;

 private:
  MemoryPlan fit_memory(const JobNeeds& needs);
  [[nodiscard]] double mebibytes() const;
  [[nodiscard]] double seconds_left() const { return request_.deadline_s - request_.since_start.seconds(); }
  [[nodiscard]] std::vector<std::string> sbatch_options(int ranks, double limit_s) const;
  [[nodiscard]] std::string script() const;

  JobRequest request_;
  Observer& observer_;
  Slurm slurm_;
  std::optional<Slurm::Partition> partition_;
  int threads_ = std::max(request_.threads, 1);
  int cpus_ = threads_;  ///< A rank has more CPUs than threads where only that gets it its memory.
  std::size_t budget_bytes_ = 0;
  Allocation allocation_;
};

}  // namespace burnscape
