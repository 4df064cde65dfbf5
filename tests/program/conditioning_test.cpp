#include <csignal>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "kernels/device/simd_target.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// This fixture has the small landscape, and five days of a station's weather from 1 August 2020.
class StationWeather : public CaseTest {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    write_station("station.csv", "temperature_c,humidity_pct,rain_mm,cloud_cover_pct", usual_values);
    scratch.write("case.yaml", R"(landscape: land.tif
weather:
  stream: station.csv
  start: 2020-08-05 11:00
  end: 2020-08-05 15:00
  moisture: {dead_1h: 4, dead_10h: 6, dead_100h: 9, live_herb: 40, live_woody: 70}
  conditioning: true
  station_elevation: 200 m
wind: {mesh: 240 m}
ignitions: {every: 40}
)");
  }

  static double warmth_at(int hour) { return std::sin((hour - 9) * math::pi / 12); }
  static std::string usual_values(int hour) {
    return concat(std::round(24 + 9 * warmth_at(hour)), ",", std::round(35 - 20 * warmth_at(hour)), ",",
                  hour == 30 ? 2 : 0, ",20");
  }

  /// Leaves out the rows for which `values` is empty.
  void write_station(const std::string& name, const std::string& columns,
                     const std::function<std::string(int)>& values) {
    std::string text = "time,wind_speed_kmh,wind_from_deg," + columns + "\n";
    for (int hour = 0; hour < 120; ++hour) {
      if (values(hour).empty()) continue;
      text += concat(format_timestamp(midnight_of(2020, 8, 1).value_or(0) + hour * 3600), ",", 15 + hour % 7,
                     ",", 200 + hour, ",", values(hour), "\n");
    }
    scratch.write(name, text);
  }

  void map_with(const char* name, const std::string& folder, const Words& settings) {
    Words words = command(folder, settings);
    words.front() = name;
    ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  }
};

TEST_F(StationWeather, RanksThreadsVectorsAndTheGpuChangeNoCount) {
  const Words all{"wind.diurnal=true", "wind.lee=true", "wind.patch=5km", "fire.acceleration=true",
                  "ignitions.every=70"};
  run("first", all);
  EXPECT_GT(read_summary(scratch / "first")["burned_cells"], 5000);
  const auto expect_same = [&](const char* threads, const Launch& launch) {
    run("next", all, {"--overwrite", "--threads", threads}, launch);
    EXPECT_TRUE(same_answer(scratch / "next", scratch / "first"));
  };
  expect_same("3", {});
  expect_same("1", {3});
  expect_same("1", {0, {std::string("BURNSCAPE_SIMD=") + portable_simd_target}});
  run("next", all, {"--overwrite", "--backend", "cuda"}, {.on_shim = true});
  EXPECT_TRUE(same_answer(scratch / "next", scratch / "first"));
  EXPECT_EQ(read_summary(scratch / "next")["backend"], "cuda");
}

TEST_F(StationWeather, ARestartChangesNoCount) {
  const Words all{"wind.diurnal=true", "fire.acceleration=true", "ignitions.every=6"};
  run("whole", all);
  Running first(scratch, command("out", all, {"--checkpoint-every", "0.1s"}));
  ASSERT_TRUE(await([&] { return first.errors().find("burning") != std::string::npos; }));
  first.signal(SIGTERM);
  ASSERT_EQ(first.wait().status, 75);
  run("out", all, {}, {2});
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

TEST_F(StationWeather, ConditionedFuelBurnsAsItsOwnMapsOfMoistureDo) {
  map_with("behavior", "sticks", {"wind.model=uniform"});
  scratch.write_raster("herb.tif", read_grid(scratch / "land.tif"), {constant(40)});
  map_with("behavior", "by-cell", {"wind.model=uniform", "weather.moisture.live_herb=herb.tif"});
  map_with("behavior", "rasters",
           {"wind.model=uniform", "weather.conditioning=false", "weather.station_elevation=",
            "weather.moisture.dead_1h=sticks/dead_1h.tif", "weather.moisture.dead_10h=sticks/dead_10h.tif",
            "weather.moisture.dead_100h=sticks/dead_100h.tif"});
  const Raster<double> expected = map("rasters", "spread_rate");
  EXPECT_GT(std::ranges::max(expected.values()), 5);
  for (const char* folder : {"sticks", "by-cell"}) {
    const Raster<double> found = map(folder, "spread_rate");
    for_each_cell(found.box(), [&](Cell cell) {
      ASSERT_NEAR(found[cell], expected[cell], 1e-4 * std::fabs(expected[cell]) + 1e-5) << folder;
    });
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "rasters/dead_1h.tif"));
}

