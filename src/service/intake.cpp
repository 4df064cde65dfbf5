#include "service/intake.hpp"

#include <fstream>
#include <random>

#include "launch/child_process.hpp"
#include "service/job_outcome.hpp"
#include "service/refusal.hpp"

namespace burnscape {

std::string random_digits(int count) {
  std::random_device source;
  std::string digits(count, '0');
  for (char& digit : digits) digit = "0123456789abcdef"[source() % 16];
  return digits;
}

Intake::Intake(std::filesystem::path folder, std::string program, std::vector<std::string> environment,
               IntakeLimits limits)
    : folder_(std::move(folder)),
      program_(std::move(program)),
      environment_(std::move(environment)),
      limits_(limits) {
  std::filesystem::remove_all(folder_);
}

JobFolder Intake::admit() {
  constexpr std::ptrdiff_t max_at_once = 64;
  const std::scoped_lock lock(mutex_);
  const double now_s = seconds_since_1970();
  while (!admitted_s_.empty() && admitted_s_.front() < now_s - 60) admitted_s_.pop_front();
  if (admitted_s_.size() >= limits_.jobs_a_minute)
    throw Refusal(429, "the limit is ", limits_.jobs_a_minute, " submissions a minute; try again soon");
  if (std::error_code absent;
      std::distance(std::filesystem::directory_iterator(folder_, absent), {}) >= max_at_once)
    throw Refusal(429, "the limit is ", max_at_once, " submissions at once; try again soon");
  admitted_s_.push_back(now_s);
  return {folder_ / random_digits(16)};
}

void Intake::check(Job& job, const JobFolder& folder) {
  constexpr int timed_out = 124;
  pilots_.acquire();
  const ChildResult checked = run_child(
      {"timeout", "--kill-after=5", "600", "env", "-C", folder.inputs(), program_, "check", "--confine", "..",
       "--describe", "..", "--threads", "1", "--memory", "4GB", "--quiet", "--", job.name},
      environment_);
  pilots_.release();
  if (checked.status == timed_out)
    throw Refusal(422, job.name,
                  " took more than the limit of 10 min to check; run it with `burnscape submit`");
  const std::string error = last_error_in(checked.output);
  if (error.find(std::strerror(ENOSPC)) != std::string::npos) throw cannot_store(ENOSPC);
  if (!checked.succeeded())
    throw Refusal(checked.status == 2 ? 422 : 500,
                  error.empty() ? "the case could not be checked: " + checked.output.substr(0, 2000) : error);
  job.estimate = nlohmann::json::parse(std::ifstream(folder.path / "estimate.json"));
  std::vector<std::string> flush{"sync", "--"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path))
    flush.push_back(entry.path());
  if (!run_child(flush, environment_).succeeded()) throw cannot_store(EIO);
}

}  // namespace burnscape
