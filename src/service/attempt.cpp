#include "service/attempt.hpp"

#include <fstream>

#include <fmt/format.h>

#include "base/text.hpp"
#include "launch/child_process.hpp"

namespace burnscape {

Attempt::Attempt(JobFolder job, const std::string& id, int number)
    : job_(std::move(job)),
      stem_(fmt::format("attempt-{}", number)),
      name_(fmt::format("burnscape-{}-{}", id, number)) {}

std::string Attempt::script(const std::string& program, const Job& job, const Flavour& flavour) const {
  // The budget is the worker's memory over 1.1. The rest is for allocations that a budget does not count.
  const double budget_mb = std::floor(flavour.memory_bytes / 1.1e6);
  return fmt::format(
      R"sh(#!/bin/sh
cd {inputs} && mkdir ../{stem} || exit 1
echo "$(date +%s.%N) $$" >../{stem}/begun
run() {{
  {program} {command} --confine .. -o ../results --events ../{stem}/events.jsonl --threads {cores} \
    --memory {budget}MB --backend {backend} --checkpoint-every {checkpoint}s "$@" -- {cases} >>../log 2>&1
}}
left_ms=$(({cutoff} - $(date +%s%3N)))
if [ {passes} -gt 1 ]; then
  run --late-map --deadline "$((left_ms > 1 ? left_ms : 1))e-3s"
else
  run
fi
status=$?
echo "$status $(date +%s.%N)" >../{stem}/ending && mv ../{stem}/ending ../{stem}/ended
)sh",
      fmt::arg("inputs", shell_quoted(job_.inputs())), fmt::arg("stem", stem_),
      fmt::arg("program", shell_quoted(program)), fmt::arg("cores", flavour.cores),
      fmt::arg("budget", budget_mb),
      fmt::arg("backend", flavour.gpus > 0 || flavour.partition.empty() ? "auto" : "cpu"),
      fmt::arg("checkpoint", std::clamp(std::round(job.estimated_run_s / 10), 2.0, 300.0)),
      fmt::arg("command", job.other.empty() ? "run" : "compare"),
      fmt::arg("cases", shell_quoted(job.name) + (job.other.empty() ? "" : " " + shell_quoted(job.other))),
      fmt::arg("cutoff", std::llround(1000 * job.cutoff_s)), fmt::arg("passes", job.estimate.passes));
}

Attempt::Report Attempt::report() const {
  Report report;
  // The status is read first, so that a report with a status also holds the run's last event.
  if (int status = 0; std::ifstream(file("/ended")) >> status >> report.ended_s) report.status = status;
  if (double begun_s = 0; std::ifstream(file("/begun")) >> begun_s >> report.process)
    report.begun_s = begun_s;
  report.events = read_events(file("/events.jsonl"));
  return report;
}

void Attempt::prevent_start() const {
  std::error_code ignored;
  std::filesystem::create_directory(file(""), ignored);
}

double progress_of(const RunEvents& events, const PhaseSeconds& seconds) {
  double before_s = 0;
  for (const auto& [phase, own_s] : {std::pair(Phase::read, seconds.read),
                                     {Phase::wind, seconds.wind},
                                     {Phase::fire, seconds.fire},
                                     {Phase::write, seconds.write}}) {
    if (events.phase == phase) return (before_s + own_s * events.phase_done) / seconds.total();
    before_s += own_s;
  }
  return 0;
}

void record_outcome(Job& job, const JobFolder& folder, const Attempt::Report& report, bool was_last) {
  const nlohmann::json summary =
      nlohmann::json::parse(tail_of(folder.results() / "summary.json"), nullptr, false);
  job.finish_s = report.status ? report.ended_s : seconds_since_1970();
  if (report.status && report.begun_s) job.run_s = report.ended_s - *report.begun_s;
  if (report.status == 0 && summary.is_object()) {
    job.state = JobState::finished;
    job.partial = !summary.value("complete", true);
    job.progress = job.partial ? summary.value("fires", 0.0) / summary.value("fires_in_case", 1.0) : 1;
    job.burned_fires = summary.value("fires", std::int64_t{0});
    job.error.clear();
    for (const auto& file : std::filesystem::directory_iterator(folder.results())) {
      if (file.is_regular_file() && !file.path().filename().string().starts_with('.'))
        job.outputs.push_back(file.path().filename());
    }
    std::ranges::sort(job.outputs);
    return;
  }
  // An error that the program reported would only recur. Any other end is retried, which also gives a message
  // for an attempt of release 1, as that wrote no events.
  const bool is_program_error = report.status == 1 || report.status == 2;
  const bool is_reported = is_program_error && report.events.error_status == report.status;
  job.state = is_reported || was_last ? JobState::failed : JobState::assigning;
  if (is_reported) job.error = report.events.error;
  if (job.error.empty() && job.has_ended())
    job.error = fmt::format("its worker failed, in {}; see the log", counted(job.attempts, "attempt"));
  if (!job.has_ended())
    std::ofstream(folder.log(), std::ios::app)
        << fmt::format("Attempt {} {}, so the job is placed again.\n", job.attempts,
                       is_program_error ? "failed without reporting why" : "was lost with its worker");
}

}  // namespace burnscape
