#include "service/intake.hpp"

#include <fstream>
#include <random>

#include "io/landscape/gdal_access.hpp"
#include "launch/child_process.hpp"
#include "service/http_error.hpp"
#include "service/json_text.hpp"
#include "service/run_events.hpp"

namespace burnscape {
namespace {

/// Makes the paths in a text relative to an upload's files.
std::string with_own_paths(const std::string& text, const JobFolder& folder) {
  return CPLString(text).replaceAll(folder.inputs().string() + "/", "");
}

}  // namespace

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

JobFolder Intake::admit(bool is_job) {
  constexpr std::ptrdiff_t max_at_once = 64;
  const std::scoped_lock lock(mutex_);
  const double now_s = seconds_since_1970();
  while (!admitted_s_.empty() && admitted_s_.front() < now_s - 60) admitted_s_.pop_front();
  if (is_job && admitted_s_.size() >= jobs_per_minute_)
    throw HttpError(429, "the limit is {} submissions a minute; try again soon", jobs_per_minute_);
  if (std::error_code absent;
      std::distance(std::filesystem::directory_iterator(folder_, absent), {}) >= max_at_once)
    throw HttpError(429, "the limit is {} submissions at once; try again soon", max_at_once);
  if (is_job) admitted_s_.push_back(now_s);
  return {folder_ / random_digits(16)};
}

void Intake::examine(const std::vector<std::string>& command, const std::string& name,
                     const JobFolder& folder) {
  constexpr int timed_out = 124;
  std::vector<std::string> words{
      "timeout", "--kill-after=5",           "600", "env",   "-C", folder.inputs(), "sh",
      "-c",      R"(exec "$@" >../printed)", "sh",  program_};
  words.insert(words.end(), command.begin(), command.end());
  if (command.front() == "check")
    words.insert(words.end(), {"--events", "../check.jsonl", "--threads", "1", "--memory", "4GB", "--quiet"});
  words.insert(words.end(), {"--confine", "..", "--", name});
  pilots_.acquire();
  const ChildResult checked = run_child(words, environment_);
  pilots_.release();
  if (checked.status == timed_out)
    throw HttpError(422, "{} took more than the limit of 10 min to check; run it with `burnscape submit`",
                    name);
  if (checked.succeeded()) return;
  const RunEvents events = read_events(folder.path / "check.jsonl");
  // A full disk may also have kept the error from being written.
  if (events.error.empty() ? is_disk_full(folder.path) : events.met_full_disk) throw cannot_store(ENOSPC);
  throw HttpError(checked.status == 2 ? 422 : 500, "{}",
                  events.error.empty() ? fmt::format("{} could not be read: {}", name,
                                                     with_own_paths(checked.output.substr(0, 2000), folder))
                                       : events.error);
}

std::string Intake::check(Job& job, const JobFolder& folder, bool is_brief) {
  std::vector<std::string> command{"check", "--describe", ".."};
  if (is_brief) command.emplace_back("--brief");
  // Of a comparison's two cases, the other is the one whose map shows the treatments.
  examine(command, job.other.empty() ? job.name : job.other, folder);
  job.estimate = nlohmann::json::parse(std::ifstream(folder.path / "estimate.json"));
  if (JobSize& size = job.estimate.size; !job.other.empty()) {
    for (double* seconds : {&size.read_s, &size.sweep_s, &size.link_s_per_cell, &size.unshared_link_s})
      *seconds *= 2;
  }
  add_warnings(folder.path / "check.jsonl", job.warnings);
  return with_own_paths(tail_of(folder.path / "resolved.yaml"), folder);
}

std::string Intake::preview(const std::string& case_name, const JobFolder& folder) {
  examine({"check", "--preview", ".."}, case_name, folder);
  nlohmann::json preview = nlohmann::json::parse(std::ifstream(folder.path / "preview.json"));
  const std::string png = tail_of(folder.path / "fuels.png", SIZE_MAX);
  preview.erase("format_version");
  preview["picture"] =
      "data:image/png;base64," +
      take_string(CPLBase64Encode(static_cast<int>(png.size()), reinterpret_cast<const GByte*>(png.data())));
  return json_text(preview);
}

std::string Intake::draft_case(const std::string& name, const JobFolder& folder) {
  examine({"init"}, name, folder);
  return with_own_paths(tail_of(folder.path / "printed"), folder);
}

void Intake::flush(const JobFolder& folder) const {
  std::vector<std::string> words{"sync", "--"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path))
    words.push_back(entry.path());
  if (!run_child(words, environment_).succeeded()) throw cannot_store(EIO);
}

}  // namespace burnscape
