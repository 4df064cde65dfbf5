#include <csignal>
#include <list>

#include "base/text.hpp"
#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

/// These tests cover faults of the machine, the user or a library, such as a full disk or a replaced input.
namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class RunFaults : public CaseTest {
 protected:
  void SetUp() override { write_small_case(scratch); }
  [[nodiscard]] bool holds_work() const {
    return read_file(scratch / "out/.checkpoint/state.json").find("rank-") != std::string::npos;
  }

  void stop_midway() {
    Running running(scratch, command("out", long_run, frequent_checkpoints));
    ASSERT_TRUE(await([&] { return holds_work(); }));
    running.signal(SIGTERM);
    ASSERT_EQ(running.wait().status, 75);
  }

  const Words long_run{"ignitions.every=1", "weather.duration=5h", "wind.mesh=900m"};
  const Words frequent_checkpoints{"--checkpoint-every", "0.05s"};
};

TEST_F(RunFaults, TwoRanksWriteAResultThatOverflowsTheMetadataCache) {
  // The patches lie in different HDF5 chunks, so each of the result's ten fields gets a large chunk index.
  scratch.write_raster("patch.tif", utm_grid(280, 280), {constant(122)});
  std::string patches;
  for (int patch = 0; patch < 40; ++patch) {
    patches += concat(R"(<SimpleSource><SourceFilename relativeToVRT="1">patch.tif</SourceFilename>)",
                      R"(<SrcRect xOff="0" yOff="0" xSize="280" ySize="280"/><DstRect xOff=")",
                      patch * 37 % 140 * 140, R"(" yOff=")", patch * 59 % 140 * 140,
                      R"(" xSize="280" ySize="280"/></SimpleSource>)");
  }
  scratch.write("mosaic.vrt",
                concat(R"(<VRTDataset rasterXSize="20000" rasterYSize="20000"><SRS>EPSG:5070</SRS>)",
                       R"(<GeoTransform>-700000,30,0,2500000,0,-30</GeoTransform>)",
                       R"(<VRTRasterBand dataType="Int16" band="1"><NoDataValue>-9999</NoDataValue>)",
                       patches, "</VRTRasterBand></VRTDataset>"));
  const Words mosaic{"landscape={fuel: mosaic.vrt, elevation: mosaic.vrt}", "wind={model: uniform}",
                     "ignitions.every=140", "weather.duration=45min", "output.flame_length=true"};
  run("one", mosaic);
  run("two", mosaic, {}, {2});
  EXPECT_TRUE(read_file(scratch / "one/fires.csv") == read_file(scratch / "two/fires.csv"));
  const InputFile first{scratch / "one/burn_count.tif"};
  const InputFile second{scratch / "two/burn_count.tif"};
  const GDALDatasetUniquePtr one = open_dataset(first, GDAL_OF_RASTER);
  const GDALDatasetUniquePtr two = open_dataset(second, GDAL_OF_RASTER);
  for (int patch = 0; patch < 40; ++patch) {
    const Box box = Box::of({patch * 37 % 140 * 140 + 140, patch * 59 % 140 * 140 + 140}).grown(139);
    EXPECT_TRUE(read_box(*one->GetRasterBand(1), box, first) ==
                read_box(*two->GetRasterBand(1), box, second));
  }
}

TEST_F(RunFaults, AnInputReplacedDuringARunIsNamedAndTheCheckpointSurvives) {
  run("whole", long_run);
  const std::string original = read_file(scratch / "land.tif");
  scratch.translate("land.tif", "land.vrt", {"-of", "VRT"});
  for (const char* landscape : {"landscape=land.tif", "landscape=land.vrt"}) {
    Words settings = long_run;
    settings.emplace_back(landscape);
    fs::remove_all(scratch / "out");
    Running running(scratch, command("out", settings, frequent_checkpoints));
    ASSERT_TRUE(await([&] { return holds_work(); }));
    scratch.write("land.tif", original);
    const Outcome outcome = running.wait();
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr("land.tif changed while it was in use"));
    EXPECT_THAT(run("out", settings), HasSubstr("resuming"));
    EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
  }
}

TEST_F(RunFaults, AChecksumCoversEveryFieldOfACheckpointsState) {
  stop_midway();
  const std::string state = read_file(scratch / "out/.checkpoint/state.json");
  for (const char* key : {"format_version", "case", "whole_passes", "stage_end", "left", "bytes", "seal"}) {
    std::string changed = state;
    char& digit = changed[changed.find_first_of("0123456789", changed.find(key))];
    digit = digit == '1' ? '2' : '1';
    scratch.write("out/.checkpoint/state.json", changed);
    EXPECT_THAT(run_burnscape(scratch, command("out", long_run)).errors, HasSubstr("state.json is damaged"))
        << key;
  }
}

