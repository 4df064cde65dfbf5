#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "launch/job_estimate.hpp"

namespace burnscape {

/// A JobState is a stage in the life of a job, in order. The last three are final.
enum class JobState { assigning, queued, running, finishing, finished, failed, cancelled };

NLOHMANN_JSON_SERIALIZE_ENUM(JobState, {{JobState::assigning, "assigning"},
                                        {JobState::queued, "queued"},
                                        {JobState::running, "running"},
                                        {JobState::finishing, "finishing"},
                                        {JobState::finished, "finished"},
                                        {JobState::failed, "failed"},
                                        {JobState::cancelled, "cancelled"}})

/// A Job is the record of one submission. Its fields' names are stored keys. Times are seconds since 1970.
struct Job {
  std::string id;
  std::string name;  ///< The path of the case file among the uploaded files.
  std::string
      other;  ///< If the job is a comparison, this is the path of the case that is set beside that one.
  JobEstimate estimate;
  double submitted_s = 0;
  double deadline_s = 0;
  bool feasible = false;  ///< Whether, at submission, the whole job could meet its deadline.

  JobState state = JobState::assigning;
  bool partial = false;
  double progress = 0;
  std::string worker;
  std::string error;
  std::vector<std::string> warnings;
  std::int64_t burned_fires = 0;  ///< This is 0 until the job has finished, and in the records of release 1.
  std::vector<std::string> outputs;
  double finish_s = 0;  ///< This is an estimate until the job ends.
  double estimated_run_s = 0;
  double run_s = 0;

  int attempts = 0;
  bool is_launched = false;  ///< The last attempt may still be alive.
  std::string flavour;
  double launched_s = 0;
  double cutoff_s = 0;      ///< When the last attempt must deliver a map.
  bool is_removed = false;  ///< The job and its files will be deleted once no attempt is alive.

  [[nodiscard]] bool has_ended() const { return state >= JobState::finished; }
};

/// Returns the job as the API shows it.
std::string public_json(const Job& job);

double seconds_since_1970();

/// Returns whether a folder's disk has so little room that a job would fail, and could not even say why.
bool is_disk_full(const std::filesystem::path& folder);

/// A JobFolder is the folder that holds one job's inputs, results, log and attempts.
struct JobFolder {
  std::filesystem::path path;

  [[nodiscard]] std::filesystem::path inputs() const { return path / "inputs"; }
  [[nodiscard]] std::filesystem::path results() const { return path / "results"; }
  [[nodiscard]] std::filesystem::path log() const { return path / "log"; }
};

}  // namespace burnscape
