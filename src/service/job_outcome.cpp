#include "service/job_outcome.hpp"

#include <fstream>

#include "base/text.hpp"

namespace burnscape {

double progress_of(const Attempt::Report& report, const PhaseSeconds& seconds) {
  double before_s = 0;
  for (const auto& [phase, own_s] : {std::pair("reading", seconds.read),
                                     {"solving", seconds.wind},
                                     {"burning", seconds.fire},
                                     {"writing", seconds.write}}) {
    if (report.phase == phase)
      return (before_s + own_s * std::clamp(report.phase_done, 0.0, 1.0)) / seconds.total();
    before_s += own_s;
  }
  return 0;
}

std::string tail_of(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return "";
  std::string text(std::min<std::size_t>(file.tellg(), max_bytes), ' ');
  file.seekg(-std::ssize(text), std::ios::end).read(text.data(), std::ssize(text));
  return text;
}

std::string last_error_in(const std::string& output) {
  constexpr std::string_view mark = "\nburnscape: ";
  const std::string lines = "\n" + output;
  const std::size_t start = lines.rfind(mark);
  return start == std::string::npos ? "" : std::string(trimmed(lines.substr(start + mark.size(), 4000)));
}

void record_outcome(Job& job, const JobFolder& folder, const Attempt::Report& report, bool was_last) {
  const nlohmann::json summary =
      nlohmann::json::parse(tail_of(folder.results() / "summary.json", 1 << 20), nullptr, false);
  job.finish_s = report.status ? report.ended_s : seconds_since_1970();
  if (report.status && report.begun_s) job.run_s = report.ended_s - *report.begun_s;
  if (report.status == 0 && summary.is_object()) {
    job.state = JobState::finished;
    job.partial = !summary.value("complete", true);
    job.progress = job.partial ? summary.value("fires", 0.0) / summary.value("fires_in_case", 1.0) : 1;
    job.error.clear();
    for (const auto& file : std::filesystem::directory_iterator(folder.results())) {
      if (file.is_regular_file() && !file.path().filename().string().starts_with('.'))
        job.outputs.push_back(file.path().filename());
    }
    std::ranges::sort(job.outputs);
    return;
  }
  // The program's own refusals would only come again.
  const bool is_own_fault = report.status == 1 || report.status == 2;
  job.state = is_own_fault || was_last ? JobState::failed : JobState::assigning;
  if (is_own_fault) job.error = last_error_in(tail_of(folder.log(), 8000));
  if (job.error.empty() && job.has_ended())
    job.error = concat("its worker failed, in ", counted(job.attempts, "attempt"), "; see the log");
  if (!job.has_ended())
    std::ofstream(folder.log(), std::ios::app)
        << "Attempt " << job.attempts << " was lost with its worker, so the job is placed again.\n";
}

}  // namespace burnscape