TEST_F(RunFaults, ATruncatedOutputIsNamedAndAMissingOneIsWrittenAgain) {
  run("whole");
  for (const char* name : {"burn_probability.tif", "result.h5", "fires.csv", ".burnscape.json"}) {
    fs::remove_all(scratch / "out");
    fs::copy(scratch / "whole", scratch / "out",
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    fs::resize_file(scratch / "out" / name, fs::file_size(scratch / "out" / name) / 2);
    const Outcome outcome = run_burnscape(scratch, command("out", {}));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, ::testing::ContainsRegex(concat(name, " (has been|is) damaged")));
  }
  run("out", {}, {"--overwrite"});
  scratch.write("out/burn_count.qml", "a style of the user's own");
  EXPECT_THAT(run_burnscape(scratch, command("out", {})).output, HasSubstr("done"));
  fs::remove(scratch / "out/burn_count.tif");
  run("out");
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

TEST_F(RunFaults, AFullDiskIsReportedAtEveryStage) {
  const SmallDisk disk(scratch / "disk", 16);
  if (!disk.is_mounted()) GTEST_SKIP() << SmallDisk::why_absent;
  run("whole");
  for (const int ranks : {0, 1, 2}) {
    Outcome outcome{1};
    // Each attempt has more free space than the last, and so fails at a later write.
    for (std::uintmax_t room = 0; outcome.status != 0; room = 2 * room + 30'000) {
      disk.fill(room);
      outcome = run_burnscape(scratch, command(concat("disk/out", ranks), {}), {ranks});
      disk.free();
      if (outcome.status == 0) break;
      ASSERT_EQ(outcome.status, 1) << outcome.errors;
      ASSERT_THAT(outcome.errors, ::testing::ContainsRegex("cannot (write|make) .*disk/out")) << room;
    }
    EXPECT_TRUE(same_answer(scratch / concat("disk/out", ranks), scratch / "whole"));
  }
}

TEST_F(RunFaults, CheckAndRunAgreeOnABudget) {
  int refusals = 0;
  for (const char* budget : {"150MB", "200MB", "300MB", "500MB"}) {
    const Words options{"case.yaml", "--set", "wind.mesh=45m", "--set", "ignitions.every=90",
                        "--memory",  budget,  "--threads",     "1"};
    const auto status_of = [&](Words words) {
      words.insert(words.end(), options.begin(), options.end());
      return run_burnscape(scratch, words).status;
    };
    const int checked = status_of({"check"});
    EXPECT_EQ(checked, status_of({"run", "--overwrite"})) << budget;
    refusals += checked == 2 ? 1 : 0;
  }
  // The smallest budget is too small for the landscape, and the next is too small for the wind.
  EXPECT_EQ(refusals, 2);
}

TEST_F(RunFaults, OneHugeFireShowsProgressAndStopsAtASignal) {
  scratch.write_raster("seed.tif", utm_grid(10, 10), {constant(102)});
  scratch.translate(
      "seed.tif", "plain.vrt",
      {"-of", "VRT", "-outsize", "6000", "6000", "-a_ullr", "400000", "5000000", "580000", "4820000"});
  Words huge{"landscape={fuel: plain.vrt, elevation: 0}", "wind={model: uniform}", "ignitions={grid: 1x1}",
             "weather.duration=200d"};
  scratch.write("weather.csv", "time,wind_speed_kmh,wind_from_deg\n2024-01-01,20,270\n2024-07-01,20,180\n");
  for (const char* stream : {"weather.stream=", "weather.stream=weather.csv"}) {
    huge.emplace_back(stream);
    Running running(scratch, command("out", huge, {"--overwrite"}));
    ASSERT_TRUE(await([&] { return running.errors().find("have reached about") != std::string::npos; }))
        << running.errors();
    running.signal(SIGTERM);
    // If the run had waited for the fire to finish, its checkpoint would hold that fire.
    EXPECT_EQ(running.wait().status, 75);
    EXPECT_FALSE(holds_work());
  }
}

TEST_F(RunFaults, ASingleProcessRunsWhereMpiCannotStart) {
  // Open MPI cannot start with an unknown component, nor within a SLURM job step that has no PMIx.
  const Words step{"SLURM_JOBID=7", "SLURM_STEPID=0", "SLURM_NODELIST=n1", "SLURM_PROCID=0"};
  run("alone", {}, {}, {.environment = {"OMPI_MCA_pml=none_such"}});
  run("step", {}, {}, {.environment = step});
  EXPECT_TRUE(
      succeeded(run_burnscape(scratch, {"wind", "case.yaml", "--cross-check"}, {.environment = step})));
  std::list<Running> together;
  for (int copy = 0; copy < 8; ++copy)
    together.emplace_back(scratch, Words{"wind", "case.yaml", "--set", "wind.mesh=900m", "--solver", "petsc",
                                         "--threads", "1", "-o", concat("out", copy)});
  for (Running& one : together) EXPECT_TRUE(succeeded(one.wait()));
}

TEST_F(RunFaults, TasksThatSrunStartedWithoutMpiAreRefused) {
  const Outcome outcome = run_burnscape(scratch, command("out", {}), {.environment = {"SLURM_PROCID=3"}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("--mpi=pmix"));
}

TEST_F(RunFaults, AJobScriptTurnsATerminationIntoACheckpointUnderMpirun) {
  Words words{"case.yaml", "-o", "out"};
  for (const std::string& setting : long_run) words.insert(words.end(), {"--set", setting});
  Launch launch{
      .environment = mpi_environment(), .wrapper = {}, .program = source_folder() / "jobscripts/cpu.sbatch"};
  launch.environment.insert(launch.environment.end(), {"RANKS=2", "BURNSCAPE=" + program_path().string()});
  Running running(scratch, words, launch);
  ASSERT_TRUE(await([&] { return running.errors().find("burning") != std::string::npos; }))
      << running.errors();
  running.signal(SIGTERM);
  const Outcome outcome = running.wait();
  EXPECT_EQ(outcome.status, 75) << outcome.errors;
  EXPECT_THAT(outcome.errors, HasSubstr("stopped by a signal"));
}

TEST_F(RunFaults, AResultIsWrittenOnAFileSystemWithoutLocks) {
  run("out", {}, {},
      {.environment = {"LD_PRELOAD=" BURNSCAPE_NO_FLOCK, "ASAN_OPTIONS=verify_asan_link_order=0"}});
  EXPECT_GT(std::ranges::max(map("out").values()), 0);
}

}  // namespace
}  // namespace burnscape::test
