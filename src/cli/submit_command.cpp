#include <fmt/format.h>

#include <ctime>

#include "api/case_wind.hpp"
#include "api/job_sizing.hpp"
#include "api/output_transaction.hpp"
#include "api/run_results.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/tables/text_output.hpp"
#include "launch/child_process.hpp"
#include "launch/slurm.hpp"
#include "plan/allocation.hpp"
#include "run/wind_phase.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// For a dry run where there is no SLURM to ask.
constexpr int supposed_cpus = 1024;
/// What SLURM is asked for, over the budget.
constexpr double memory_allowance = 1.1;

/// What every size of the job has in common.
struct JobShape {
  const Options& options;
  std::string partition;
  int threads = 1;
  std::size_t budget_bytes = 0;
  int cpus = threads;  ///< For each rank. They are more than its threads where only that gets it its memory.

  [[nodiscard]] double mebibytes() const {
    return memory_allowance * static_cast<double>(budget_bytes) / 0x1p20;
  }

  [[nodiscard]] std::vector<std::string> sbatch_options(int ranks, double limit_s) const {
    std::vector<std::string> words{"--job-name=burnscape",
                                   "--requeue",
                                   "--open-mode=append",
                                   concat("--ntasks=", ranks),
                                   concat("--cpus-per-task=", cpus),
                                   concat("--mem-per-cpu=", std::ceil(mebibytes() / cpus), "M"),
                                   concat("--time=", std::ceil(limit_s / 60))};
    if (options.backend == BackendChoice::cuda) words.emplace_back("--gpus-per-task=1");
    if (!partition.empty()) words.push_back("--partition=" + partition);
    if (!options.account.empty()) words.push_back("--account=" + options.account);
    return words;
  }

  [[nodiscard]] std::string run_command_line() const {
    constexpr std::array backends{"auto", "cpu", "cuda"};
    std::vector<std::string> words{fs::read_symlink("/proc/self/exe"),
                                   "run",
                                   fs::absolute(options.case_path),
                                   "-o",
                                   fs::absolute(options.output_folder),
                                   concat("--threads=", threads),
                                   concat("--memory=", (budget_bytes + 999'999) / 1'000'000, "MB"),
                                   concat("--backend=", backends[static_cast<std::size_t>(options.backend)]),
                                   concat("--checkpoint-every=", options.checkpoint_every_s, "s")};
    for (const std::string& setting : options.overrides) words.insert(words.end(), {"--set", setting});
    if (!options.wind_cache.empty())
      words.insert(words.end(), {"--wind-cache", fs::absolute(options.wind_cache)});
    std::ranges::transform(words, words.begin(), shell_quoted);
    return joined(words, " ");
  }

  [[nodiscard]] std::string script(const Allocation& allocation, double seconds_left) const {
    std::string text = "#!/usr/bin/env bash\n";
    for (const std::string& option : sbatch_options(allocation.size, allocation.limit_s))
      text += "#SBATCH " + option + "\n";
    text +=
        fmt::format(R"(
# The run ends by the deadline or by the job's time limit, whichever comes first. A job that starts too late
# for the deadline has all of its time.
seconds=$(({0} - $(date +%s)))
((seconds > 0 && seconds < {1})) || seconds={1}
)",
                    std::time(nullptr) + std::llround(seconds_left), std::llround(allocation.limit_s) - 10);
    if (options.overwrite)
      text += "# A requeued job resumes.\n((${SLURM_RESTART_COUNT:-0} > 0)) || afresh=--overwrite\n";
    return text + fmt::format(
                      "exec srun --mpi=\"${{SLURM_MPI_TYPE:-pmix}}\" "
                      "--cpus-per-task=\"${{SLURM_CPUS_PER_TASK:-{}}}\" \\\n  {} \\\n  "
                      "--deadline=\"${{seconds}}s\"{}",
                      cpus, run_command_line(), options.overwrite ? " ${afresh:-}" : "");
  }
};

/// The plan of one of the job's ranks, which may differ from this process's in its threads and its budget.
MemoryPlan job_memory(const Invocation& call, const OpenedCase& opened, const JobSize& size, int threads) {
  const std::size_t driver = call.options.backend == BackendChoice::cuda ? gpu_driver_bytes : 0;
  const std::size_t held = opened.memory.overhead() - call.memory.overhead() +
                           blend_bytes(opened.patches, WindFields(opened).count());
  const std::size_t budget = call.options.memory_bytes
                                 ? call.memory.budget()
                                 : comfortable_budget(size, MemoryPlan(0, threads, held + driver), threads);
  return {budget, threads, held};
}

/// Gives the job its budget. Above a partition's limit of memory for a CPU, a rank takes more CPUs and,
/// unless --threads says otherwise, a thread on each.
MemoryPlan fit_memory(const Invocation& call, const OpenedCase& opened, const JobSize& size,
                      std::optional<double> max_mebibytes_per_cpu, JobShape& shape) {
  // More threads need more memory in their turn, which on a partition with very little could go on for ever.
  constexpr int max_rounds = 3;
  for (int round = 1;; ++round) {
    const MemoryPlan memory = job_memory(call, opened, size, shape.threads);
    shape.budget_bytes = memory.budget();
    shape.cpus =
        std::max(shape.threads,
                 static_cast<int>(std::ceil(shape.mebibytes() / max_mebibytes_per_cpu.value_or(INFINITY))));
    if (shape.cpus == shape.threads || call.options.threads > 0 || round == max_rounds) return memory;
    shape.threads = shape.cpus;
  }
}

Allocation allocate(const Invocation& call, const OpenedCase& opened, Slurm& slurm, JobShape& shape,
                    double deadline_s) {
  const Options& options = call.options;
  const std::optional<Slurm::Partition> partition = slurm.partition(shape.partition);
  if (!partition && !options.dry_run)
    refuse("SLURM's commands are not on the PATH; submit from a login node, or use `burnscape run`");
  if (!partition)
    call.console.warn(
        concat("there is no SLURM here, so this supposes ", with_thousands(supposed_cpus), " idle cores"));
  if (partition) shape.partition = partition->name;

  call.console.begin(Phase::pilot, "running a pilot");
  const JobSize size = size_job(opened);
  const MemoryPlan memory =
      fit_memory(call, opened, size, partition ? partition->max_mebibytes_per_cpu : std::nullopt, shape);
  const int max_ranks = std::max(1, (partition ? partition->cpus : supposed_cpus) / shape.cpus);
  const int min_ranks =
      size.wind_patches > 0 ? ranks_for_patch(opened.patches, WindModel::terrain, memory, max_ranks) : 1;
  const Queue queue{max_ranks, partition ? partition->longest_job_s : 365 * units::day,
                    [&](int ranks, double limit_s) -> std::optional<double> {
                      if (ranks < min_ranks) return std::nullopt;
                      return partition ? slurm.expected_wait_s(shape.sbatch_options(ranks, limit_s)) : 0;
                    }};
  const double seconds_left = deadline_s - call.since_start.seconds();
  const std::optional<Allocation> chosen = choose_allocation(
      queue, [&](int ranks) { return estimate_seconds(size, ranks, shape.threads).total(); }, seconds_left);
  if (!chosen) {
    refuse("partition ", shape.partition, " takes no job that could finish this case (",
           slurm.last_refusal().empty() ? "its time limit is too short" : slurm.last_refusal(),
           "); try another --partition, less --memory, or jobscripts/requeue.sbatch");
  }
  if (chosen->finish_s() > seconds_left) {
    const double needed_s = 1.1 * (chosen->finish_s() + call.since_start.seconds());
    refuse("no allocation meets a deadline of ", format_duration(deadline_s), ". The soonest is ",
           counted(chosen->size, "rank"), ", which would wait ", format_duration(chosen->wait_s),
           " and run for ", format_duration(chosen->run_s), "; --deadline ", std::ceil(needed_s / 60),
           "min would fit, and `run --deadline` makes a map from fewer fires in less");
  }
  return *chosen;
}

}  // namespace