TEST_F(StationWeather, SunShadeHeightAndRainAllAct) {
  const auto moisture_of = [&](const std::string& site, const std::string& setting = "seed=1") {
    scratch.write_raster("fuel.tif", utm_grid(4, 4), {constant(102)});
    std::filesystem::remove_all(scratch / "site");
    map_with("behavior", "site",
             {"landscape={fuel: fuel.tif, " + site + "}", "wind={model: uniform}", setting});
    return map("site", "dead_10h")[{1, 1}];
  };
  const std::string flat = "elevation: 200";
  const double open = moisture_of(flat);
  EXPECT_GT(moisture_of(flat + ", slope: 35 degree, aspect: 0"), open + 0.2);
  EXPECT_GT(moisture_of(flat + ", canopy_cover: 70"), open + 0.2);
  EXPECT_GT(moisture_of("elevation: 1200"), open + 0.2);
  EXPECT_NEAR(moisture_of("elevation: 1200", "weather.station_elevation=1200 m"), open, 0.3);
  write_station("wet.csv", "temperature_f,rh,precip (in)",
                [](int hour) { return hour == 100 ? "60,90,0.3" : "75,35,0"; });
  EXPECT_GT(moisture_of(flat, "weather.stream=wet.csv"), open + 5);
  EXPECT_EQ(moisture_of(flat, "weather.conditioning={stream: station.csv}"), open);
  EXPECT_GT(moisture_of(flat, "weather.conditioning={end: 2020-08-05 06:00}"), open + 0.5);
}

TEST_F(StationWeather, AnEnsemblesFactorActsOnConditionedMoisture) {
  scratch.write_raster("fuel.tif", utm_grid(200, 200), {constant(102)});
  run("out", {"landscape={fuel: fuel.tif, elevation: 200}", "ignitions={grid: 1x1}",
              "weather.ensemble={members: 8, moisture: 30%}"});
  const std::vector<double> areas = parse_csv(read_file(scratch / "out/fires.csv"))["area_ha"];
  EXPECT_GT(std::ranges::max(areas), 1.2 * std::ranges::min(areas));
}

TEST_F(StationWeather, WeatherThatCannotConditionIsRefusedWithTheCause) {
  EXPECT_THAT(refusal({"weather.start=2020-08-01 00:00"}), HasSubstr("too late to condition"));
  EXPECT_THAT(refusal({"weather.conditioning={end: 2020-07-30 12:00}"}), HasSubstr("too late to condition"));
  EXPECT_THAT(refusal({"weather.conditioning={end: 2020-08-09 12:00}"}), HasSubstr("the weather ends at"));
  EXPECT_THAT(refusal({"weather.station_elevation="}), HasSubstr("station's elevation"));
  EXPECT_THAT(refusal({"weather.conditioning=false"}), HasSubstr("acts only with weather.conditioning"));
  EXPECT_THAT(refusal({"weather.cloud_cover=30"}), HasSubstr("where no stream gives it"));
  EXPECT_THAT(refusal({"weather.moisture.dead_1h=land.tif"}), HasSubstr("which a raster gives too"));
  const auto refusal_with = [&](const char* columns, const std::function<std::string(int)>& values) {
    write_station("station.csv", columns, values);
    return refusal({});
  };
  const auto is_missed = [](int hour) { return hour > 50 && hour < 60; };
  EXPECT_THAT(refusal_with("temperature_c", [](int) { return "20"; }), HasSubstr("has no humidity"));
  EXPECT_THAT(refusal_with("rh", [](int) { return "20"; }), HasSubstr("has no temperature"));
  EXPECT_THAT(refusal_with("temperature_c,rh", [&](int hour) { return is_missed(hour) ? "20,M" : "20,30"; }),
              HasSubstr("the humidity has been missing"));
  EXPECT_THAT(refusal_with("temperature_c,rh", [&](int hour) { return is_missed(hour) ? "" : "20,30"; }),
              HasSubstr("no row follows 2020-08-03 02:00"));
  EXPECT_THAT(
      run("stated", {"weather.start=2020-08-05 11:00", "weather.conditioning={start: 2020-08-05 11:00}"}),
      ::testing::AllOf(HasSubstr("taken to be dry"), HasSubstr("taken to be clear")));
}

