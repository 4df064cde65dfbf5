#pragma once

#include <map>
#include <mutex>

#include "service/attempt.hpp"
#include "service/job_store.hpp"

namespace burnscape {

/// The JobBoard holds all jobs and workers, and is thread-safe. It leaves slow work, such as launching, to
/// its callers, so that its lock is held briefly.
class JobBoard {
 public:
  static constexpr std::size_t max_live_jobs = 500;

  /// Restores the jobs that are stored in the data folder.
  JobBoard(std::filesystem::path data, std::vector<Flavour> flavours, Allowance allowance);

  [[nodiscard]] JobFolder folder_of(const std::string& id) const { return {data_ / "jobs" / id}; }
  [[nodiscard]] Attempt attempt_of(const Job& job) const { return {folder_of(job.id), job.id, job.attempts}; }

  // The API calls these, which throw an HttpError to reject a request.
  /// Moves a job's files into the data folder, and places the job on a worker.
  Job add(const Job& job, const std::filesystem::path& files);
  Job find(const std::string& id);
  /// Returns the job as `add` would place it now, and places nothing.
  Job foresee(Job job);
  /// Cancels a live job. One that has ended, even unnoticed, stays as it is.
  Job cancel(const std::string& id);
  /// Cancels a live job, or removes one that has ended.
  Job cancel_or_remove(const std::string& id);
  /// Returns a JSON array of jobs, newest first.
  std::shared_ptr<const std::string> list(std::size_t limit);
  std::string workers();

  // The dispatcher calls these.
  /// Returns the jobs that have a live attempt, or are waiting to be deleted.
  std::vector<Job> watched();
  void observe(const std::string& id, const Attempt::Report& report, bool is_alive);
  void record_launch_failure(const std::string& id, const std::string& error);
  /// Deletes the record of a removed job.
  void forget(const std::string& id);
  /// Returns the jobs to launch, and records a new attempt for each. While the disk is full there are none.
  std::vector<std::pair<Job, Flavour>> dispatch();
  /// Returns whether an attempt has waited so long to start that another flavour should be tried.
  bool is_stuck(const Job& job);

 private:
  struct Entry {
    Job job;
    std::string json;  ///< The cached result of `public_json`.
    bool has_begun = false;
    bool is_unsaved = false;  ///< The job's last change is not in the database yet.
  };

  Entry& entry_of(const std::string& id);
  [[nodiscard]] Task task_of(const Job& job) const;
  /// Returns the index of the job's flavour, or of the largest flavour if the job's is not listed.
  [[nodiscard]] int flavour_of(const Job& job) const;
  void restore(Job& job);
  /// Returns a new job's task, or throws an HttpError if no flavour has the memory for it.
  [[nodiscard]] Task fitting_task_of(const Job& job) const;
  void cancel_live(Entry& entry);
  void take_report(Entry& entry, const Attempt::Report& report, bool is_alive);
  void update_json(Entry& entry);
  /// Stores a job. If that fails, as on a full disk, the job stays in memory and `dispatch` tries again.
  void save(Entry& entry);
  [[nodiscard]] std::string no_space() const { return "there is no space left in " + data_.string(); }
  void end_attempt(Entry& entry, const Attempt::Report& report);
  void update_projections();

  std::filesystem::path data_;
  std::mutex mutex_;
  JobStore store_;
  Planner planner_;
  std::map<std::string, Entry> entries_;
  std::vector<const Entry*> in_order_;
  std::shared_ptr<const std::string> whole_list_;  ///< The JSON of all jobs, cached until one changes.
  double reviewed_s_ = 0;
};

}  // namespace burnscape