void submit_command(const Invocation& call) {
  const Options& options = call.options;
  if (call.world.size() > 1) refuse("run `burnscape submit` alone, without mpirun or srun");
  const OpenedCase opened = open_case(call, Purpose::run);
  if (OutputTransaction(call, opened, "run", run_output_names(opened)).is_done()) {
    call.console.report(options.output_folder + " already holds this case, done; --overwrite runs it again");
    return;
  }
  const double deadline_s = options.deadline_s.value_or(0);
  Slurm slurm(call.environment);
  const char* usual_partition = std::getenv("SBATCH_PARTITION");
  const bool takes_usual =
      options.partition.empty() && usual_partition != nullptr && is_slurm_name(usual_partition);
  JobShape shape{options, takes_usual ? usual_partition : options.partition, std::max(options.threads, 1)};
  const Allocation allocation = allocate(call, opened, slurm, shape, deadline_s);
  call.console.note(concat(counted(allocation.size, "rank"), " of ", counted(shape.threads, "thread"),
                           " should wait ", format_duration(allocation.wait_s), " and run for up to ",
                           format_duration(allocation.run_s)));
  const std::string script = shape.script(allocation, deadline_s - call.since_start.seconds());
  if (options.dry_run) {
    fmt::print("{}\n", script);
    return;
  }
  make_folder(options.output_folder);
  const fs::path path = fs::absolute(options.output_folder) / "burnscape.sbatch";
  std::ofstream file(path);
  file << script << '\n';
  finish_writing(file, path);
  const std::string job = slurm.submit(path, shape.sbatch_options(allocation.size, allocation.limit_s));
  call.console.report(concat("Submitted batch job ", job, "; its log will be ",
                             (path.parent_path() / ("slurm-" + job + ".out")).string()));
}

}  // namespace burnscape
