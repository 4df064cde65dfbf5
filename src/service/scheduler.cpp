#include "service/scheduler.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <csignal>
#include <fstream>

#include "core/errors.hpp"
#include "io/output/text_output.hpp"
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

/// An attempt is a batch job, known by its name. SLURM does not requeue it, as the planner may find it a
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
    const std::string options =
        concat("#SBATCH --job-name=", attempt.name(),
               " --no-requeue --output=log --open-mode=append\n#SBATCH --partition=", flavour.partition,
               " --nodes=1 --ntasks=1 --cpus-per-task=", flavour.cores,
               " --mem=", std::floor(flavour.memory_bytes / 0x1p20),
               "M --time=", std::ceil(std::min(limit_s, longest_s_[flavour.partition]) / 60),
               flavour.gpus > 0 ? " --gres=gpu:1" : "", "\n");
    std::ignore = slurm_.submit(write_script(attempt, options + commands));
  }

  void refresh() override { queued_ = slurm_.queued_jobs(); }

  std::optional<std::string> find(const Attempt& attempt) override {
    const auto found = queued_.find(attempt.name());
    return found != queued_.end() ? std::optional(found->second.node) : std::nullopt;
  }

  void stop(const Attempt& attempt) override {
    attempt.forestall();
    if (find(attempt)) slurm_.cancel(queued_[attempt.name()].number);
  }

  [[nodiscard]] double seconds_between_looks() const override { return 2; }

 private:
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
