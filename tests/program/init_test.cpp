#include "base/text.hpp"
#include "io/tables/fuel_file.hpp"
#include "io/weather/atm_index.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/stream_file.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Init : public CaseTest {
 protected:
  /// Drafts case.yaml from `file` with `burnscape init`, and returns the resolved case that `check` prints.
  std::string init(const Path& file) {
    const Outcome outcome = run_burnscape(scratch, {"init", file});
    EXPECT_TRUE(succeeded(outcome)) << file;
    scratch.write("case.yaml", outcome.output);
    const Outcome checked = run_burnscape(scratch, {"check", "case.yaml"});
    EXPECT_TRUE(succeeded(checked)) << outcome.output;
    return checked.output;
  }
};

TEST_F(Init, ALandscapeOrABareElevationGivesACaseThatRuns) {
  write_small_case(scratch);
  scratch.translate("land.tif", "höhe #1: a.tif", {"-b", "1"});
  for (const char* name : {"land.tif", "höhe #1: a.tif"}) {
    init(name);
    run("out", {"weather.duration=20min"}, {"--overwrite"});
    EXPECT_GT(read_summary(scratch / "out")["burned_cells"], 10000);
  }
  EXPECT_THAT(init("land.tif"), HasSubstr("lee: true"));
  run("uniform", {"weather.duration=20min", "wind.model=uniform"});
  scratch.write("notes.txt", "Dear diary: no fires today\n");
  EXPECT_THAT(run_burnscape(scratch, {"init", "notes.txt"}).errors, HasSubstr("is neither a raster"));
}

TEST_F(Init, ARunFileIsImportedAndItsUnusedLinesAreListed) {
  write_small_case(scratch);
  scratch.write(
      "run.txt",
      "\xEF\xBB\xBF#Randig\r\nLandscape: C:\\Work\\LAND.TIF\r\nNumFires: 50\r\nDURATION: 90\r\nResolution: "
      "60\r\nwind_speed: 10\r\nWIND_SPEED_UNITS: 2\r\nWIND_DIRECTION: -1\r\nCROWN_FIRE_METHOD: "
      "ScottReinhardt\r\nSpotProbability: 0,1\r\nFUEL_MOISTURES_DATA: 2\r\n0 6 7 8 60 90\r\n102 3 4 5 30 "
      "60\r\nRAWS: 1\r\n2018 3 23 1700 78 18 0.00 0 0 0\r\nOutputFirePerims: 1\r\n");
  const std::string resolved = init("run.txt");
  for (const char* setting : {"random: 50", "duration: 90 min", "resolution: 60 m", "wind_speed: 36 km/h",
                              "crown: scott-reinhardt", "probability: 0.1", "model: uniform"})
    EXPECT_THAT(resolved, HasSubstr(setting));
  for (const char* left : {"line 8, WIND_DIRECTION: -1 (", "line 14, RAWS: 1 (", "line 16, OutputFirePerims"})
    EXPECT_THAT(read_file(scratch / "case.yaml"), HasSubstr(left));
  EXPECT_DOUBLE_EQ(read_moisture_file({scratch / "run.txt"}).at(102).live_woody, 0.6);
}

TEST_F(Init, AFarsiteRunKeepsItsTimesWeatherAndFiles) {
  write_small_case(scratch);
  std::filesystem::create_directories(scratch / "my runs/in");
  std::string rows;
  for (int hour = 0; hour < 96; ++hour)
    rows += concat(hour < 48 ? "2019 12 " : "2020 1 ", (29 + hour / 24) % 31 + 1, " ", hour % 24,
                   "00 80 20 0 9 270 10\n");
  scratch.write("my runs/in/wx.raws", "RAWS_ELEVATION: 1000\nRAWS_UNITS: English\n" + rows);
  scratch.write("my runs/in/slow.adj", "102 0.5\n122 1.0\n");
  const Vec2 middle = read_grid(scratch / "land.tif").centre_of({40, 40});
  scratch.write("my runs/in/start.csv",
                concat("x,y\n", std::llround(middle.x), ",", std::llround(middle.y), "\n"));
  scratch.write(
      "my runs/in/fire.input",
      "FARSITE INPUTS FILE VERSION 1.0\r\nFARSITE_START_TIME: 12 31 1200\r\nFARSITE_END_TIME: 01 02 1800\r\n"
      "FARSITE_SPOT_PROBABILITY: 0.02\r\nFARSITE_SPOT_IGNITION_DELAY: 15\r\nFARSITE_ACCELERATION_ON: 1\r\n"
      "FARSITE_BURN_PERIODS: 2\r\n12 31 1200 1559\r\n01 02 900 1700\r\nFUEL_MOISTURES_DATA: 1\r\n0 3 4 6 70 "
      "100\r\n"
      "RAWS_FILE: .\\my runs\\in\\wx.raws\r\nROS_ADJUST_FILE: C:\\Work\\SLOW.ADJ\r\n");
  scratch.write("my runs/go.txt",
                ".\\..\\land.lcp \"my runs/in/fire.input\" in\\start.csv roads.shp out\\run 1\r\n");
  const std::string resolved = init("my runs/go.txt");
  for (const char* setting : {"start: 2019-12-31 12:00", "duration: 3240 min", "2019-12-31 12:00-16:00",
                              "2020-01-02 09:00-17:00", "conditioning: true", "station_elevation: 304.8 m",
                              "acceleration: true", "delay: 15 min", "102: 0.5", "start.csv", "land.tif"})
    EXPECT_THAT(resolved, HasSubstr(setting));
  EXPECT_THAT(read_file(scratch / "case.yaml"), HasSubstr("roads.shp (there is no such file)"));
}

