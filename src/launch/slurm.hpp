#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace burnscape {

/// Slurm talks to the SLURM scheduler by running its commands.
class Slurm {
 public:
  struct Partition {
    std::string name;
    int cpus = 0;
    double longest_job_s = 0;
    std::optional<double> max_mebibytes_per_cpu;
  };

  /// Drops the variables of `environment` that would hide jobs or partitions. Its account and QOS are kept.
  explicit Slurm(std::vector<std::string> environment);

  /// Returns the named partition, the default one if `name` is empty, or nothing if SLURM is not installed.
  [[nodiscard]] std::optional<Partition> partition(const std::string& name) const;
  /// Returns how long a job with these sbatch options would wait, or nothing if SLURM would reject it.
  std::optional<double> expected_wait_s(const std::vector<std::string>& options);
  [[nodiscard]] const std::string& last_refusal() const { return last_refusal_; }
  /// Submits a script, to start in its own folder, and returns the job's number. Options go on the command
  /// line, because SBATCH_ variables would override the script's own #SBATCH lines.
  [[nodiscard]] std::string submit(const std::filesystem::path& script,
                                   const std::vector<std::string>& options) const;

  /// Returns the names of this user's jobs that have not ended, by number.
  [[nodiscard]] std::map<std::string, std::string> queued_jobs() const;
  void cancel(const std::string& number) const;

 private:
  [[nodiscard]] std::optional<double> max_mebibytes_per_cpu(const std::string& partition) const;

  std::vector<std::string> environment_;
  std::string last_refusal_;
};

/// Returns whether a text is acceptable as the name of a partition or an account.
bool is_slurm_name(const std::string& name);

}  // namespace burnscape
