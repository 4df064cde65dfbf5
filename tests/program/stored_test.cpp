#include "tests/support/program.hpp"

/// The files in tests/stored were written by release 1, and every later release must open them unchanged.
namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class StoredByRelease1 : public CaseTest {
 protected:
  void SetUp() override {
    fs::copy(stored, scratch / ".", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }

  const Path stored = source_folder() / "tests/stored/release-1";
};

TEST_F(StoredByRelease1, AFinishedFolderIsDoneAndKeepsItsFiles) {
  const Outcome again = run_burnscape(scratch, command("finished", {}));
  ASSERT_TRUE(succeeded(again));
  EXPECT_THAT(again.output, HasSubstr("already holds this case, done"));
  for (const auto& file : fs::directory_iterator(stored / "finished"))
    EXPECT_TRUE(read_file(scratch / "finished" / file.path().filename()) == read_file(file)) << file;
  EXPECT_TRUE(read_raster("NETCDF:" + (scratch / "finished/result.nc").string() + ":burn_probability") ==
              map("finished"));
}

TEST_F(StoredByRelease1, AFinishedFolderMatchesANewRunAndAcceptsFurtherCommands) {
  run("today");
  EXPECT_TRUE(same_answer(scratch / "today", stored / "finished"));
  run("finished", {}, {"--replay", "40"});
  EXPECT_EQ(read_summary(scratch / "finished/fire-40")["burned_cells"],
            parse_csv(read_file(stored / "finished/fires.csv"))["cells"][40]);
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"wind", "case.yaml", "-o", "finished"})));
  EXPECT_EQ(read_summary(scratch / "finished")["fires"], 90);
  EXPECT_THAT(run_burnscape(scratch, command("finished", {})).output, HasSubstr("done"));
}

TEST_F(StoredByRelease1, AWindCacheOfOtherNumericsIsKeptAndAddedTo) {
  run("solved", {}, {"--wind-cache", "wind-cache"});
  EXPECT_EQ(read_summary(scratch / "solved")["wind"]["solves"], 1);
  for (const auto& file : fs::directory_iterator(stored / "wind-cache"))
    EXPECT_TRUE(read_file(scratch / "wind-cache" / file.path().filename()) == read_file(file)) << file;
  run("cached", {}, {"--wind-cache", "wind-cache"});
  EXPECT_EQ(read_summary(scratch / "cached")["wind"]["reused"], 1);
  EXPECT_TRUE(same_answer(scratch / "cached", stored / "finished"));
}

TEST_F(StoredByRelease1, ACalibrationRunsAndIsReproduced) {
  run("calibrated", {"weather.scenarios=calibration/scenarios.csv"});
  EXPECT_EQ(read_summary(scratch / "calibrated")["scenarios"],
            parse_csv(read_file(stored / "calibration/scenarios.csv"))["weight"].size());
  // Without --overwrite, this succeeds only if the folder is recognised as belonging to this case.
  ASSERT_TRUE(succeeded(
      run_burnscape(scratch, {"calibrate", "case.yaml", "--sizes", "sizes.csv", "-o", "calibration"})));
  EXPECT_EQ(read_file(scratch / "calibration/scenarios.csv"),
            read_file(stored / "calibration/scenarios.csv"));
  const nlohmann::json today = nlohmann::json::parse(read_file(scratch / "calibration/calibration.json"));
  const nlohmann::json before = nlohmann::json::parse(read_file(stored / "calibration/calibration.json"));
  for (const auto& [key, value] : before.items()) EXPECT_TRUE(today.contains(key)) << key;
}

/// The stored checkpoint comes from a run that a signal stopped. It must resume in every later release.
class StoredCheckpoint : public CaseTest {
 protected:
  void SetUp() override { restore(); }
  void restore(const std::string& name = "checkpoint-1") const {
    fs::remove_all(scratch / "out");
    fs::copy(source_folder() / "tests/stored" / name, scratch / ".",
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
};

TEST_F(StoredCheckpoint, OfFormatOneResumesOnEitherBackEnd) {
  run("whole");
  for (const bool on_shim : {false, true}) {
    restore();
    EXPECT_THAT(run("out", {}, {"--backend", on_shim ? "cuda" : "cpu"}, {.on_shim = on_shim}),
                HasSubstr("resuming"));
    EXPECT_EQ(read_summary(scratch / "out")["backend"], on_shim ? "cuda" : "cpu");
    EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
    EXPECT_EQ(read_summary(scratch / "out")["numerics"], nlohmann::json({1, 3}));
  }
  EXPECT_EQ(read_summary(scratch / "whole")["numerics"], nlohmann::json::array({3}));
}

TEST_F(StoredCheckpoint, OfRandomFiresResumesWhenRanksShareThem) {
  for (const int ranks : {0, 3}) {
    restore("checkpoint-1-random");
    run("whole");
    EXPECT_THAT(run("out", {}, {}, {.ranks = ranks}), HasSubstr("resuming"));
    EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
  }
}

TEST_F(StoredCheckpoint, OfFormatOneHasNoChecksumButLostFiresAreDetected) {
  std::string state = read_file(scratch / "out/.checkpoint/state.json");
  scratch.write("out/.checkpoint/state.json", state.replace(state.find("      72"), 8, "      52"));
  const Outcome outcome = run_burnscape(scratch, command("out", {}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("so it is damaged"));
}

}  // namespace
}  // namespace burnscape::test
