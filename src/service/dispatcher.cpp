#include "service/dispatcher.hpp"

#include <thread>

#include <spdlog/spdlog.h>

#include "base/errors.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

/// Polls the attempt of a launched job. A watched job that has no attempt was removed, and is deleted here.
void watch(const Job& job, JobBoard& board, Scheduler& scheduler) {
  if (!job.is_launched) {
    std::filesystem::remove_all(board.folder_of(job.id).path);
    return board.forget(job.id);
  }
  const Attempt attempt = board.attempt_of(job);
  // The report is read after this check, so that an attempt which has just ended is not taken for a lost one.
  const bool is_alive = scheduler.is_alive(attempt);
  if (!is_alive) attempt.prevent_start();
  const Attempt::Report report = attempt.report();
  if (is_alive && (job.has_ended() || (!report.begun_s && board.is_stuck(job)))) {
    attempt.prevent_start();
    scheduler.stop(attempt);
  }
  board.observe(job.id, report, is_alive);
}

void launch(const Job& job, const Flavour& flavour, JobBoard& board, Scheduler& scheduler,
            const std::string& program) {
  const Attempt attempt = board.attempt_of(job);
  try {
    std::ofstream file(attempt.file(".sh"));
    file << attempt.script(program, job, flavour);
    finish_writing(file, attempt.file(".sh"));
    // The time limit grows with each attempt. A job that outlasts it resumes from its checkpoint.
    scheduler.launch(attempt, flavour, 300 + 3 * job.attempts * job.estimated_run_s);
    spdlog::info("job {}: attempt {} is on {}", job.id, job.attempts, job.worker);
  } catch (const ExpectedError& error) {
    attempt.prevent_start();
    spdlog::warn("job {}: {}", job.id, error.what());
    board.record_launch_failure(job.id, error.what());
  }
}

}  // namespace

void run_dispatcher(const std::stop_token& stop, JobBoard& board, Scheduler& scheduler,
                    const std::string& program) {
  for (std::string last_error; !stop.stop_requested();) {
    try {
      const std::vector<Job> jobs = board.watched();
      if (std::ranges::any_of(jobs, &Job::is_launched)) scheduler.refresh();
      for (const Job& job : jobs) watch(job, board, scheduler);
      for (const auto& [job, flavour] : board.dispatch()) launch(job, flavour, board, scheduler, program);
      last_error.clear();
    } catch (const std::exception& error) {
      // A full disk or an unresponsive cluster may recover, so the loop goes on and logs each error once.
      if (std::exchange(last_error, error.what()) != error.what()) spdlog::warn("{}", error.what());
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(scheduler.poll_interval_s()));
  }
}

}  // namespace burnscape
