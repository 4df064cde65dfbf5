#include <csignal>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "tests/support/program.hpp"
#include "tools/synthetic/records.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// The case has slow fires on flat grassland of four tiles, under generated records.
class SeasonsFromRecords : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid, {[](Cell cell) { return cell.row < 20 ? 98 : 102; }});
    for (const int place : {0, 1}) {
      const synthetic::RecordFiles files =
          synthetic::record_files({{300.0 * place, 0}, 6, 4.0 + 8 * place, 60});
      scratch.write(concat("weather", place, ".csv"), files.weather);
      scratch.write(concat("fires", place, ".csv"), files.fires);
    }
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: 0}
north: grid
wind: {model: uniform}
history: {weather: weather0.csv, fires: fires0.csv, large_fire: 5 ha}
fire: {rate_factors: {all: 0.05}, containment: {after_spread: 0.2}}
ignitions: {seasons: 60}
)");
  }

  Words zoned() {
    scratch.write_raster("zones.tif", grid, {[](Cell cell) { return cell.column < 150 ? 3 : 8; }});
    return {"weather.zones=zones.tif", "history.zones={8: {weather: weather1.csv, fires: fires1.csv}}"};
  }

  Grid grid = utm_grid(300, 280);
};

TEST_F(SeasonsFromRecords, TheMapIsTheShareOfSeasonsInWhichArrivalTimesReachACell) {
  scratch.write_raster("density.tif", grid,
                       {[](Cell cell) { return cell.column > 240 && cell.row > 240 ? 1 : 0; }});
  scratch.write("home.csv",
                concat("x,y\n", grid.centre_of({258, 258}).x, ",", grid.centre_of({258, 258}).y, "\n"));
  run("out",
      {"ignitions.seasons=25", "ignitions.density=density.tif",
       "output={arrival_time: true, assets: home.csv}"},
      {}, {.ranks = 2});
  const CsvRows fires = rows("out/fires.csv");
  Raster<std::set<std::string>> seasons(grid.box());
  Raster<double> counts(grid.box());
  for (int fire = 0; fire < std::ssize(fires); ++fire) {
    const Raster<double> minutes = map("out", "arrival_time", fire + 1);
    for_each_cell(grid.box(), [&](Cell cell) {
      if (!(minutes[cell] >= 0)) return;
      seasons[cell].insert(fires[fire].at("season"));
      ++counts[cell];
    });
  }
  const Raster<double> probability = map("out");
  const Raster<double> errors = map("out", "standard_error");
  int burned_twice = 0;
  for_each_cell(grid.box(), [&](Cell cell) {
    const double share = static_cast<double>(seasons[cell].size()) / 25;
    ASSERT_NEAR(probability[cell], share, 1e-6);
    ASSERT_NEAR(errors[cell], std::sqrt(share * (1 - share) / 25), 1e-6);
    burned_twice += counts[cell] > 25 * share + 0.5 ? 1 : 0;
  });
  EXPECT_GT(burned_twice, 100);
  EXPECT_EQ(map("out", "burn_count"), counts);
  EXPECT_NEAR(std::stod(rows("out/assets.csv").at(0).at("burn_probability")), (probability[{258, 258}]),
              1e-6);
  auto by_season = parse_csv(read_file(scratch / "out/seasons.csv"));
  EXPECT_EQ(by_season["season"].size(), 25U);
  EXPECT_EQ(std::accumulate(by_season["fires"].begin(), by_season["fires"].end(), 0.0), fires.size());
}

TEST_F(SeasonsFromRecords, AFireEqualsOneInASteadyWindForItsHoursOfSpread) {
  scratch.write("winds.csv", "weight,wind_speed_kmh,wind_from_deg\n1,20,250\n");
  scratch.write("dry.fms", "0 4 5 6 40 70\n");
  run("out", {"history.winds=winds.csv", "history.classes=[{percentile: 80, burn: 2 h, moisture: dry.fms}]",
              "ignitions.seasons=5"});
  const CsvRows fires = rows("out/fires.csv");
  const auto& fire =
      *std::ranges::max_element(fires, {}, [](const auto& row) { return std::stoi(row.at("burn_days")); });
  ASSERT_GT(std::stoi(fire.at("burn_days")), 2);
  EXPECT_EQ(std::stoi(fire.at("duration_min")), 120 * std::stoi(fire.at("burn_days")));
  scratch.write("one.csv", concat("x,y\n", fire.at("x"), ",", fire.at("y"), "\n"));
  run("steady", {"history=", "fire.containment=", "ignitions={file: one.csv}",
                 "weather={wind_speed: 20 km/h, wind_from: 250, moisture: dry.fms, duration: " +
                     fire.at("duration_min") + " min}"});
  EXPECT_NEAR(read_summary(scratch / "steady")["burned_cells"].get<double>() / std::stod(fire.at("cells")), 1,
              0.02);
}

