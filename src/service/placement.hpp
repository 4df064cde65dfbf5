#pragma once

#include <deque>
#include <list>
#include <string>

#include "plan/allocation.hpp"

namespace burnscape {

inline constexpr int max_flavours = 16;

/// A kind of worker.
struct Flavour {
  std::string name;
  std::string partition;
  int cores = 1;
  int gpus = 0;
  double memory_bytes = 0;
  int max_workers = 1;
  double idle_s = 0;  ///< For which a worker with nothing to do stays up.
  // These two are learned.
  double startup_s = 0;
  double metric = 1;  ///< Real time over estimated.
};

struct Task {
  std::string id;
  double deadline_s = 0;
  /// Estimates by flavour, infinite where it does not fit: of the whole job, and of its smallest map.
  std::vector<double> whole_s;
  std::vector<double> min_s;
  bool feasible = false;  ///< Its whole time is booked; otherwise only its least.
};

struct Worker {
  int number = 0;
  int flavour = 0;
  bool is_up = false;        ///< It has begun a job.
  std::optional<Task> task;  ///< In hand.
  double since_s = 0;        ///< When that was launched, or began to run; or when the last one ended.
  bool is_running = false;
  double cutoff_s = 0;         ///< When that must deliver.
  double shunned_until_s = 0;  ///< After a failure.
  std::deque<Task> queue;
};

/// Places jobs on workers, after Garg et al. 2018, "SparkCloud". It keeps no clock and starts nothing.
class Planner {
 public:
  /// Flavours go from the smallest to the largest.
  Planner(std::vector<Flavour> flavours, Allowance allowance)
      : flavours_(std::move(flavours)), allowance_(allowance) {}

  [[nodiscard]] const std::vector<Flavour>& flavours() const { return flavours_; }
  [[nodiscard]] const std::list<Worker>& workers() const { return workers_; }

  /// On the running worker that finishes it soonest within its deadline; or else on a new one, of the
  /// smallest flavour that meets that; or else wherever it gets most time. Returns whether the deadline can
  /// be met. Some flavour must fit it.
  bool place(Task task, double now_s);
  /// For a task that was launched before this planner was made.
  void adopt(Task task, int flavour, double since_s, double cutoff_s);
  /// Moves the waiting tasks that are now likely to be late, if any worker could do better.
  void review(double now_s);
  /// Gives each free worker its next task, or else the waiting one with the tightest deadline. Returns those
  /// workers.
  std::vector<const Worker*> dispatch(double now_s);

  /// The task has begun to run.
  void begin(const std::string& id, double now_s);
  /// Forgets a task, whether in hand or waiting.
  void remove(const std::string& id, double now_s);
  /// Learns the flavour's pace from a task in hand that ran from its start to its end.
  void learn(const std::string& id, double now_s);
  /// Shuns the task's worker for a while, and places its tasks again, that one first.
  void fail(const std::string& id, double now_s);

  struct Outlook {
    std::string id;
    const Worker* worker = nullptr;
    double finish_s = 0;  ///< With no allowance, and were it never cut short.
  };
  [[nodiscard]] std::vector<Outlook> outlook(double now_s) const;

 private:
  struct Slot {
    Worker* worker = nullptr;
    std::size_t position = 0;
    double start_s = 0;
    double finish_s = 0;
  };

  [[nodiscard]] double expected_s(const Task& task, int flavour) const {
    return flavours_[flavour].metric * task.whole_s[flavour];
  }
  [[nodiscard]] double booked_s(const Task& task, int flavour, bool whole) const;
  [[nodiscard]] double startup_s(const Worker& worker) const;
  [[nodiscard]] double free_at_s(const Worker& worker, double now_s) const;
  [[nodiscard]] Slot slot_on(Worker& worker, const Task& task, bool whole, double now_s) const;
  [[nodiscard]] std::optional<Slot> soonest_slot(const Task& task, bool whole, double now_s);
  [[nodiscard]] std::optional<Allocation> new_worker_for(const Task& task, bool whole, double now_s) const;
  bool place_whole(Task& task, double now_s);
  void steal_for(Worker& thief, double now_s);
  [[nodiscard]] double cutoff_s(const Worker& worker, const Task& task, double start_s) const;
  Worker& add_worker(int flavour);
  Worker& holder_of(const std::string& id);

  std::vector<Flavour> flavours_;
  Allowance allowance_;
  std::list<Worker> workers_;
  int workers_made_ = 0;
};

}  // namespace burnscape
