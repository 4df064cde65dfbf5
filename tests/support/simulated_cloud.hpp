#pragma once

#include <array>
#include <map>
#include <random>
#include <utility>

#include "service/placement.hpp"

namespace burnscape::test {

/// A SimulatedCloud repeats the experiments of Garg et al. 2018 with the real planner on a simulated clock.
/// Jobs of two sizes arrive at once, when no worker is running.
class SimulatedCloud {
 public:
  struct Experiment {
    int jobs = 10;
    double deadline_factor = 4;  ///< The deadline is this multiple of the mean time on one core.
    /// The paper's policy has one estimate for each size of job, with no staging time and no margin. It does
    /// not learn from finished jobs, never reviews a queue, and lets jobs run past their deadlines.
    bool as_paper = false;
    unsigned seed = 1;
  };

  struct Result {
    int accepted = 0;       ///< Counts the jobs that the planner accepted as feasible.
    int late = 0;           ///< Counts the accepted jobs that missed their deadline.
    int complete = 0;       ///< Counts the accepted jobs that burned all their fires.
    double core_hours = 0;  ///< A worker is charged from its start until it is released.
  };

  explicit SimulatedCloud(Experiment experiment)
      : jobs_wanted_(experiment.jobs),
        deadline_s_(experiment.deadline_factor * (sizes_s[0] + sizes_s[1]) / 2),
        as_paper_(experiment.as_paper),
        random_(experiment.seed) {}

  [[nodiscard]] Result run() {
    std::vector<Flavour> flavours;
    for (const int cores : {1, 2, 4})
      flavours.push_back({.cores = cores, .max_workers = 40, .idle_s = 60, .startup_s = 120});
    Planner planner(flavours, as_paper_ ? Allowance{1, 0} : Allowance{});
    for (int job = 0; job < jobs_wanted_; ++job) submit(planner, job);
    for (double now_s = 0; !planner.workers().empty(); ++now_s) {
      for (auto& [id, job] : jobs_) step(planner, id, job, now_s);
      if (!as_paper_) planner.review(now_s);
      for (const Worker* worker : planner.dispatch(now_s)) launch(*worker, now_s);
      for (const Worker& worker : planner.workers())
        result_.core_hours += flavours[worker.flavour].cores / 3600.0;
    }
    return result_;
  }

 private:
  struct Job {
    double work_s = 0;  ///< This is the job's true time on one core.
    bool accepted = false;
    bool complete = true;
    double begin_s = INFINITY;
    double end_s = INFINITY;
  };
  static constexpr std::array<double, 2> sizes_s{300, 900};
  static constexpr double staging_s = 60;
  /// The smallest partial map takes this share of a job's work.
  static constexpr double min_share = 0.1;
  int jobs_wanted_;
  double deadline_s_;
  bool as_paper_;
  std::mt19937 random_;
  std::map<std::string, Job> jobs_;
  Result result_;

  double noise(double deviation) { return std::lognormal_distribution<>(0, deviation)(random_); }

  void submit(Planner& planner, int number) {
    Job& job = jobs_[std::to_string(number)] = {sizes_s[number % 2] * noise(0.1)};
    const double piloted_s = job.work_s * noise(0.1);
    Task task{std::to_string(number), deadline_s_};
    for (const Flavour& flavour : planner.flavours()) {
      task.whole_s.push_back(as_paper_ ? sizes_s[number % 2] / flavour.cores
                                       : staging_s + piloted_s / flavour.cores);
      task.min_s.push_back(as_paper_ ? task.whole_s.back()
                                     : staging_s + min_share * piloted_s / flavour.cores);
    }
    job.accepted = planner.place(task, 0);
    result_.accepted += job.accepted ? 1 : 0;
  }

  void launch(const Worker& worker, double now_s) {
    Job& job = jobs_.at(worker.task.value_or(Task{}).id);
    const double work_s = job.work_s * noise(0.1) / (1 << worker.flavour);
    job.begin_s = now_s + (worker.is_up ? 2 : 120 * noise(0.2));
    job.end_s = job.begin_s + staging_s + work_s;
    if (as_paper_ || job.end_s <= worker.cutoff_s ||
        job.begin_s + staging_s + min_share * work_s > worker.cutoff_s)
      return;
    job.end_s = worker.cutoff_s;
    job.complete = false;
  }

  void step(Planner& planner, const std::string& id, Job& job, double now_s) {
    if (job.begin_s <= now_s) planner.begin(id, std::exchange(job.begin_s, INFINITY));
    if (job.end_s > now_s) return;
    if (job.complete && !as_paper_) planner.learn(id, job.end_s);
    planner.remove(id, now_s);
    const bool is_late = std::exchange(job.end_s, INFINITY) > deadline_s_;

    result_.late += job.accepted && is_late ? 1 : 0;
    result_.complete += job.accepted && job.complete ? 1 : 0;
  }
};

}  // namespace burnscape::test
