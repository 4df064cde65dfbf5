#include "launch/slurm.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <regex>

#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "base/units.hpp"
#include "launch/child_process.hpp"

namespace burnscape {
namespace {

/// Parses [[days-]hours:]minutes:seconds. Any other text means no limit, which is returned as a year.
double parse_time_limit(const std::string& text) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"((?:(?:(\d+)-)?(\d+):)?(\d+):(\d+))")))
    return 365 * units::day;
  const auto part = [&](int index) { return parse_number(parts[index].str()).value_or(0); };
  return part(1) * units::day + part(2) * units::hour + part(3) * units::minute + part(4);
}

std::string on_one_line(std::string_view text) {
  return std::regex_replace(std::string(trimmed(text)), std::regex("\\s*\n"), "; ");
}

}  // namespace

Slurm::Slurm(std::vector<std::string> environment) : environment_(std::move(environment)) {
  std::erase_if(environment_, [](const std::string& variable) {
    return std::ranges::any_of(
        std::array{"SQUEUE_", "SINFO_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ARRAY_INX="},
        [&](const char* start) { return variable.starts_with(start); });
  });
}

/// A partition's own limit takes precedence over the cluster's.
std::optional<double> Slurm::max_mebibytes_per_cpu(const std::string& partition) const {
  for (const std::vector<std::string>& query :
       {std::vector<std::string>{"scontrol", "show", "partition", partition},
        {"scontrol", "show", "config"}}) {
    const ChildResult shown = run_child(query, environment_);
    if (std::smatch limit;
        std::regex_search(shown.output, limit, std::regex(R"(MaxMemPerCPU *= *([1-9]\d*))")))
      return parse_number(limit.str(1));
  }
  return std::nullopt;
}

std::optional<Slurm::Partition> Slurm::partition(const std::string& name) const {
  const ChildResult info =
      run_child({"sinfo", "--noheader", "--summarize", "--format=%P|%C|%l"}, environment_);
  if (!info.started) return std::nullopt;
  if (!info.succeeded()) throw RunError("SLURM does not answer (" + on_one_line(info.output) + ")");
  // A star marks the default partition, and the last of the four counts is the total of CPUs.
  const std::regex row(R"(([^|*\s]+)(\*?)\|\d+/\d+/\d+/(\d+)\|(\S+))");
  std::vector<std::string> names;
  for (std::sregex_iterator found(info.output.begin(), info.output.end(), row), end; found != end; ++found) {
    names.push_back(found->str(1));
    if (name.empty() ? found->length(2) > 0 : names.back() == name)
      return Partition{names.back(), std::stoi(found->str(3)), parse_time_limit(found->str(4)),
                       max_mebibytes_per_cpu(names.back())};
  }
  throw InputError(fmt::format("SLURM has no {}; name one of {}",
                               name.empty() ? "default partition" : "partition " + name,
                               fmt::join(names, ", ")));
}

std::optional<double> Slurm::expected_wait_s(const std::vector<std::string>& options) {
  std::vector<std::string> arguments{"sbatch", "--test-only", "--wrap=true"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  // When a variable is set twice, the first setting holds.
  std::vector<std::string> environment{"SLURM_TIME_FORMAT=%s"};
  environment.insert(environment.end(), environment_.begin(), environment_.end());
  const ChildResult test = run_child(arguments, environment);
  std::smatch start;
  if (test.succeeded() && std::regex_search(test.output, start, std::regex(R"(to start at (\d+))")))
    return std::max(0.0, std::stod(start.str(1)) - static_cast<double>(std::time(nullptr)));
  last_refusal_ = on_one_line(test.output);
  return std::nullopt;
}

std::string Slurm::submit(const std::filesystem::path& script,
                          const std::vector<std::string>& options) const {
  std::vector<std::string> arguments{"sbatch", "--parsable", "--chdir=" + script.parent_path().string()};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.push_back(script.string());
  const ChildResult sent = run_child(arguments, environment_);
  // --parsable prints "number" or "number;cluster". Warnings from standard error take lines of their own.
  std::smatch job;
  if (!sent.succeeded() ||
      !std::regex_search(sent.output, job, std::regex(R"((?:^|\n)(\d+)(?:;.*)?(?:\n|$))")))
    throw RunError(fmt::format("sbatch turned {} away ({})", script.string(), on_one_line(sent.output)));
  return job.str(1);
}

std::map<std::string, std::string> Slurm::queued_jobs() const {
  // Filtering by --states would miss a job that has a state flag, as while it is signalled or resized.
  const ChildResult queue =
      run_child({"squeue", "--me", "--noheader", "--all", "--format=%i|%T|%j"}, environment_);
  if (!queue.succeeded()) throw RunError("SLURM does not answer (" + on_one_line(queue.output) + ")");
  std::map<std::string, std::string> jobs;
  const std::regex row(R"((?:^|\n)(\d+)\|(\w+)\|(.*))");
  for (std::sregex_iterator found(queue.output.begin(), queue.output.end(), row), end; found != end;
       ++found) {
    if (found->str(2) != "COMPLETING") jobs[found->str(1)] = found->str(3);
  }
  return jobs;
}

void Slurm::cancel(const std::string& number) const { run_child({"scancel", number}, environment_); }

bool is_slurm_name(const std::string& name) {
  return name.size() < 100 && std::regex_match(name, std::regex(R"([\w.@-]*)"));
}

}  // namespace burnscape