TEST_F(SeasonsFromRecords, MoreSeasonsAndOtherFuelKeepTheFiresAndAReplayRepeatsOne) {
  // Crews hold only large fires, which would make a fire's days depend on its fuel.
  const std::string unheld = "fire.containment.after_spread=0";
  run("few", {unheld, "ignitions.seasons=10"});
  run("many", {unheld});
  const CsvRows few = rows("few/fires.csv");
  const CsvRows many = rows("many/fires.csv");
  EXPECT_EQ(few, CsvRows(many.begin(), many.begin() + std::ssize(few)));
  scratch.write_raster("treated.tif", grid, {[](Cell cell) {
                         return cell.row < 20 ? 98 : cell.column < 99 ? 181 : 102;
                       }});
  run("treated", {unheld, "landscape.fuel=treated.tif"});
  const CsvRows treated = rows("treated/fires.csv");
  ASSERT_EQ(treated.size(), many.size());
  for (std::size_t fire = 0; fire < many.size(); ++fire) {
    for (const char* column : {"id", "x", "y", "start_day", "burn_days"})
      ASSERT_EQ(treated[fire].at(column), many[fire].at(column));
    ASSERT_GT(grid.place_of({0, std::stod(many[fire].at("y"))}).y, 20);
  }
  run("many", {unheld}, {"--replay", "33"});
  EXPECT_EQ(rows("many/fire-33/fires.csv").at(0).at("cells"), many[33].at("cells"));
}

TEST_F(SeasonsFromRecords, TheSizeLimitStopsAFireAtThatSize) {
  run("out", {"fire.containment.size_limit=18ha"});
  int stopped = 0;
  for (const auto& fire : rows("out/fires.csv")) {
    const bool is_stopped = fire.at("ended_by") == "size_limit";
    EXPECT_EQ(std::stoi(fire.at("cells")) >= 200, is_stopped);
    EXPECT_LE(std::stoi(fire.at("cells")), 203);
    stopped += is_stopped ? 1 : 0;
  }
  EXPECT_GT(stopped, 10);
}

TEST_F(SeasonsFromRecords, EachZoneHasTheFiresOfItsOwnRecord) {
  Words settings = zoned();
  settings.insert(settings.end(), {"ignitions.seasons=600", "fire.containment.after_spread=0.9"});
  run("out", settings);
  std::map<std::string, double> per_season;
  for (const auto& fire : rows("out/fires.csv")) {
    ASSERT_EQ(fire.at("zone"), grid.place_of({std::stod(fire.at("x")), 0}).x < 150 ? "3" : "8");
    per_season[fire.at("zone")] += 1.0 / 600;
  }
  EXPECT_NEAR(per_season["3"], static_cast<double>(rows("fires0.csv").size()) / 6, 0.8);
  EXPECT_NEAR(per_season["8"], static_cast<double>(rows("fires1.csv").size()) / 6, 2);
}

TEST_F(SeasonsFromRecords, RanksThreadsMemoryBackEndsAndRestartsChangeNothing) {
  Words settings = zoned();
  settings.insert(
      settings.end(),
      {"ignitions.seasons=150", "output.flame_length=true", "wind={model: terrain, mesh: 600m}",
       "landscape.canopy_cover=60percent", "landscape.canopy_height=15m", "landscape.canopy_base_height=0.1m",
       "landscape.canopy_bulk_density=0.2kg/m3",
       "history.classes=[{percentile: 80, burn: 1 h}, {percentile: 95, burn: 2 h, spotting: 0.2}]",
       "fire.rate_factors.all=0.2"});
  run("one", settings);
  EXPECT_GT(read_summary(scratch / "one")["spot_fires"], 0);
  run("threads", settings, {"--threads", "3", "--memory", "330MB"});
  run("ranks", settings, {}, {.ranks = 3});
  run("shim", settings, {"--backend", "cuda"}, {.on_shim = true});
  Running first(scratch, command("resumed", settings, {"--checkpoint-every", "0.01s"}));
  ASSERT_TRUE(await([&] {
    return read_file(scratch / "resumed/.checkpoint/state.json").find("rank-0") != std::string::npos;
  }));
  first.signal(SIGKILL);
  first.wait();
  EXPECT_THAT(run("resumed", settings, {}, {.ranks = 2}), HasSubstr("resuming"));
  for (const char* folder : {"threads", "ranks", "shim", "resumed"})
    EXPECT_TRUE(same_answer(scratch / folder, scratch / "one")) << folder;
}

