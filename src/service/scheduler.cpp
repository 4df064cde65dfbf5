#include "service/scheduler.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <csignal>
#include <fstream>

#include "base/errors.hpp"
#include "io/tables/text_output.hpp"
#include "launch/child_process.hpp"
#include "launch/slurm.hpp"

namespace burnscape {
namespace {

std::filesystem::path write_script(const Attempt& attempt, const std::string& text) {
  std::filesystem::path path = attempt.file(".sh");
  std::ofstream file(path);
  file << "#!/bin/sh\n" << text;
  finish_writing(file, path);
  return path;
}

/// An attempt is a session of its own, which holds a lock for as long as any of it lives.
class LocalScheduler final : public Scheduler {
 public:
  explicit LocalScheduler(std::vector<std::string> environment) : environment_(std::move(environment)) {}

  void launch(const Attempt& attempt, const std::string& commands, const Flavour& /*flavour*/,
              double /*limit_s*/) override {
    const ChildResult sent = run_child(
        {"sh", "-c", R"(exec 9>"$1" && flock 9 && setsid --fork nice sh "$2" </dev/null >/dev/null 2>&1)",
         "sh", attempt.file(".lock"), write_script(attempt, commands)},
        environment_);
    if (!sent.succeeded()) give_up("the job could not be started (", trimmed(sent.output), ")");
  }

  std::optional<std::string> find(const Attempt& attempt) override {
    const int lock = open(attempt.file(".lock").c_str(), O_RDONLY | O_CLOEXEC);
    if (lock < 0) return std::nullopt;
    const bool is_held = flock(lock, LOCK_SH | LOCK_NB) != 0;
    close(lock);
    return is_held ? std::optional("") : std::nullopt;
  }

  void stop(const Attempt& attempt) override {
    attempt.forestall();
    if (const int process = attempt.report().process; process > 1 && find(attempt)) kill(-process, SIGKILL);
  }

  [[nodiscard]] double seconds_between_looks() const override { return 0.1; }

 private:
  std::vector<std::string> environment_;
};

/// An attempt is a batch job, known by its number. SLURM does not requeue it, as the planner may find it a
/// better place.
class SlurmScheduler final : public Scheduler {
 public:
  SlurmScheduler(std::vector<std::string> environment, const std::vector<Flavour>& flavours)
      : slurm_(std::move(environment)) {
    for (const Flavour& flavour : flavours) {
      const std::optional<Slurm::Partition> partition = slurm_.partition(flavour.partition);
      if (!partition)
        refuse("SLURM's commands are not on the PATH; serve from a login node, or use --scheduler local");
      longest_s_[flavour.partition] = partition->longest_job_s;
    }
  }

  void launch(const Attempt& attempt, const std::string& commands, const Flavour& flavour,
              double limit_s) override {
    std::vector<std::string> options{
        "--job-name=" + attempt.name(),
        "--no-requeue",
        "--output=log",
        "--error=log",
        "--open-mode=append",
        "--partition=" + flavour.partition,
        "--nodes=1",
        "--ntasks=1",
        concat("--cpus-per-task=", flavour.cores),
        concat("--mem=", std::floor(flavour.memory_bytes / 0x1p20), "M"),
        concat("--time=", std::ceil(std::min(limit_s, longest_s_[flavour.partition]) / 60))};
    if (flavour.gpus > 0) options.emplace_back("--gres=gpu:1");
    const std::string number = slurm_.submit(write_script(attempt, commands), options);
    std::ofstream(attempt.file(".job")) << number << '\n';
  }

  void refresh() override { queued_ = slurm_.queued_jobs(); }

  std::optional<std::string> find(const Attempt& attempt) override {
    const auto found = queued_.find(number_of(attempt));
    return found != queued_.end() ? std::optional(found->second.node) : std::nullopt;
  }

  void stop(const Attempt& attempt) override {
    attempt.forestall();
    if (find(attempt)) slurm_.cancel(number_of(attempt));
  }

  [[nodiscard]] double seconds_between_looks() const override { return 2; }

 private:
  /// Goes by the name only where no number was kept, as when the server died while it submitted.
  [[nodiscard]] std::string number_of(const Attempt& attempt) const {
    if (std::string number; std::ifstream(attempt.file(".job")) >> number) return number;
    const auto named =
        std::ranges::find_if(queued_, [&](const auto& job) { return job.second.name == attempt.name(); });
    return named != queued_.end() ? named->first : "";
  }

  Slurm slurm_;
  std::map<std::string, double> longest_s_;
  std::map<std::string, Slurm::QueuedJob> queued_;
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
