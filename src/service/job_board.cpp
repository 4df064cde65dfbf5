#include "service/job_board.hpp"

#include <spdlog/spdlog.h>
#include <sqlite3.h>

#include "base/text.hpp"
#include "service/http_error.hpp"
#include "service/json_text.hpp"

namespace burnscape {
namespace {

constexpr int max_attempts = 5;

/// Returns whether some flavour has the memory for a task.
bool fits(const Task& task) { return std::isfinite(std::ranges::min(task.whole_s)); }

}  // namespace

JobBoard::JobBoard(std::filesystem::path data, std::vector<Flavour> flavours, Allowance allowance)
    : data_(std::move(data)),
      store_(data_ / "jobs.sqlite"),
      planner_(store_.with_learned(std::move(flavours)), allowance) {
  std::filesystem::create_directories(data_ / "jobs");
  for (const Job& job : store_.jobs()) in_order_.push_back(&(entries_[job.id] = {job, public_json(job)}));
  // Launched jobs are restored first, so that their workers are known when the other jobs are placed.
  for (const bool launched : {true, false}) {
    for (const Entry* entry : in_order_) {
      if (entry->job.is_launched == launched) restore(entries_[entry->job.id].job);
    }
  }
  update_projections();
}

void JobBoard::restore(Job& job) {
  Task task = task_of(job);
  if (!job.has_ended() && !fits(task)) {
    job.state = JobState::failed;
    job.error = "no flavour now has the memory for this job";
    save(entries_[job.id]);
  }
  if (job.is_launched) {
    planner_.adopt(std::move(task), flavour_of(job), job.launched_s, job.cutoff_s);
  } else if (!job.has_ended()) {
    planner_.place(std::move(task), seconds_since_1970());
  }
}

int JobBoard::flavour_of(const Job& job) const {
  const std::vector<Flavour>& flavours = planner_.flavours();
  return static_cast<int>(
      std::ranges::find(flavours.begin(), flavours.end() - 1, job.flavour, &Flavour::name) -
      flavours.begin());
}

Task JobBoard::task_of(const Job& job) const {
  Task task{job.id, job.deadline_s};
  for (const Flavour& flavour : planner_.flavours()) {
    const PhaseSeconds seconds = estimate_seconds(job.estimate.size, 1, flavour.cores);
    const bool has_room =
        flavour.memory_bytes >=
        1.1 * static_cast<double>(MemoryPlan(0, flavour.cores).overhead() - MemoryPlan(0, 1).overhead() +
                                  job.estimate.least_memory_bytes);
    const double scale = has_room ? job.estimate.busy_share : INFINITY;
    task.whole_s.push_back(scale * seconds.total());
    // The smallest map is one pass. That pass also builds most of the links, about a tenth of the fire phase.
    task.min_s.push_back(
        scale *
        (seconds.total() - seconds.fire * (job.estimate.passes > 1 ? 0.9 - 0.9 / job.estimate.passes : 0)));
  }
  return task;
}

JobBoard::Entry& JobBoard::entry_of(const std::string& id) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.job.is_removed) throw HttpError(404, "there is no such job");
  return found->second;
}

void JobBoard::update_json(Entry& entry) {
  entry.json = public_json(entry.job);
  whole_list_.reset();
}

void JobBoard::save(Entry& entry) {
  update_json(entry);
  try {
    store_.save(entry.job);
    entry.is_unsaved = false;
  } catch (const SQLite::Exception& error) {
    if (!std::exchange(entry.is_unsaved, true))
      spdlog::warn("job {} cannot be saved in {} yet ({})", entry.job.id, data_.string(), error.what());
  }
}

void JobBoard::update_projections() {
  for (const Planner::Projection& projection : planner_.projections(seconds_since_1970())) {
    Entry& entry = entries_.at(projection.id);
    Job& job = entry.job;
    if (job.has_ended()) continue;
    if (job.state == JobState::assigning) job.state = JobState::queued;
    const int flavour = projection.worker->flavour;
    job.worker = planner_.name_of(*projection.worker);
    job.finish_s = projection.finish_s;
    if (!job.is_launched) job.estimated_run_s = planner_.expected_s(task_of(job), flavour);
    update_json(entry);
  }
}

Task JobBoard::fitting_task_of(const Job& job) const {
  Task task = task_of(job);
  if (!fits(task))
    throw HttpError(
        422, "{} needs {} of memory, and no worker has that; use a larger wind.mesh, or a smaller wind.patch",
        job.name, format_size(1.1 * static_cast<double>(job.estimate.least_memory_bytes)));
  return task;
}