TEST_F(Init, AFlamMapRunKeepsItsConditioningAndSlopeWinds) {
  write_small_case(scratch);
  std::string rows;
  for (int hour = 0; hour < 72; ++hour)
    rows += concat("2009 3 ", 14 + hour / 24, " ", hour % 24, "00 20 30 0 9 270 10\n");
  scratch.write(
      "basic.input",
      "CONDITIONING_PERIOD_START: 03 14 0600\nCONDITIONING_PERIOD_END: 03 16 1400\nFUEL_MOISTURES_DATA: 1\n"
      "0 3 4 6 70 100\nRAWS_ELEVATION: 300\nRAWS_UNITS: Metric\nRAWS: 72\n" +
          rows +
          "WIND_SPEED: 5\nWIND_DIRECTION: 90\nGRIDDED_WINDS_GENERATE: Yes\nGRIDDED_WINDS_DIURNAL: Yes\n"
          "GRIDDED_WINDS_DIURNAL_AIRTEMP: 86\nGRIDDED_WINDS_DIURNAL_CLOUDCOVER: 15\n"
          "GRIDDED_WINDS_DIURNAL_DATE: 03 16 2009\nGRIDDED_WINDS_DIURNAL_TIME: 0 5 14 1\n");
  scratch.write("Cmd.txt", "land.tif basic.input out 2");
  const std::string resolved = init("basic.input");
  for (const char* setting :
       {"start: 2009-03-14 06:00", "end: 2009-03-16 14:00", "start: 2009-03-16 14:05", "utc_offset: 1",
        "temperature: 30 C", "cloud_cover: 15", "diurnal: true", "station_elevation: 300 m"})
    EXPECT_THAT(resolved, HasSubstr(setting));
}

class AnalystsFiles : public Init, public SharedDataTest {
 protected:
  Path data = shared_folder() / "data";
};

TEST_F(AnalystsFiles, EveryLandscapeAndRunFileGivesACaseThatBurns) {
  for (const char* name : {"formats/2433786.lcp", "formats/storm_lake.lcp", "formats/2433786fconst.input",
                           "flatland/flatland.lcp", "monchique/landscape_2018.lcp", "mtt/19545.lcp",
                           "mtt/19545.tif", "mtt/19545.input"}) {
    init(data / name);
    run("out", {"ignitions.random=20", "weather.duration=1h"}, {"--overwrite"});
    EXPECT_GT(read_summary(scratch / "out")["burned_cells"], 20) << name;
  }
  run("open", {"ignitions.every=1", "weather.duration=30min", "output.arrival_time=false"});
  run("barred", {"ignitions.every=1", "weather.duration=30min", "output.arrival_time=false",
                 concat("landscape.barriers=", data / "mtt/barrier2.shp")});
  const Vec2 place = read_grid(scratch / "open/burn_count.tif").place_of({-1200, 4904});
  const Cell under_barrier{static_cast<int>(place.x), static_cast<int>(place.y)};
  EXPECT_GT(map("open")[under_barrier], 0);
  EXPECT_EQ(map("barred")[under_barrier], 0);
  run("mapped", {concat("ignitions.file=", data / "mtt/test2.shp")});
  EXPECT_GT(read_summary(scratch / "mapped")["burned_cells"], 1000);
  EXPECT_THAT(
      run_burnscape(scratch, {"init", data / "formats/blumtn3GLCP.input"}).output,
      ::testing::AllOf(HasSubstr("random: 30000"), HasSubstr("blumtn3GLCP.tif (there is no such file)")));
}

TEST_F(AnalystsFiles, FarsitesSampleRunsFromItsRunFileOrItsCommandFile) {
  for (const char* name : {"062913.input", "69121Cmd.txt"}) {
    EXPECT_THAT(init(data / "dead-fuel-moisture/farsite" / name), HasSubstr("probability: 0.05"));
    run(name);
  }
  EXPECT_GT(read_summary(scratch / "062913.input")["spot_fires"], 0);
  EXPECT_TRUE(same_answer(scratch / "062913.input", scratch / "69121Cmd.txt"));
}

TEST_F(AnalystsFiles, EveryTableIsReadWithoutEditing) {
  for (const char* name : {"formats/test.fms", "formats/newfms_custfmd_fmp5.fms", "formats/blumtn3GLCP.input",
                           "mtt/3_4_10_53_161.fms"})
    EXPECT_FALSE(read_moisture_file({data / name}).empty());
  for (const char* name : {"formats/custom_fuels.FMD", "monchique/fmd_Portugal_Fernandes.fmd"})
    EXPECT_FALSE(read_fuel_file({data / name}).empty());
  Observer quiet;
  EXPECT_EQ(read_observations({data / "formats/cougarCreek.raws"}, {}, quiet).rows.size(), 73);
  EXPECT_EQ(read_atm_index({data / "formats/example_weather.atm"}).series_for({}).grids.size(), 5);
}

}  // namespace
}  // namespace burnscape::test
