#include <csignal>
#include <numeric>
#include <random>
#include <thread>

#include "base/text.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Restart : public ::testing::Test {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    ASSERT_TRUE(succeeded(run_burnscape(scratch, command({}, "whole"))));
  }

  static Words command(const Words& more = {}, const std::string& folder = "out") {
    Words words{"run",       "case.yaml",
                "--set",     "ignitions.every=1",
                "--set",     "weather.duration=5h",
                "--set",     "wind.mesh=900m",
                "--threads", "1",
                "-o",        folder};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  static Words with_checkpoints() { return command({"--checkpoint-every", "0.05s"}); }

  [[nodiscard]] std::string record() const { return read_file(scratch / "out/.checkpoint/state.json"); }
  [[nodiscard]] bool holds_work() const { return record().find("rank-") != std::string::npos; }

  void stop_midway(int signal) {
    Running run(scratch, with_checkpoints());
    ASSERT_TRUE(await([&] { return holds_work(); }));
    run.signal(signal);
    const Outcome stopped = run.wait();
    ASSERT_EQ(stopped.status, 75) << stopped.errors;
    EXPECT_FALSE(fs::exists(scratch / "out/result.h5"));
  }

  void expect_resumes(const Launch& launch = {}) {
    const Outcome resumed = run_burnscape(scratch, command(), launch);
    ASSERT_TRUE(succeeded(resumed));
    EXPECT_THAT(resumed.errors, HasSubstr("resuming"));
    EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
    EXPECT_FALSE(fs::exists(scratch / "out/.checkpoint"));
  }

  Scratch scratch;
};

TEST_F(Restart, EachSignalStopsARunThatResumesOnOtherRanks) {
  int ranks = 0;
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    fs::remove_all(scratch / "out");
    stop_midway(signal);
    expect_resumes({++ranks});
  }
}

TEST_F(Restart, KillsAtRandomMomentsChangeNothing) {
  std::mt19937 random(5);
  const double whole_s = read_summary(scratch / "whole")["seconds"]["total"];
  int kills = 0;
  // Each attempt is killed later than the last, so that kills fall in every phase and the run finally ends.
  for (double delay_s = whole_s / 8;; delay_s *= 1.1, ++kills) {
    Running run(scratch, with_checkpoints());
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::uniform_real_distribution(delay_s / 2, delay_s)(random)));
    run.signal(SIGKILL);
    const Outcome outcome = run.wait();
    if (outcome.status == 0) break;
    ASSERT_EQ(outcome.status, -1) << outcome.errors;
  }
  EXPECT_GT(kills, 2);
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

TEST_F(Restart, AFullDiskLosesNoFinishedWork) {
  stop_midway(SIGTERM);
  // The checkpoint exceeds the first limit on file size, and the outputs exceed the second.
  for (const char* limit : {"--fsize=100000", "--fsize=3000000"}) {
    const Outcome full =
        run_burnscape(scratch, command({"--checkpoint-every", "0.5s"}), {.wrapper = {"prlimit", limit}});
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.errors, HasSubstr("cannot write"));
    EXPECT_TRUE(holds_work());
  }
  expect_resumes();
}

TEST_F(Restart, OfTwoAttemptsInOneFolderTheLaterFinishes) {
  Running earlier(scratch, with_checkpoints());
  ASSERT_TRUE(await([&] { return holds_work(); }));
  Running later(scratch, with_checkpoints());
  const Outcome first = earlier.wait();
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.errors, HasSubstr("taken over"));
  EXPECT_TRUE(succeeded(later.wait()));
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

TEST_F(Restart, ADamagedCheckpointOrThatOfAnotherCaseIsRefusedAndKept) {
  stop_midway(SIGTERM);
  const std::string before = record();
  EXPECT_THAT(run_burnscape(scratch, command({"--set", "seed=2"})).errors, HasSubstr("another case"));
  EXPECT_EQ(record(), before);

  const std::string log =
      "out/.checkpoint/" + nlohmann::json::parse(before)["logs"][0]["file"].get<std::string>();
  const std::string intact = read_file(scratch / log);
  std::string flipped = intact;
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, intact.substr(0, intact.size() - 1)}) {
    scratch.write(log, damaged);
    const Outcome outcome = run_burnscape(scratch, command());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("damaged"));
  }
  scratch.write(log, intact);
  expect_resumes();
}

TEST_F(Restart, ADeadlineGivesAnUnbiasedMapThatLaterRunsExtend) {
  const Outcome too_short = run_burnscape(scratch, command({"--deadline", "0.01s"}));
  EXPECT_EQ(too_short.status, 75);
  EXPECT_FALSE(fs::exists(scratch / "out/result.h5"));

  const auto mean_of = [](const nlohmann::json& summary) {
    return summary["burned_cells"].get<double>() / summary["fires"].get<double>();
  };
  const nlohmann::json whole = read_summary(scratch / "whole");
  const std::vector<double> cells = parse_csv(read_file(scratch / "whole/fires.csv"))["cells"];
  const double deviation = std::sqrt(std::transform_reduce(cells.begin(), cells.end(), cells.begin(), 0.0) /
                                         static_cast<double>(cells.size()) -
                                     mean_of(whole) * mean_of(whole));
  double fires = 0;
  int partial_maps = 0;
  for (double deadline_s = 0.5; fires < whole["fires"]; deadline_s *= 1.15) {
    const Outcome outcome = run_burnscape(scratch, command({"--deadline", concat(deadline_s, "s")}));
    if (outcome.status == 75) continue;
    ASSERT_TRUE(succeeded(outcome));
    const nlohmann::json summary = read_summary(scratch / "out");
    EXPECT_GE(summary["fires"], fires);
    fires = summary["fires"];
    EXPECT_EQ(summary["complete"], fires == whole["fires"]);
    partial_maps += summary["complete"] ? 0 : 1;
    // At worst a batch's 32 fires are all alike, so each batch counts as only one independent sample.
    EXPECT_NEAR(mean_of(summary), mean_of(whole), 3 * deviation / std::sqrt(fires / 32));
  }
  EXPECT_GT(partial_maps, 0);
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

}  // namespace
}  // namespace burnscape::test
