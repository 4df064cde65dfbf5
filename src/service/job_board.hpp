#pragma once

#include <map>
#include <mutex>

#include "service/attempt.hpp"
#include "service/job_store.hpp"

namespace burnscape {

/// Every job and worker, for any thread. It decides and records, and leaves all slow work to its callers.
class JobBoard {
 public:
  static constexpr std::size_t max_live_jobs = 500;

  /// Takes up the jobs that the folder holds.
  JobBoard(std::filesystem::path data, std::vector<Flavour> flavours, Allowance allowance);

  [[nodiscard]] JobFolder folder_of(const std::string& id) const { return {data_ / "jobs" / id}; }
  [[nodiscard]] Attempt attempt_of(const Job& job) const { return {folder_of(job.id), job.id, job.attempts}; }

  // For the API. These throw a Refusal.
  /// Moves the job's files in, and places it.
  Job add(const Job& job, const std::filesystem::path& files);
  Job find(const std::string& id);
  /// Cancels a live job, and removes one that has ended.
  Job cancel_or_remove(const std::string& id);
  /// JSON, from the newest job.
  std::shared_ptr<const std::string> list(std::size_t most);
  std::string workers();

  // For the dispatcher.
  /// Those that have an attempt, or are to be removed.
  std::vector<Job> watched();
  /// `node` is nothing for an attempt that is gone.
  void observe(const std::string& id, const Attempt::Report& report, const std::optional<std::string>& node);
  void give_up_on(const std::string& id, const std::string& error);
  void forget(const std::string& id);
  /// Records an attempt at each job that is now to be launched. None is while the disk is full.
  std::vector<std::pair<Job, Flavour>> dispatch();
  /// Whether an attempt has waited so long that another flavour should be tried.
  bool is_stuck(const Job& job);

 private:
  struct Entry {
    Job job;
    std::string json;
    bool has_begun = false;
    bool is_unsaved = false;  ///< The database did not take its last change.
  };

  Entry& entry_of(const std::string& id);
  [[nodiscard]] Task task_of(const Job& job) const;
  [[nodiscard]] int flavour_of(const Job& job) const;
  void take_up(Job& job);
  void show(Entry& entry);
  /// Where the database cannot be written, as on a full disk, the job lives on in memory until it can.
  void save(Entry& entry);
  [[nodiscard]] bool is_disk_full() const;
  [[nodiscard]] std::string no_space() const;
  void end_attempt(Entry& entry, const Attempt::Report& report);
  void show_outlook();

  std::filesystem::path data_;
  std::mutex mutex_;
  JobStore store_;
  Planner planner_;
  std::map<std::string, Entry> entries_;
  std::vector<const Entry*> in_order_;
  std::shared_ptr<const std::string> whole_list_;  ///< Kept until a job changes.
  double reviewed_s_ = 0;
};

}  // namespace burnscape
