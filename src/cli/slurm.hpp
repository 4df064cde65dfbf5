#pragma once

#include <filesystem>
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
  };

  explicit Slurm(std::vector<std::string> environment);

  /// The default one if the name is empty. Nothing if SLURM is not installed.
  [[nodiscard]] std::optional<Partition> partition(const std::string& name) const;
  /// How long a job with these options of sbatch would wait. Nothing if it would be turned away.
  std::optional<double> expected_wait_s(const std::vector<std::string>& options);
  [[nodiscard]] const std::string& last_refusal() const { return last_refusal_; }
  /// The job starts in the script's folder. Returns its number.
  [[nodiscard]] std::string submit(const std::filesystem::path& script) const;

 private:
  std::vector<std::string> environment_;
  std::string last_refusal_;
};

/// A word that the shell takes as it stands.
std::string shell_quoted(const std::string& word);

}  // namespace burnscape
