#include "service/intake.hpp"

#include <fstream>
#include <random>

#include "launch/child_process.hpp"
#include "service/http_error.hpp"
#include "service/run_events.hpp"

namespace burnscape {

std::string random_digits(int count) {
  std::random_device source;
  std::string digits(count, '0');
  for (char& digit : digits) digit = "0123456789abcdef"[source() % 16];
  return digits;
}

Intake::Intake(std::filesystem::path folder, std::string program, std::vector<std::string> environment,
               std::size_t jobs_per_minute)
    : folder_(std::move(folder)),
      program_(std::move(program)),
      environment_(std::move(environment)),
      jobs_per_minute_(jobs_per_minute) {
  std::filesystem::remove_all(folder_);
}

JobFolder Intake::admit() {
  constexpr std::ptrdiff_t max_at_once = 64;
  const std::scoped_lock lock(mutex_);
  const double now_s = seconds_since_1970();
  while (!admitted_s_.empty() && admitted_s_.front() < now_s - 60) admitted_s_.pop_front();
  if (admitted_s_.size() >= jobs_per_minute_)
    throw HttpError(429, "the limit is {} submissions a minute; try again soon", jobs_per_minute_);
  if (std::error_code absent;
      std::distance(std::filesystem::directory_iterator(folder_, absent), {}) >= max_at_once)
    throw HttpError(429, "the limit is {} submissions at once; try again soon", max_at_once);
  admitted_s_.push_back(now_s);
  return {folder_ / random_digits(16)};
}

void Intake::check(Job& job, const JobFolder& folder) {
  constexpr int timed_out = 124;
  pilots_.acquire();
  const ChildResult checked = run_child({"timeout",    "--kill-after=5",
                                         "600",        "env",
                                         "-C",         folder.inputs(),
                                         program_,     "check",
                                         "--confine",  "..",
                                         "--describe", "..",
                                         "--events",   "../check.jsonl",
                                         "--threads",  "1",
                                         "--memory",   "4GB",
                                         "--quiet",    "--",
                                         job.name},
                                        environment_);
  pilots_.release();
  if (checked.status == timed_out)
    throw HttpError(422, "{} took more than the limit of 10 min to check; run it with `burnscape submit`",
                    job.name);
  if (!checked.succeeded()) {
    const RunEvents events = read_events(folder.path / "check.jsonl");
    // A full disk may also have kept the error from being written.
    if (events.error.empty() ? is_disk_full(folder.path) : events.met_full_disk) throw cannot_store(ENOSPC);
    throw HttpError(checked.status == 2 ? 422 : 500, "{}",
                    events.error.empty() ? "the case could not be checked: " + checked.output.substr(0, 2000)
                                         : events.error);
  }
  job.estimate = nlohmann::json::parse(std::ifstream(folder.path / "estimate.json"));
  std::vector<std::string> flush{"sync", "--"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path))
    flush.push_back(entry.path());
  if (!run_child(flush, environment_).succeeded()) throw cannot_store(EIO);
}

}  // namespace burnscape
