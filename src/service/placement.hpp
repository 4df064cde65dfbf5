#pragma once

#include <deque>
#include <list>
#include <string>

#include "plan/allocation.hpp"

namespace burnscape {

inline constexpr int max_flavours = 16;

/// A Flavour is a kind of worker: what each job on such a worker asks the scheduler for.
struct Flavour {
  std::string name;
  std::string partition;
  int cores = 1;
  int gpus = 0;
  double memory_bytes = 0;
  int max_workers = 1;
  double idle_s = 0;     ///< How long a worker with nothing to do stays up.
  double startup_s = 0;  ///< The wait for a new worker, learned from past launches.
  double slowdown = 1;   ///< Real run time over estimated, learned from past jobs. The API calls this "pace".
};

/// A Task is a job as the planner sees it. Its estimates are by flavour, and infinite where it does not fit.
struct Task {
  std::string id;
  double deadline_s = 0;
  std::vector<double> whole_s;  ///< The run time of the whole job.
  std::vector<double> min_s;    ///< The run time of the smallest map, which is one pass.
  bool feasible = false;        ///< If true, `whole_s` is booked on a worker; otherwise only `min_s` is.
};

/// A Worker runs one task at a time, and has a queue of further tasks.
struct Worker {
  int number = 0;
  int flavour = 0;
  bool is_up = false;        ///< The worker has begun some task, so its start-up is over.
  std::optional<Task> task;  ///< The current task, which is launched or running.
  double since_s = 0;  ///< When the task was launched or began to run; if idle, when the last one ended.
  bool is_running = false;
  double cutoff_s = 0;          ///< When the current task must deliver a map.
  double excluded_until_s = 0;  ///< A worker that has failed gets no task until this time.
  std::deque<Task> queue;
};

/// The Planner places tasks on workers, after Garg et al. 2018, "SparkCloud". It starts nothing and is told
/// the time, so it can run on a simulated clock. Booked times include the Allowance; expected times do not.
class Planner {
 public:
  /// The flavours must be sorted from the smallest to the largest.
  Planner(std::vector<Flavour> flavours, Allowance allowance)
      : flavours_(std::move(flavours)), allowance_(allowance) {}

  [[nodiscard]] const std::vector<Flavour>& flavours() const { return flavours_; }
  [[nodiscard]] const std::list<Worker>& workers() const { return workers_; }
  [[nodiscard]] std::string name_of(const Worker& worker) const {
    return flavours_[worker.flavour].name + "/" + std::to_string(worker.number);
  }
  [[nodiscard]] double expected_s(const Task& task, int flavour, bool whole = true) const {
    return flavours_[flavour].slowdown * (whole ? task.whole_s : task.min_s)[flavour];
  }

  /// Queues a task on the worker that finishes it soonest within its deadline; or else on a new worker of the
  /// smallest flavour that is in time; or else where it gets most time. Returns whether the deadline can be
  /// met. Some flavour must have the memory for the task.
  bool place(Task task, double now_s);
  /// Adds a worker for a task that an earlier server launched.
  void adopt(Task task, int flavour, double since_s, double cutoff_s);
  /// Moves the waiting tasks that are now likely to be late, if any worker could do better.
  void review(double now_s);
  /// Starts each free worker's next task, and returns those workers. One with an empty queue steals a task.
  std::vector<const Worker*> dispatch(double now_s);

  /// Records that a task has begun to run, and learns the flavour's start-up time from a new worker.
  void begin(const std::string& id, double now_s);
  /// Forgets a task, whether current or queued.
  void remove(const std::string& id, double now_s);
  /// Learns the flavour's slowdown from a current task that has run whole, in one attempt.
  void learn(const std::string& id, double now_s);
  /// Excludes a task's worker for a while, and places that task again, and then the worker's queue.
  void fail(const std::string& id, double now_s);

  /// A Projection says where a task will run, and when it is expected to finish if it is not cut short.
  struct Projection {
    std::string id;
    const Worker* worker = nullptr;
    double finish_s = 0;
  };
  [[nodiscard]] std::vector<Projection> projections(double now_s) const;

 private:
  /// A Slot is a position in a worker's queue, with the times booked for a task there.
  struct Slot {
    Worker* worker = nullptr;
    std::size_t position = 0;
    double start_s = 0;
    double finish_s = 0;

    [[nodiscard]] auto iterator() const {
      return worker->queue.begin() + static_cast<std::ptrdiff_t>(position);
    }
  };

  [[nodiscard]] double booked_s(const Task& task, int flavour, bool whole) const {
    return allowance_(expected_s(task, flavour, whole));
  }
  [[nodiscard]] double startup_s(const Worker& worker) const;
  [[nodiscard]] double free_at_s(const Worker& worker, double now_s) const;
  [[nodiscard]] Slot slot_on(Worker& worker, const Task& task, bool whole, double now_s) const;
  [[nodiscard]] std::optional<Slot> soonest_slot(const Task& task, bool whole, double now_s);
  [[nodiscard]] std::optional<Allocation> new_worker_for(const Task& task, double now_s) const;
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
