#include "cli/process.hpp"

#include <fcntl.h>
#include <malloc.h>

#include <sys/resource.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include <cpl_string.h>
#include <ogr_srs_api.h>
#include <sys/prctl.h>
#include <cstring>
#include "base/errors.hpp"
#include "base/text.hpp"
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

double number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parse_number(text).value_or(0) : 0;
}

}  // namespace

const std::atomic<bool>& catch_stop_signals() {
  for (const int signal : stop_signals) {
    struct sigaction action{};
    action.sa_handler = note_signal;
    // SLURM may send the others more than once.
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

std::size_t memory_share_bytes(int ranks_on_node) {
  constexpr double usable_share = 0.85;
  double node_bytes = usable_memory_bytes();
  for (const double mebibytes :
       {number_in("SLURM_MEM_PER_NODE"), number_in("SLURM_MEM_PER_CPU") * number_in("SLURM_CPUS_ON_NODE")}) {
    if (mebibytes > 0) node_bytes = std::min(node_bytes, mebibytes * 0x1p20);
  }
  return static_cast<std::size_t>(usable_share * node_bytes / ranks_on_node);
}

void require_one_world(int ranks) {
  if (ranks > 1 || number_in("SLURM_PROCID") == 0 || std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) return;
  refuse("srun started this as task ", number_in("SLURM_PROCID"),
         ", but MPI finds no other task, so each would do the whole ",
         "run; use `srun --mpi=pmix`. For tasks that are separate runs, unset SLURM_PROCID");
}

std::size_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

void return_freed_memory() { malloc_trim(0); }

void confine_process(const std::string& folder) {
  // The kernel's interface, as older headers lack it.
  enum : long { create_ruleset = 444, add_rule, restrict_self };
  constexpr std::uint64_t reading = 0b1100;
  constexpr std::uint64_t writing = 0b10;
  const long version = syscall(create_ruleset, nullptr, 0, 1);
  // The first version forbids moving a file between folders.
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
    give_up("--confine cannot act (", std::strerror(errno), ")");
  close(rules);
}

}  // namespace burnscape
