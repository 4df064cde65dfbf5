#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace burnscape {

/// SLURM, through its commands.
class Slurm {
 public:
  struct Partition {
    std::string name;
    int cpus = 0;
    double longest_job_s = 0;
    std::optional<double> max_mebibytes_per_cpu;
  };

  /// The environment's filters are dropped, as they would hide jobs and partitions. Its account and QOS stay.
  explicit Slurm(std::vector<std::string> environment);

  /// The default one if the name is empty. Nothing if SLURM is not installed.
  [[nodiscard]] std::optional<Partition> partition(const std::string& name) const;
  /// How long a job with these options of sbatch would wait. Nothing if it would be turned away.
  std::optional<double> expected_wait_s(const std::vector<std::string>& options);
  [[nodiscard]] const std::string& last_refusal() const { return last_refusal_; }
  /// The job starts in the script's folder. Returns its number. Options go on the command line, as SBATCH_
  /// variables would beat a script's own lines.
  [[nodiscard]] std::string submit(const std::filesystem::path& script,
                                   const std::vector<std::string>& options) const;

  struct QueuedJob {
    std::string name;
    std::string node;  ///< Empty while it waits.
  };
  /// This user's jobs that have not ended, by number.
  [[nodiscard]] std::map<std::string, QueuedJob> queued_jobs() const;
  void cancel(const std::string& number) const;

 private:
  [[nodiscard]] std::optional<double> max_mebibytes_per_cpu(const std::string& partition) const;

  std::vector<std::string> environment_;
  std::string last_refusal_;
};

/// Whether a text can be a partition or an account.
bool is_slurm_name(const std::string& name);

}  // namespace burnscape
