#include "cli/process.hpp"

#include <cpl_vsi.h>
#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "core/text.hpp"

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

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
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
  // This knows of control groups.
  auto node_bytes = static_cast<double>(CPLGetUsablePhysicalRAM());
  for (const double mebibytes :
       {number_in("SLURM_MEM_PER_NODE"), number_in("SLURM_MEM_PER_CPU") * number_in("SLURM_CPUS_ON_NODE")}) {
    if (mebibytes > 0) node_bytes = std::min(node_bytes, mebibytes * 0x1p20);
  }
  return static_cast<std::size_t>(usable_share * node_bytes / ranks_on_node);
}

std::size_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

void return_freed_memory() { malloc_trim(0); }

std::vector<std::string> current_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}

ChildResult run_child(std::vector<std::string> arguments, std::vector<std::string> environment) {
  ChildResult result;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return result;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  pid_t child = 0;
  result.started = posix_spawnp(&child, arguments.front().c_str(), &actions, nullptr,
                                pointers_to(arguments).data(), pointers_to(environment).data()) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;)
    result.output.append(piece.data(), size);
  close(ends[0]);
  int status = 0;
  result.succeeded = result.started && waitpid(child, &status, 0) == child && status == 0;
  return result;
}

}  // namespace burnscape