TEST_F(StationWeather, SlopeWindsFollowTheClock) {
  // A fire in a calm on a slope that faces south runs further uphill by day than by night.
  scratch.write_raster("ramp.tif", utm_grid(120, 120), {[](Cell cell) { return 6.0 * (120 - cell.row); }});
  std::string calm = "time,wind_speed_kmh,wind_from_deg,temperature_c\n";
  for (int hour = 0; hour < 24; ++hour) calm += concat("2020-08-01 ", format_clock(hour * 3600), ",0,0,25\n");
  scratch.write("calm.csv", calm);
  scratch.write("case.yaml", R"(landscape: {elevation: ramp.tif, fuel: 104}
weather: {stream: calm.csv, duration: 15 h, moisture: {dead_1h: 4, dead_10h: 6, dead_100h: 9, live_herb: 30, live_woody: 70}}
wind: {diurnal: true}
ignitions: {grid: 1x1}
output: {arrival_time: true}
)");
  const auto cells_uphill = [&](const std::string& hours) {
    run("out", {"weather.burn_period=" + hours}, {"--overwrite"});
    const Raster<double> arrival = map("out", "arrival_time");
    int balance = 0;
    for (int row = 0; row < 120; ++row) balance += arrival[{60, row}] < 0 ? 0 : row < 60 ? 1 : -1;
    return balance;
  };
  EXPECT_GT(cells_uphill("11:00-14:00"), 10);
  EXPECT_LT(cells_uphill("00:00-03:00"), 0);
  EXPECT_THAT(refusal({"wind.model=uniform"}), HasSubstr("acts only under wind.model: terrain"));
  EXPECT_THAT(refusal({"weather.stream=", "weather.wind_speed=0 km/h"}),
              HasSubstr("needs the date and time"));
  EXPECT_THAT(refusal({"weather.stream=", "weather.wind_speed=0 km/h", "weather.start=2020-08-01 12:00"}),
              HasSubstr("needs the air's temperature"));
}

TEST_F(StationWeather, AnEndAndDatedBurnPeriodsMeanWhatDurationAndDailyOnesDo) {
  const Words two_days{"weather.start=2020-08-04 12:00", "wind.model=uniform"};
  const auto with = [&](Words more) {
    more.insert(more.end(), two_days.begin(), two_days.end());
    return more;
  };
  run("daily", with({"weather.duration=27h", "weather.burn_period=13:00-14:00"}));
  run("dated", with({"weather.burn_period=[2020-08-04 13:00-14:00, 2020-08-05 13:00-14:00]"}));
  EXPECT_TRUE(same_answer(scratch / "dated", scratch / "daily"));
  run("one", with({"weather.burn_period=[2020-08-04 13:00-14:00]"}));
  EXPECT_LT(read_summary(scratch / "one")["burned_cells"],
            0.5 * read_summary(scratch / "daily")["burned_cells"].get<double>());
  EXPECT_THAT(refusal({"weather.burn_period=[2020-08-01 13:00-14:00]"}), HasSubstr("leaves no time"));
  EXPECT_THAT(refusal({"weather.end=2020-08-05 10:00"}), HasSubstr("after the start"));
}

}  // namespace
}  // namespace burnscape::test