TEST_F(SeasonsFromRecords, ClimateNeedsOnlyTheHistoryAndItsIndexGivesTheSameFires) {
  scratch.write("alone.yaml",
                "history: {weather: weather0.csv, fires: fires0.csv, large_fire: 5 ha, latitude: 42}");
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"climate", "alone.yaml", "-o", "out"})));
  const auto climate = nlohmann::json::parse(read_file(scratch / "out/climate.json"));
  EXPECT_NEAR(climate["record"]["fires_per_season"]["mean"],
              static_cast<double>(rows("fires0.csv").size()) / 6, 1e-9);
  EXPECT_NEAR(climate["simulated"]["autocorrelation"]["7"], climate["record"]["autocorrelation"]["7"], 0.05);
  // Crews hold only large fires, which would make a fire's days depend on its wind.
  const std::string unheld = "fire.containment.after_spread=0";
  run("out", {unheld, "history.latitude=42"});
  run("index", {unheld, "history.weather=", "history.index=out/daily.csv",
                "weather={wind_speed: 15 km/h, wind_from: W}"});
  const CsvRows expected = rows("out/fires.csv");
  const CsvRows found = rows("index/fires.csv");
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t fire = 0; fire < found.size(); ++fire)
    ASSERT_EQ(found[fire].at("duration_min"), expected[fire].at("duration_min"));
}

TEST_F(SeasonsFromRecords, ACalibratedCaseBurnsTheRecordsAreaUnderAnotherSeed) {
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"calibrate", "case.yaml", "-o", "fit", "--threads", "2",
                                                "--set", "landscape.resolution=120m"})));
  ASSERT_TRUE(
      succeeded(run_burnscape(scratch, {"run", "fit/calibrated.yaml", "-o", "out", "--set", "seed=2", "--set",
                                        "ignitions.seasons=1000", "--set", "output.fires=false"})));
  const nlohmann::json history = read_summary(scratch / "out")["history"];
  EXPECT_NEAR(history["simulated"]["area_ha_per_season"]["mean"].get<double>() /
                  history["record"]["area_ha_per_season"].get<double>(),
              1, 0.15);
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/fires.csv"));
}

TEST_F(SeasonsFromRecords, RecordsThatCannotGiveSeasonsAreRefusedWithTheCause) {
  EXPECT_THAT(refusal({"history.large_fire=900000ha"}), HasSubstr("has no large fire"));
  scratch.write("old.csv", "DISCOVERY_DATE,FIRE_SIZE\n7/2/1995,500\n8/3/1999,900\n");
  EXPECT_THAT(refusal({"history.fires=old.csv"}), HasSubstr("do not overlap in time"));
  Words settings = zoned();
  settings.insert(settings.end(), {"history.weather=", "history.fires="});
  EXPECT_THAT(refusal(settings), HasSubstr("has zone 3, which has no record"));
  scratch.write("erc.csv", "date,erc\n2016-07-01,40\n");
  EXPECT_THAT(refusal({"history.index=erc.csv"}), HasSubstr("keep only one"));
  EXPECT_THAT(refusal({"weather.duration=3h"}), HasSubstr("under history"));
  EXPECT_THAT(refusal({"ignitions.fires_per_season=3"}), HasSubstr("the record under history"));
  EXPECT_THAT(refusal({"ignitions.every=5"}), HasSubstr("needs a number of seasons"));
  EXPECT_THAT(refusal({"landscape.fuel=99", "landscape.elevation=fuel.tif"}),
              HasSubstr("no burnable ground"));
}

}  // namespace
}  // namespace burnscape::test
