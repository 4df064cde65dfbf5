#include "service/scheduler.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <csignal>
#include <fstream>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "launch/child_process.hpp"
#include "launch/slurm.hpp"

namespace burnscape {
namespace {

/// Runs each attempt in its own POSIX session, which holds a file lock until its last process ends.
class LocalScheduler final : public Scheduler {
 public:
  explicit LocalScheduler(std::vector<std::string> environment) : environment_(std::move(environment)) {}

  void launch(const Attempt& attempt, const Flavour& /*flavour*/, double /*limit_s*/) override {
    const ChildResult sent = run_child(
        {"sh", "-c", R"(exec 9>"$1" && flock 9 && setsid --fork nice sh "$2" </dev/null >/dev/null 2>&1)",
         "sh", attempt.file(".lock"), attempt.file(".sh")},
        environment_);
    if (!sent.succeeded())
      throw RunError(fmt::format("the job could not be started ({})", trimmed(sent.output)));
  }

  bool is_alive(const Attempt& attempt) override {
    const int lock = open(attempt.file(".lock").c_str(), O_RDONLY | O_CLOEXEC);
    if (lock < 0) return false;
    const bool is_held = flock(lock, LOCK_SH | LOCK_NB) != 0;
    close(lock);
    return is_held;
  }

  void stop(const Attempt& attempt) override {
    if (const int process = attempt.report().process; process > 1 && is_alive(attempt))
      kill(-process, SIGKILL);
  }

  [[nodiscard]] double poll_interval_s() const override { return 0.1; }

 private:
  std::vector<std::string> environment_;
};

/// Runs each attempt as a batch job. SLURM does not requeue it, as the planner may find a better worker.
class SlurmScheduler final : public Scheduler {
 public:
  SlurmScheduler(std::vector<std::string> environment, const std::vector<Flavour>& flavours)
      : slurm_(std::move(environment)) {
    for (const Flavour& flavour : flavours) {
      const std::optional<Slurm::Partition> partition = slurm_.partition(flavour.partition);
      if (!partition)
        throw InputError(
            "SLURM's commands are not on the PATH; serve from a login node, or use --scheduler local");
      longest_s_[flavour.partition] = partition->longest_job_s;
    }
  }

  void launch(const Attempt& attempt, const Flavour& flavour, double limit_s) override {
    std::vector<std::string> options{
        "--job-name=" + attempt.name(),
        "--no-requeue",
        "--output=log",
        "--error=log",
        "--open-mode=append",
        "--partition=" + flavour.partition,
        "--nodes=1",
        "--ntasks=1",
        fmt::format("--cpus-per-task={}", flavour.cores),
        fmt::format("--mem={:.0f}M", std::floor(flavour.memory_bytes / 0x1p20)),
        fmt::format("--time={:.0f}", std::ceil(std::min(limit_s, longest_s_[flavour.partition]) / 60))};
    if (flavour.gpus > 0) options.emplace_back("--gres=gpu:1");
    const std::string number = slurm_.submit(attempt.file(".sh"), options);
    std::ofstream(attempt.file(".job")) << number << '\n';
  }

  void refresh() override { queued_ = slurm_.queued_jobs(); }

  bool is_alive(const Attempt& attempt) override { return queued_.contains(number_of(attempt)); }

  void stop(const Attempt& attempt) override { slurm_.cancel(number_of(attempt)); }

  [[nodiscard]] double poll_interval_s() const override { return 2; }

 private:
  /// Returns SLURM's job id. It is looked up by name only if the server died before it could store the id.
  [[nodiscard]] std::string number_of(const Attempt& attempt) const {
    if (std::string number; std::ifstream(attempt.file(".job")) >> number) return number;
    const auto named =
        std::ranges::find_if(queued_, [&](const auto& job) { return job.second == attempt.name(); });
    return named != queued_.end() ? named->first : "";
  }

  Slurm slurm_;
  std::map<std::string, double> longest_s_;
  std::map<std::string, std::string> queued_;
};

}  // namespace

std::unique_ptr<Scheduler> make_local_scheduler(std::vector<std::string> environment) {
  return std::make_unique<LocalScheduler>(std::move(environment));
}

std::unique_ptr<Scheduler> make_slurm_scheduler(std::vector<std::string> environment,
                                                const std::vector<Flavour>& flavours) {
  return std::make_unique<SlurmScheduler>(std::move(environment), flavours);
}

}  // namespace burnscape