Job JobBoard::foresee(Job job) {
  const std::scoped_lock lock(mutex_);
  const Task task = fitting_task_of(job);
  Planner trial = planner_;
  job.feasible = trial.place(task, job.submitted_s);
  for (const Planner::Projection& projection : trial.projections(job.submitted_s)) {
    if (projection.id != job.id) continue;
    job.finish_s = projection.finish_s;
    job.estimated_run_s = trial.expected_s(task, projection.worker->flavour);
  }
  return job;
}

Job JobBoard::add(const Job& job, const std::filesystem::path& files) {
  const std::scoped_lock lock(mutex_);
  Task task = fitting_task_of(job);
  if (planner_.projections(0).size() >= max_live_jobs)
    throw HttpError(429, "the limit is {} live jobs; try again when some have ended", max_live_jobs);
  std::filesystem::rename(files, folder_of(job.id).path);
  try {
    store_.save(job);
  } catch (const SQLite::Exception& error) {
    std::filesystem::remove_all(folder_of(job.id).path);
    throw cannot_store(error.getErrorCode() == SQLITE_FULL ? ENOSPC : EIO);
  }
  Entry& entry = entries_[job.id] = {job};
  in_order_.push_back(&entry);
  entry.job.feasible = planner_.place(std::move(task), seconds_since_1970());
  update_projections();
  save(entry);
  return entry.job;
}

Job JobBoard::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return entry_of(id).job;
}

void JobBoard::cancel_live(Entry& entry) {
  Job& job = entry.job;
  job.state = JobState::cancelled;
  job.finish_s = seconds_since_1970();
  save(entry);
  if (!job.is_launched) planner_.remove(job.id, job.finish_s);
}

Job JobBoard::cancel(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entry_of(id);
  if (entry.job.is_launched) take_report(entry, attempt_of(entry.job).report(), true);
  if (entry.job.has_ended()) throw HttpError(409, "the job has ended, and is kept");
  cancel_live(entry);
  return entry.job;
}

Job JobBoard::cancel_or_remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entry_of(id);
  entry.job.is_removed = entry.job.has_ended();
  entry.job.is_removed ? save(entry) : cancel_live(entry);
  return entry.job;
}

std::shared_ptr<const std::string> JobBoard::list(std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  const bool is_whole = limit >= in_order_.size();
  if (is_whole && whole_list_) return whole_list_;
  std::string text = "[";
  for (std::size_t left = in_order_.size(); left > 0 && limit > 0; --left) {
    if (in_order_[left - 1]->job.is_removed) continue;
    text.append(text.size() > 1 ? "," : "").append(in_order_[left - 1]->json);
    --limit;
  }
  auto list = std::make_shared<const std::string>(std::move(text += "]"));
  if (is_whole) whole_list_ = list;
  return list;
}

std::string JobBoard::workers() {
  const std::scoped_lock lock(mutex_);
  nlohmann::json all = nlohmann::json::array();
  for (const Worker& worker : planner_.workers()) {
    const Flavour& flavour = planner_.flavours()[worker.flavour];
    std::vector<std::string> queue(worker.queue.size());
    std::ranges::transform(worker.queue, queue.begin(), &Task::id);
    const char* state = worker.task ? "busy" : "idle";
    if (!worker.is_up) state = worker.excluded_until_s > seconds_since_1970() ? "failed" : "starting";
    all.push_back({{"id", planner_.name_of(worker)},
                   {"state", state},
                   {"job", worker.task ? nlohmann::json(worker.task->id) : nlohmann::json()},
                   {"queue", queue},
                   {"flavour",
                    {{"name", flavour.name},
                     {"partition", flavour.partition},
                     {"cores", flavour.cores},
                     {"gpus", flavour.gpus},
                     {"memory_mb", std::llround(flavour.memory_bytes / 1e6)},
                     {"startup_seconds", flavour.startup_s},
                     {"pace", flavour.slowdown}}}});
  }
  return json_text(all);
}

std::vector<Job> JobBoard::watched() {
  const std::scoped_lock lock(mutex_);
  std::vector<Job> jobs;
  for (const Entry* entry : in_order_) {
    if (entry->job.is_launched || entry->job.is_removed) jobs.push_back(entry->job);
  }
  return jobs;
}

