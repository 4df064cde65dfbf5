#include "launch/submission.hpp"

#include <cmath>
#include <ctime>

#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "base/units.hpp"
#include "launch/child_process.hpp"

namespace burnscape {
namespace {

/// A dry run supposes a partition of this size where there is no SLURM to ask.
constexpr int supposed_cpus = 1024;
/// SLURM is asked for this multiple of the memory budget.
constexpr double memory_allowance = 1.1;

}  // namespace

Submission::Submission(JobRequest request, const std::vector<std::string>& environment, Observer& observer)
    : request_(std::move(request)), observer_(observer), slurm_(environment) {
  const char* usual = std::getenv("SBATCH_PARTITION");
  if (request_.partition.empty() && usual != nullptr && is_slurm_name(usual)) request_.partition = usual;
  partition_ = slurm_.partition(request_.partition);
  if (partition_) {
    request_.partition = partition_->name;
  } else if (request_.dry_run) {
    observer.warn("there is no SLURM here, so this supposes " + with_thousands(supposed_cpus) +
                  " idle cores");
  } else {
    throw InputError(
        "SLURM's commands are not on the PATH; submit from a login node, or use `burnscape run`");
  }
}

double Submission::mebibytes() const {
  return memory_allowance * static_cast<double>(budget_bytes_) / 0x1p20;
}

/// Sets each rank's budget. Above a partition's limit of memory for a CPU, a rank takes more CPUs and, unless
/// --threads says otherwise, a thread on each.
MemoryPlan Submission::fit_memory(const JobNeeds& needs) {
  // More threads need more memory again, which on a partition with very little could go on for ever.
  constexpr int max_rounds = 3;
  const double max_per_cpu = partition_ ? partition_->max_mebibytes_per_cpu.value_or(INFINITY) : INFINITY;
  const std::size_t held = needs.held_bytes + (request_.uses_gpu ? gpu_driver_bytes : 0);
  for (int round = 1;; ++round) {
    budget_bytes_ = request_.memory_bytes
                        ? static_cast<std::size_t>(*request_.memory_bytes)
                        : comfortable_budget(needs.size, MemoryPlan(0, threads_, held), threads_);
    cpus_ = std::max(threads_, static_cast<int>(std::ceil(mebibytes() / max_per_cpu)));
    if (cpus_ == threads_ || request_.threads > 0 || round == max_rounds)
      return {budget_bytes_, threads_, needs.held_bytes};
    threads_ = cpus_;
  }
}

std::vector<std::string> Submission::sbatch_options(int ranks, double limit_s) const {
  std::vector<std::string> words{"--job-name=burnscape", "--requeue", "--open-mode=append"};
  words.push_back(fmt::format("--ntasks={}", ranks));
  words.push_back(fmt::format("--cpus-per-task={}", cpus_));
  words.push_back(fmt::format("--mem-per-cpu={:.0f}M", std::ceil(mebibytes() / cpus_)));
  words.push_back(fmt::format("--time={:.0f}", std::ceil(limit_s / 60)));
  if (request_.uses_gpu) words.emplace_back("--gpus-per-task=1");
  if (!request_.partition.empty()) words.push_back("--partition=" + request_.partition);
  if (!request_.account.empty()) words.push_back("--account=" + request_.account);
  return words;
}

std::string Submission::script() const {
  std::vector<std::string> words = request_.command;
  words.push_back(fmt::format("--threads={}", threads_));
  words.push_back(fmt::format("--memory={}MB", (budget_bytes_ + 999'999) / 1'000'000));
  std::ranges::transform(words, words.begin(), shell_quoted);
  return fmt::format(
      R"(#!/usr/bin/env bash
#SBATCH {0}

# SLURM's default fence does not wait on fewer nodes than its TreeWidth, and a late rank then crashes in MPI_Init.
export SLURM_PMIX_FENCE=${{SLURM_PMIX_FENCE:-ring}}

# The run ends by the deadline or by the job's time limit, whichever comes first. A job that starts too late
# for the deadline has all of its time.
seconds=$(({1} - $(date +%s)))
((seconds > 0 && seconds < {2})) || seconds={2}
{3}exec srun --mpi="${{SLURM_MPI_TYPE:-pmix}}" --cpus-per-task="${{SLURM_CPUS_PER_TASK:-{4}}}" \
  {5} \
  --deadline="${{seconds}}s"{6}
)",
      fmt::join(sbatch_options(allocation_.size, allocation_.limit_s), "\n#SBATCH "),
      std::time(nullptr) + std::llround(seconds_left()), std::llround(allocation_.limit_s) - 10,
      request_.overwrite
          ? "# A requeued job resumes.\n((${SLURM_RESTART_COUNT:-0} > 0)) || afresh=--overwrite\n"
          : "",
      cpus_, fmt::join(words, " "), request_.overwrite ? " ${afresh:-}" : "");
}

std::string Submission::plan(const JobNeeds& needs) {
  const MemoryPlan memory = fit_memory(needs);
  const int max_ranks = std::max(1, (partition_ ? partition_->cpus : supposed_cpus) / cpus_);
  const int min_ranks = needs.min_ranks(memory, max_ranks);
  const Queue queue{max_ranks, partition_ ? partition_->longest_job_s : 365 * units::day,
                    [&](int ranks, double limit_s) -> std::optional<double> {
                      if (ranks < min_ranks) return std::nullopt;
                      return partition_ ? slurm_.expected_wait_s(sbatch_options(ranks, limit_s)) : 0;
                    }};
  const double left_s = seconds_left();
  const std::optional<Allocation> chosen = choose_allocation(
      queue, [&](int ranks) { return estimate_seconds(needs.size, ranks, threads_).total(); }, left_s);
  if (!chosen)
    throw InputError("partition " + request_.partition + " takes no job that could finish this case (" +
                     (slurm_.last_refusal().empty() ? "its time limit is too short" : slurm_.last_refusal()) +
                     "); try another --partition, less --memory, or jobscripts/requeue.sbatch");
  const std::string ranks = counted(chosen->size, "rank");
  if (chosen->finish_s() > left_s)
    throw InputError(fmt::format(
        "no allocation meets a deadline of {}. The soonest is {}, which would wait {} and run for {}; "
        "--deadline {:.0f}min would fit, and `run --deadline` makes a map from fewer fires in less",
        format_duration(request_.deadline_s), ranks, format_duration(chosen->wait_s),
        format_duration(chosen->run_s),
        std::ceil(1.1 * (chosen->finish_s() + request_.since_start.seconds()) / 60)));
  observer_.note(fmt::format("{} of {} should wait {} and run for up to {}", ranks,
                             counted(threads_, "thread"), format_duration(chosen->wait_s),
                             format_duration(chosen->run_s)));
  allocation_ = *chosen;
  return script();
}

std::string Submission::submit(const std::filesystem::path& script) const {
  return slurm_.submit(script, sbatch_options(allocation_.size, allocation_.limit_s));
}

}  // namespace burnscape
