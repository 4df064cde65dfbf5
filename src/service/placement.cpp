#include "service/placement.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace burnscape {
namespace {

constexpr double exclusion_s = 600;
/// The weight of the latest job in the moving averages of start-up time and slowdown.
constexpr double learning_rate = 0.25;
/// A shorter run is mostly launch overhead, so no slowdown is learned from it.
constexpr double min_learning_run_s = 2;

}  // namespace

double Planner::startup_s(const Worker& worker) const {
  return worker.is_up ? 0 : allowance_.factor * flavours_[worker.flavour].startup_s;
}

double Planner::free_at_s(const Worker& worker, double now_s) const {
  if (!worker.task) return now_s + startup_s(worker);
  const double start_s =
      worker.is_running ? worker.since_s : std::max(now_s, worker.since_s + startup_s(worker));
  double end_s = start_s + booked_s(*worker.task, worker.flavour, true);
  // A task that has overrun is assumed to overrun by as much again.
  if (now_s > end_s) end_s = 2 * now_s - end_s;
  // Only a cutoff that is still ahead can end the task early, and never before its smallest map.
  return worker.cutoff_s > std::max(now_s, start_s)
             ? std::min(end_s,
                        std::max(worker.cutoff_s, start_s + booked_s(*worker.task, worker.flavour, false)))
             : end_s;
}

/// Returns a task's slot in a queue: in order of deadline, but behind any task that it would make late.
Planner::Slot Planner::slot_on(Worker& worker, const Task& task, bool whole, double now_s) const {
  const double own_s = booked_s(task, worker.flavour, whole);
  double time_s = free_at_s(worker, now_s);
  Slot slot{&worker, 0, time_s};
  for (std::size_t index = 0; index < worker.queue.size(); ++index) {
    const Task& other = worker.queue[index];
    time_s += booked_s(other, worker.flavour, other.feasible);
    if (other.deadline_s <= task.deadline_s || time_s + own_s > other.deadline_s)
      slot = {&worker, index + 1, time_s};
  }
  slot.finish_s = slot.start_s + own_s;
  return slot;
}

std::optional<Planner::Slot> Planner::soonest_slot(const Task& task, bool whole, double now_s) {
  std::optional<Slot> soonest;
  for (Worker& worker : workers_) {
    if (worker.excluded_until_s > now_s || std::isinf(task.whole_s[worker.flavour])) continue;
    const Slot slot = slot_on(worker, task, whole, now_s);
    if (!soonest || slot.finish_s < soonest->finish_s) soonest = slot;
  }
  return soonest;
}

std::optional<Allocation> Planner::new_worker_for(const Task& task, double now_s) const {
  const auto wait_for = [&](int size, double /*limit_s*/) -> std::optional<double> {
    if (std::ranges::count(workers_, size - 1, &Worker::flavour) >= flavours_[size - 1].max_workers)
      return std::nullopt;
    return startup_s({.flavour = size - 1});
  };
  const auto estimate_s = [&](int size) { return expected_s(task, size - 1); };
  return choose_allocation({static_cast<int>(flavours_.size()), 1e12, wait_for, allowance_}, estimate_s,
                           task.deadline_s - now_s);
}

Worker& Planner::add_worker(int flavour) {
  return workers_.emplace_back(Worker{.number = ++workers_made_, .flavour = flavour});
}

/// Queues a task only if all of it can meet the deadline, and records the answer in `task.feasible`.
bool Planner::place_whole(Task& task, double now_s) {
  task.feasible = true;
  if (const std::optional<Slot> slot = soonest_slot(task, true, now_s);
      slot && slot->finish_s <= task.deadline_s) {
    slot->worker->queue.insert(slot->iterator(), task);
  } else if (const auto fresh = new_worker_for(task, now_s);
             fresh && now_s + fresh->finish_s() <= task.deadline_s) {
    add_worker(fresh->size - 1).queue.push_back(task);
  } else {
    task.feasible = false;
  }
  return task.feasible;
}

bool Planner::place(Task task, double now_s) {
  if (place_whole(task, now_s)) return true;
  const std::optional<Allocation> fresh = new_worker_for(task, now_s);
  std::optional<Slot> slot = soonest_slot(task, false, now_s);
  if (!fresh && !slot) {
    // With nowhere else to go, a worker that failed is tried again.
    for (Worker& worker : workers_) worker.excluded_until_s = 0;
    slot = soonest_slot(task, false, now_s);
  }
  if (fresh &&
      (!slot || now_s + fresh->finish_s() < slot->start_s + booked_s(task, slot->worker->flavour, true))) {
    add_worker(fresh->size - 1).queue.push_back(std::move(task));
  } else if (slot) {
    slot->worker->queue.insert(slot->iterator(), std::move(task));
  }
  return false;
}

void Planner::adopt(Task task, int flavour, double since_s, double cutoff_s) {
  Worker& worker = add_worker(flavour);
  worker.task = std::move(task);
  worker.since_s = since_s;
  worker.cutoff_s = cutoff_s;
  worker.is_up = true;
}

void Planner::review(double now_s) {
  for (Worker& worker : workers_) {
    double time_s = free_at_s(worker, now_s);
    for (std::size_t index = 0; index < worker.queue.size(); ++index) {
      const Task task = worker.queue[index];
      const double own_s = booked_s(task, worker.flavour, task.feasible);
      if (task.feasible && time_s + own_s > task.deadline_s) {
        worker.queue.erase(worker.queue.begin() + static_cast<std::ptrdiff_t>(index));
        if (Task moved = task; place_whole(moved, now_s)) break;
        worker.queue.insert(worker.queue.begin() + static_cast<std::ptrdiff_t>(index), task);
      }
      time_s += own_s;
    }
  }
}