bool JobBoard::is_stuck(const Job& job) {
  const std::scoped_lock lock(mutex_);
  const int own = flavour_of(job);
  if (job.state != JobState::queued || job.attempts + 1 >= max_attempts ||
      seconds_since_1970() < job.launched_s + 60 + 3 * planner_.flavours()[own].startup_s)
    return false;
  Task elsewhere = task_of(job);
  elsewhere.whole_s[own] = INFINITY;
  return fits(elsewhere);
}

void JobBoard::observe(const std::string& id, const Attempt::Report& report, bool is_alive) {
  const std::scoped_lock lock(mutex_);
  // A request to cancel may have found the attempt over since the caller read its report.
  if (Entry& entry = entries_.at(id); entry.job.is_launched) take_report(entry, report, is_alive);
}

void JobBoard::take_report(Entry& entry, const Attempt::Report& report, bool is_alive) {
  Job& job = entry.job;
  if (report.begun_s && !std::exchange(entry.has_begun, true)) planner_.begin(job.id, *report.begun_s);
  if (report.status || !is_alive) return end_attempt(entry, report);
  if (!report.begun_s || job.has_ended()) return;
  job.state = report.events.phase == Phase::write ? JobState::finishing : JobState::running;
  job.run_s = seconds_since_1970() - *report.begun_s;
  const int cores = planner_.flavours()[flavour_of(job)].cores;
  job.progress =
      std::max(job.progress, progress_of(report.events, estimate_seconds(job.estimate.size, 1, cores)));
  update_json(entry);
}

void JobBoard::end_attempt(Entry& entry, const Attempt::Report& report) {
  Job& job = entry.job;
  const double now_s = seconds_since_1970();
  job.is_launched = entry.has_begun = false;
  if (!job.has_ended()) {
    const bool was_last = job.attempts >= max_attempts;
    add_warnings(attempt_of(job).file("/events.jsonl"), job.warnings);
    record_outcome(job, folder_of(job.id), report, was_last);
    // A full disk is not the worker's fault, so the worker stays in use and the job is placed again.
    if (job.state != JobState::finished && (report.events.met_full_disk || is_disk_full(data_))) {
      job.state = was_last ? JobState::failed : JobState::assigning;
      job.error = no_space();
      planner_.remove(job.id, now_s);
      if (!was_last) planner_.place(task_of(job), now_s);
      return save(entry);
    }
  }
  if (job.state == JobState::finished && !job.partial && job.attempts == 1)
    planner_.learn(job.id, report.ended_s);
  if (job.has_ended()) {
    planner_.remove(job.id, now_s);
  } else {
    planner_.fail(job.id, now_s);
  }
  save(entry);
  store_.save(planner_.flavours()[flavour_of(job)]);
}

void JobBoard::record_launch_failure(const std::string& id, const std::string& error) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_.at(id);
  entry.job.error = error;
  end_attempt(entry, {});
}

void JobBoard::forget(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  try {
    store_.erase(id);
  } catch (const SQLite::Exception&) {
    // The job is tried again later. Throwing would stop other jobs' files from being freed on a full disk.
    return;
  }
  std::erase(in_order_, &entries_.at(id));
  entries_.erase(id);
}

std::vector<std::pair<Job, Flavour>> JobBoard::dispatch() {
  const std::scoped_lock lock(mutex_);
  const double now_s = seconds_since_1970();
  const bool is_full = is_disk_full(data_);
  for (auto& [id, entry] : entries_) {
    if (entry.is_unsaved) save(entry);
    if (!is_full || entry.job.has_ended() || entry.job.is_launched) continue;
    entry.job.error = no_space() + "; the job goes on once some is freed";
    update_json(entry);
  }
  if (is_full) return {};
  const bool reviews = now_s > reviewed_s_ + 1;
  if (reviews) planner_.review(reviewed_s_ = now_s);
  const std::vector<const Worker*> launched = planner_.dispatch(now_s);
  if (reviews || !launched.empty()) update_projections();
  std::vector<std::pair<Job, Flavour>> launches;
  for (const Worker* worker : launched) {
    if (!worker->task) continue;
    Job& job = entries_.at(worker->task->id).job;
    ++job.attempts;
    job.is_launched = true;
    job.error.clear();
    job.flavour = planner_.flavours()[worker->flavour].name;
    job.launched_s = now_s;
    job.cutoff_s = worker->cutoff_s;
    save(entries_.at(job.id));
    launches.emplace_back(job, planner_.flavours()[worker->flavour]);
  }
  return launches;
}

}  // namespace burnscape
