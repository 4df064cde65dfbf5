#include "cli/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include <cpl_string.h>
#include <fmt/format.h>
#include <ogr_srs_api.h>

#include "comm/collectives.hpp"
#include "launch/machine_limits.hpp"

namespace burnscape {
namespace {

constexpr std::array stop_signals{SIGUSR1, SIGTERM, SIGINT};
std::atomic<bool> stop_asked = false;
std::atomic<int> last_signal = 0;

void note_signal(int signal) {
  last_signal = signal;
  stop_asked = true;
}

}  // namespace

const std::atomic<bool>& catch_stop_signals() {
  for (const int signal : stop_signals) {
    struct sigaction action{};
    action.sa_handler = note_signal;
    // Only SIGINT is reset, because SLURM may send the other signals more than once.
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
  // A limit on file size is then a failed write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  return stop_asked;
}

void release_stop_signals() {
  for (const int signal : stop_signals) std::signal(signal, SIG_DFL);
  if (stop_asked) std::raise(last_signal);
}

Resources choose_resources(MpiWorld& world, const Flags& flags, Observer& observer) {
  const int threads =
      flags.threads > 0 ? flags.threads : default_threads(world.core_share(), world.ranks_on_node());
  const bool computes = flags.command != Command::check && flags.command != Command::init &&
                        flags.command != Command::submit && flags.command != Command::table;
  Backend backend(world, world.rank_on_node(), computes ? flags.backend : BackendChoice::cpu, threads,
                  observer);

  const double share = std::ranges::min(all_gather_one(world, memory_share_bytes(world.ranks_on_node())));
  if (!flags.memory_bytes && share < min_default_bytes)
    observer.warn(
        fmt::format("each rank has only {}, and may use up to {}; ask for more memory, or set --memory",
                    format_size(share), format_size(min_default_bytes)));
  const std::size_t driver_bytes = max_over_ranks(world, backend.may_use_gpu() ? gpu_driver_bytes : 0);
  const MemoryPlan memory(
      static_cast<std::size_t>(flags.memory_bytes.value_or(std::max(share, min_default_bytes))),
      max_over_ranks(world, threads), driver_bytes);
  return {std::move(backend), memory};
}

void require_one_world(int ranks) {
  if (ranks > 1 || number_in("SLURM_PROCID") == 0 || std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) return;
  throw InputError(
      fmt::format("srun started this as task {:.10g}, but MPI finds no other task, so each would do the "
                  "whole run; use `srun --mpi=pmix`. For tasks that are separate runs, unset SLURM_PROCID",
                  number_in("SLURM_PROCID")));
}

void confine_process(const std::string& folder) {
  // Landlock's system calls and access rights are spelled out, because older headers lack them.
  enum : long { create_ruleset = 444, add_rule, restrict_self };
  constexpr std::uint64_t reading = 0b1100;
  constexpr std::uint64_t writing = 0b10;
  const long version = syscall(create_ruleset, nullptr, 0, 1);
  // Landlock's first version forbids moving a file between folders.
  if (version < 2) return;
  const std::array<std::uint64_t, 2> handled{(1 << 14) - 1, version >= 4 ? 0b11U : 0};
  const int rules = static_cast<int>(syscall(create_ruleset, handled.data(), sizeof handled, 0));
  const auto allow = [&](const std::string& path, std::uint64_t access) {
    const struct [[gnu::packed]] {
      std::uint64_t access;
      std::int32_t folder;
    } rule{access, open(path.c_str(), O_PATH | O_CLOEXEC)};
    if (rule.folder < 0) return;
    syscall(add_rule, rules, 1, &rule, 0);
    close(rule.folder);
  };
  allow(folder, handled[0]);
  allow("/dev", reading | writing);
  for (const char* system : {"/usr", "/lib", "/sys", "/proc/self", "/proc/driver"}) allow(system, reading);
  const CPLStringList projections(OSRGetPROJSearchPaths());
  for (int index = 0; index < projections.size(); ++index) allow(projections[index], reading);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(restrict_self, rules, 0) != 0)
    throw RunError(fmt::format("--confine cannot act ({})", std::strerror(errno)));
  close(rules);
}

}  // namespace burnscape