/// Gives an idle worker the most urgent queued task, among those that it would finish sooner.
void Planner::steal_for(Worker& thief, double now_s) {
  std::optional<Slot> tightest;
  for (Worker& worker : workers_) {
    double time_s = free_at_s(worker, now_s);
    for (std::size_t index = 0; index < worker.queue.size(); ++index) {
      const Task& task = worker.queue[index];
      const bool gains =
          now_s + booked_s(task, thief.flavour, true) < time_s + booked_s(task, worker.flavour, true);
      if (gains && (!tightest || task.deadline_s < tightest->finish_s))
        tightest = {&worker, index, time_s, task.deadline_s};
      time_s += booked_s(task, worker.flavour, task.feasible);
    }
  }
  if (!tightest) return;
  thief.queue.push_back(std::move(*tightest->iterator()));
  tightest->worker->queue.erase(tightest->iterator());
}

/// Returns when a starting task must deliver. A feasible task leaves each queued task time for its smallest
/// map. Infeasible tasks share equally the time that is not booked.
double Planner::cutoff_s(const Worker& worker, const Task& task, double start_s) const {
  double latest_s = INFINITY;
  int sharers = 1;
  for (auto other = worker.queue.rbegin(); other != worker.queue.rend(); ++other) {
    const double needed_s = booked_s(*other, worker.flavour, other->feasible && !task.feasible);
    if (other->deadline_s < start_s + needed_s) continue;
    latest_s = std::min(latest_s, other->deadline_s) - needed_s;
    sharers += other->feasible || task.feasible ? 0 : 1;
  }
  const double earliest_s = start_s + booked_s(task, worker.flavour, task.feasible);
  return std::min(task.deadline_s, earliest_s + std::max(0.0, latest_s - earliest_s) / sharers);
}

std::vector<const Worker*> Planner::dispatch(double now_s) {
  for (Worker& worker : workers_) {
    if (!worker.task && worker.queue.empty() && worker.is_up) steal_for(worker, now_s);
  }
  std::erase_if(workers_, [&](const Worker& worker) {
    return !worker.task && worker.queue.empty() && worker.excluded_until_s <= now_s &&
           (!worker.is_up || now_s > worker.since_s + flavours_[worker.flavour].idle_s);
  });
  std::vector<const Worker*> launched;
  for (Worker& worker : workers_) {
    if (worker.task || worker.queue.empty()) continue;
    worker.task = std::move(worker.queue.front());
    worker.queue.pop_front();
    worker.since_s = now_s;
    worker.cutoff_s = cutoff_s(worker, *worker.task, now_s + startup_s(worker));
    launched.push_back(&worker);
  }
  return launched;
}

Worker& Planner::holder_of(const std::string& id) {
  const auto found = std::ranges::find_if(
      workers_, [&](const Worker& worker) { return worker.task && worker.task->id == id; });
  if (found == workers_.end()) throw std::logic_error("no worker holds job " + id);
  return *found;
}

void Planner::begin(const std::string& id, double now_s) {
  Worker& worker = holder_of(id);
  double& startup_s = flavours_[worker.flavour].startup_s;
  if (!std::exchange(worker.is_up, true))
    startup_s += learning_rate * (std::max(0.0, now_s - worker.since_s) - startup_s);
  worker.since_s = now_s;
  worker.is_running = true;
}

void Planner::learn(const std::string& id, double now_s) {
  const Worker& worker = holder_of(id);
  const double taken_s = now_s - worker.since_s;
  if (!worker.task || !worker.is_running || taken_s < min_learning_run_s) return;
  flavours_[worker.flavour].slowdown *=
      std::pow(std::clamp(taken_s / expected_s(*worker.task, worker.flavour), 0.1, 10.0), learning_rate);
}

void Planner::remove(const std::string& id, double now_s) {
  for (Worker& worker : workers_) {
    std::erase_if(worker.queue, [&](const Task& task) { return task.id == id; });
    if (!worker.task || worker.task->id != id) continue;
    worker.task.reset();
    worker.is_running = false;
    worker.since_s = now_s;
  }
}

void Planner::fail(const std::string& id, double now_s) {
  Worker& worker = holder_of(id);
  double& startup_s = flavours_[worker.flavour].startup_s;
  if (!worker.is_running) startup_s = std::max(startup_s, (now_s - worker.since_s) / 2);
  std::deque<Task> tasks = std::exchange(worker.queue, {});
  if (worker.task) tasks.push_front(*worker.task);
  worker = {.number = worker.number, .flavour = worker.flavour, .excluded_until_s = now_s + exclusion_s};
  for (Task& task : tasks) place(std::move(task), now_s);
}

std::vector<Planner::Projection> Planner::projections(double now_s) const {
  std::vector<Projection> all;
  for (const Worker& worker : workers_) {
    const double startup_s = worker.is_up ? 0 : flavours_[worker.flavour].startup_s;
    double time_s = worker.is_running ? worker.since_s
                                      : std::max(now_s, (worker.task ? worker.since_s : now_s) + startup_s);
    const auto add = [&](const Task& task, double cutoff_s) {
      const double finish_s = std::max(now_s, time_s + expected_s(task, worker.flavour));
      all.push_back({task.id, &worker, finish_s});
      time_s = cutoff_s > std::max(now_s, time_s) ? std::min(finish_s, cutoff_s) : finish_s;
    };
    if (worker.task) add(*worker.task, worker.cutoff_s);
    for (const Task& task : worker.queue) add(task, task.deadline_s);
  }
  return all;
}

}  // namespace burnscape
