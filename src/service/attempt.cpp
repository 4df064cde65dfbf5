#include "service/attempt.hpp"

#include <fmt/format.h>
#include <fstream>

#include "base/text.hpp"
#include "launch/child_process.hpp"

namespace burnscape {

Attempt::Attempt(JobFolder job, const std::string& id, int number)
    : job_(std::move(job)), stem_(concat("attempt-", number)), name_(concat("burnscape-", id, "-", number)) {}

std::string Attempt::commands(const std::string& program, const Job& job, const Flavour& flavour) const {
  // The rest of the worker's memory is for what a budget does not count.
  const double budget_mb = std::floor(flavour.memory_bytes / 1.1e6);
  return fmt::format(R"sh(cd {inputs} && mkdir ../{stem} || exit 1
echo "$(date +%s.%N) $$" >../{stem}/begun
run() {{
  {program} run --confine .. -o ../results --progress ../{stem}/progress --threads {cores} --memory {budget}MB \
    --backend {backend} --checkpoint-every {checkpoint}s "$@" -- {name} >>../log 2>&1
}}
left_ms=$(({cutoff} - $(date +%s%3N)))
status=75
if [ {passes} -gt 1 ] && [ $left_ms -gt 0 ]; then
  run --deadline "${{left_ms}}e-3s"
  status=$?
fi
# A job that cannot be divided, or has no map in time, is simply finished.
if [ $status = 75 ]; then
  run
  status=$?
fi
echo "$status $(date +%s.%N)" >../{stem}/ending && mv ../{stem}/ending ../{stem}/ended
)sh",
                     fmt::arg("inputs", shell_quoted(job_.inputs())), fmt::arg("stem", stem_),
                     fmt::arg("program", shell_quoted(program)), fmt::arg("cores", flavour.cores),
                     fmt::arg("budget", budget_mb),
                     fmt::arg("backend", flavour.gpus > 0 || flavour.partition.empty() ? "auto" : "cpu"),
                     fmt::arg("checkpoint", std::clamp(std::round(job.estimated_run_s / 10), 2.0, 300.0)),
                     fmt::arg("name", shell_quoted(job.name)),
                     fmt::arg("cutoff", std::llround(1000 * job.cutoff_s)),
                     fmt::arg("passes", job.estimate.passes));
}

Attempt::Report Attempt::report() const {
  Report report;
  if (double begun_s = 0; std::ifstream(file("/begun")) >> begun_s >> report.process)
    report.begun_s = begun_s;
  std::ifstream(file("/progress")) >> report.phase_done >> report.phase;
  if (int status = 0; std::ifstream(file("/ended")) >> status >> report.ended_s) report.status = status;
  return report;
}

void Attempt::forestall() const {
  std::error_code begun;
  std::filesystem::create_directory(file(""), begun);
}

}  // namespace burnscape
