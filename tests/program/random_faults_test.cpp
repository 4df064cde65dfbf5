#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "base/text.hpp"
#include "tests/support/program.hpp"

/// Each round of these tests starts a run on one to three ranks, injects a fault, and then runs the case
/// again. BURNSCAPE_FAULT_ROUNDS sets the number of rounds, and BURNSCAPE_FAULT_SEED the seed of the first.
namespace burnscape::test {
namespace {

namespace fs = std::filesystem;

enum class Fault { kill, signal, full_disk, damage };
constexpr std::array fault_names{"kill", "signal", "full_disk", "damage"};

std::ostream& operator<<(std::ostream& stream, Fault fault) {
  return stream << fault_names[static_cast<std::size_t>(fault)];
}

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

/// Returns the ids of a process's children, their children, and so on.
std::vector<int> descendants_of(int process) {
  std::vector<int> all;
  std::error_code gone;
  for (fs::directory_iterator thread(concat("/proc/", process, "/task"), gone);
       !gone && thread != fs::end(thread); thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (int child = 0; children >> child;) {
      all.push_back(child);
      std::ranges::copy(descendants_of(child), std::back_inserter(all));
    }
  }
  return all;
}

class RandomFaults : public CaseTest {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    run("whole", job);
    run_s = read_summary(scratch / "whole")["seconds"]["total"];
  }

  [[nodiscard]] int draw(std::size_t count) { return static_cast<int>(random() % count); }
  [[nodiscard]] Words words(const Words& more = {}) const {
    Words options{"--checkpoint-every", "0.03s"};
    options.insert(options.end(), more.begin(), more.end());
    return command("disk/out", job, options);
  }
  /// Draws one to three ranks. A single rank runs without mpirun. A run that hangs ends with status 124.
  [[nodiscard]] Launch launch() {
    const int ranks = 1 + draw(3);
    return {.ranks = ranks == 1 ? 0 : ranks, .wrapper = {"timeout", "--kill-after=5", "90"}};
  }

  /// Starts the run, and calls `inject` on one of its ranks at a random time after the run's first message.
  Outcome run_and(const std::function<void(int rank_process)>& inject) {
    Running running(scratch, words(), launch());
    await([&] { return !running.errors().empty(); });
    std::this_thread::sleep_for(std::chrono::duration<double>(run_s * draw(1000) / 1000));
    std::vector<int> ranks = descendants_of(running.process());
    std::erase_if(ranks,
                  [](int process) { return read_file(concat("/proc/", process, "/comm")) != "burnscape\n"; });
    const int choice = draw(6);
    if (!ranks.empty()) inject(ranks[choice % ranks.size()]);
    return running.wait();
  }

  /// Picks a file in the output folder at random, and flips a bit of it, truncates it or removes it.
  void damage_a_file() {
    std::vector<Path> files;
    std::error_code moved;
    for (fs::recursive_directory_iterator entry(scratch / "disk/out", moved);
         !moved && entry != fs::end(entry); entry.increment(moved)) {
      if (entry->is_regular_file(moved) && !entry->is_symlink(moved)) files.push_back(entry->path());
    }
    if (files.empty()) return;
    std::ranges::sort(files);
    const Path file = files[draw(files.size())];
    damaged = file.filename();
    std::string bytes = read_file(file);
    const int how = draw(4);
    if (bytes.empty() || how == 0) return static_cast<void>(fs::remove(file, moved));
    const int place = draw(bytes.size());
    bytes[place] = static_cast<char>(bytes[place] ^ (1 << draw(4)));
    std::ofstream(file, std::ios::binary) << (how == 1 ? bytes.substr(0, place) : bytes);
  }

  Outcome run_with(Fault fault) {
    if (fault == Fault::kill) return run_and([](int rank) { kill(rank, SIGKILL); });
    if (fault == Fault::full_disk)
      return run_and([this, room = draw(400'000)](int /*rank*/) { disk.fill(room); });
    const int signal = std::array{SIGTERM, SIGINT, SIGUSR1}[draw(3)];
    return run_and([signal](int rank) { kill(rank, signal); });
  }

  /// Expects either the right map or an error that matches `cause`, and returns a few words that say which.
  std::string check_outcome(const Outcome& outcome, const std::string& cause) {
    EXPECT_NE(outcome.status, 124) << "it hung: " << outcome.errors;
    if (outcome.status == 0) {
      EXPECT_TRUE(same_answer(scratch / "disk/out", scratch / "whole"));
      return "right map";
    }
    EXPECT_THAT(outcome.errors, ::testing::ContainsRegex(cause)) << "status " << outcome.status;
    return concat("exit ", outcome.status);
  }

  void run_round(Fault fault) {
    fs::remove_all(scratch / "disk/out");
    damaged.clear();
    const Outcome faulted = run_with(fault);
    disk.free();
    // A killed process cannot print its cause, so any output is accepted from it.
    const char* cause = fault == Fault::full_disk ? "cannot (write|make) .*disk/out" : "stopped by a signal";
    std::string ending = check_outcome(faulted, fault == Fault::kill ? ".*" : cause);
    if (fault == Fault::damage) damage_a_file();
    const Outcome again = run_burnscape(scratch, words(), launch());
    const std::string named =
        damaged.empty() ? "nothing is wrong" : concat(damaged, ".* damaged|not from this case");
    ending += ", then " + check_outcome(again, named);
    if (again.status != 0) {
      EXPECT_EQ(check_outcome(run_burnscape(scratch, words({"--overwrite"})), "nothing is wrong"),
                "right map");
    }
    ++endings[concat(fault, ": ", ending)];
  }

  const Words job{"ignitions.every=4", "weather.duration=2h", "wind.mesh=900m"};
  const SmallDisk disk{scratch / "disk", 16};
  std::mt19937 random;
  double run_s = 0;  ///< This is how long a run takes without a fault.
  std::string damaged;
  std::map<std::string, int> endings;
};

class RandomFaultsOfKind : public RandomFaults, public ::testing::WithParamInterface<Fault> {};

TEST_P(RandomFaultsOfKind, EndInTheRightMapOrANamedCause) {
  if (GetParam() == Fault::full_disk && !disk.is_mounted()) GTEST_SKIP() << SmallDisk::why_absent;
  const int first = setting("BURNSCAPE_FAULT_SEED", 1);
  for (int seed = first; seed < first + setting("BURNSCAPE_FAULT_ROUNDS", 5); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    random.seed(4 * seed + static_cast<int>(GetParam()));
    run_round(GetParam());
  }
  for (const auto& [ending, rounds] : endings) std::cout << rounds << " x " << ending << '\n';
}
INSTANTIATE_TEST_SUITE_P(Each, RandomFaultsOfKind,
                         ::testing::Values(Fault::kill, Fault::signal, Fault::full_disk, Fault::damage),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace burnscape::test
