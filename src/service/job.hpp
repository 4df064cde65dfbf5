#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "launch/job_estimate.hpp"

namespace burnscape {

enum class JobState { assigning, queued, running, finishing, finished, failed, cancelled };

NLOHMANN_JSON_SERIALIZE_ENUM(JobState, {{JobState::assigning, "assigning"},
                                        {JobState::queued, "queued"},
                                        {JobState::running, "running"},
                                        {JobState::finishing, "finishing"},
                                        {JobState::finished, "finished"},
                                        {JobState::failed, "failed"},
                                        {JobState::cancelled, "cancelled"}})

/// All that is stored of a job. Times are seconds since 1970.
struct Job {
  std::string id;
  std::string name;  ///< Of its case, among its files.
  JobEstimate estimate;
  double submitted_s = 0;
  double deadline_s = 0;
  bool feasible = false;  ///< As its owner was told.

  JobState state = JobState::assigning;
  bool partial = false;
  double progress = 0;
  std::string worker;
  std::string error;
  std::vector<std::string> outputs;
  double finish_s = 0;  ///< Estimated, until it ends.
  double estimated_run_s = 0;
  double run_s = 0;

  int attempts = 0;
  bool is_launched = false;  ///< The last attempt may still be alive.
  std::string flavour;
  double launched_s = 0;
  double cutoff_s = 0;
  bool is_removed = false;  ///< It goes, with its files, once no attempt is alive.

  [[nodiscard]] bool has_ended() const { return state >= JobState::finished; }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, id, name, estimate, submitted_s, deadline_s, feasible, state, partial,
                                   progress, worker, error, outputs, finish_s, estimated_run_s, run_s,
                                   attempts, is_launched, flavour, launched_s, cutoff_s, is_removed)

/// As the API shows it.
std::string public_json(const Job& job);

double seconds_since_1970();

/// Where a job's things are.
struct JobFolder {
  std::filesystem::path path;

  [[nodiscard]] std::filesystem::path inputs() const { return path / "inputs"; }
  [[nodiscard]] std::filesystem::path results() const { return path / "results"; }
  [[nodiscard]] std::filesystem::path log() const { return path / "log"; }
};

}  // namespace burnscape
