#include "service/dispatcher.hpp"

#include <spdlog/spdlog.h>
#include <thread>

#include "base/errors.hpp"

namespace burnscape {
namespace {

void watch(const Job& job, JobBoard& board, Scheduler& scheduler) {
  if (!job.is_launched) {
    std::filesystem::remove_all(board.folder_of(job.id).path);
    return board.forget(job.id);
  }
  const Attempt attempt = board.attempt_of(job);
  // The report is read after this, so that an attempt which has just ended is not taken for a lost one.
  const std::optional<std::string> node = scheduler.find(attempt);
  if (!node) attempt.forestall();
  const Attempt::Report report = attempt.report();
  if (node && (job.has_ended() || (!report.begun_s && board.is_stuck(job)))) scheduler.stop(attempt);
  board.observe(job.id, report, node);
}

void launch(const Job& job, const Flavour& flavour, JobBoard& board, Scheduler& scheduler,
            const std::string& program) {
  const Attempt attempt = board.attempt_of(job);
  try {
    // One that still outlasts its limit is requeued from its checkpoint.
    scheduler.launch(attempt, attempt.commands(program, job, flavour), flavour,
                     300 + 3 * job.attempts * job.estimated_run_s);
    spdlog::info("job {}: attempt {} is on {}", job.id, job.attempts, job.worker);
  } catch (const ExpectedError& error) {
    attempt.forestall();
    spdlog::warn("job {}: {}", job.id, error.what());
    board.give_up_on(job.id, error.what());
  }
}

}  // namespace

void run_dispatcher(const std::stop_token& stop, JobBoard& board, Scheduler& scheduler,
                    const std::string& program) {
  for (std::string last_trouble; !stop.stop_requested();) {
    try {
      const std::vector<Job> jobs = board.watched();
      if (std::ranges::any_of(jobs, &Job::is_launched)) scheduler.refresh();
      for (const Job& job : jobs) watch(job, board, scheduler);
      for (const auto& [job, flavour] : board.dispatch()) launch(job, flavour, board, scheduler, program);
      last_trouble.clear();
    } catch (const std::exception& error) {
      // A full disk, or a cluster that does not answer, may pass.
      if (std::exchange(last_trouble, error.what()) != error.what()) spdlog::warn("{}", error.what());
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(scheduler.seconds_between_looks()));
  }
}

}  // namespace burnscape
