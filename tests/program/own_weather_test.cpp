#include <numeric>

#include "base/text.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

/// The case has short fires on flat grassland.
class OwnWeather : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", utm_grid(300, 280), {constant(102)});
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: 0}
north: grid
weather:
  wind_speed: 20 km/h
  wind_from: 250
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 30 min
wind: {model: uniform}
ignitions: {random: 2000}
)");
  }

  auto fires(const std::string& folder) { return parse_csv(read_file(scratch / folder / "fires.csv")); }

  const std::string vary = "weather.vary={wind_speed: 20%, wind_from: 15, moisture: 10%}";
};

TEST_F(OwnWeather, DrawsHaveTheStatedSpreadsAndTheListedValuesReproduceAFire) {
  run("out", {vary});
  auto listed = fires("out");
  const auto deviation = [&](const char* column, bool is_factor) {
    double squares = 0;
    for (const double value : listed[column]) squares += std::pow(is_factor ? std::log(value) : value, 2);
    return std::sqrt(squares / 2000);
  };
  // The standard error of each is 1.6%.
  EXPECT_NEAR(deviation("wind_speed_factor", true), 0.2, 0.01);
  EXPECT_NEAR(deviation("wind_turn_deg", false), 15, 0.75);
  EXPECT_NEAR(deviation("moisture_factor", true), 0.1, 0.005);
  for (const int fire : {3, 1500}) {
    scratch.write("one.csv", concat("x,y\n", listed["x"][fire], ",", listed["y"][fire], "\n"));
    const double moisture = listed["moisture_factor"][fire];
    run(concat("alone", fire), {"ignitions={file: one.csv}",
                                concat("weather.wind_speed=", 20 * listed["wind_speed_factor"][fire], "km/h"),
                                concat("weather.wind_from=", 250 + listed["wind_turn_deg"][fire]),
                                concat("weather.moisture.dead_1h=", 5 * moisture),
                                concat("weather.moisture.dead_10h=", 6 * moisture),
                                concat("weather.moisture.dead_100h=", 7 * moisture)});
    EXPECT_EQ(read_summary(scratch / concat("alone", fire))["burned_cells"], listed["cells"][fire]);
  }
  run("out", {vary}, {"--replay", "1500"});
  EXPECT_EQ(read_summary(scratch / "out/fire-1500")["burned_cells"], listed["cells"][1500]);
}

TEST_F(OwnWeather, NoSpreadGivesTheStatedWeatherAndMoreFiresKeepTheFirst) {
  run("stated");
  run("unvaried", {"weather.vary={wind_speed: 0%}"});
  EXPECT_EQ(map("unvaried"), map("stated"));
  run("many", {vary});
  run("few", {vary, "ignitions.random=50"});
  std::vector<double> first = fires("many")["cells"];
  first.resize(50);
  EXPECT_EQ(fires("few")["cells"], first);
}

TEST_F(OwnWeather, RanksThreadsAndBackEndsChangeNothingInTerrainWind) {
  write_small_case(scratch);
  const Words settings{vary, "ignitions.every=24", "wind.mesh=600m", "output.flame_length=true"};
  run("one", settings);
  EXPECT_EQ(read_summary(scratch / "one")["wind"]["solves"], 2);
  run("threads", settings, {"--threads", "3"});
  run("ranks", settings, {}, {.ranks = 2});
  run("shim", settings, {"--backend", "cuda"}, {.on_shim = true});
  for (const char* folder : {"threads", "ranks", "shim"})
    EXPECT_TRUE(same_answer(scratch / folder, scratch / "one"));
}

TEST_F(OwnWeather, IsRefusedWhereItCannotAct) {
  EXPECT_THAT(refusal({vary, "weather.ensemble.members=5"}), ::testing::HasSubstr("keep only one"));
  EXPECT_THAT(refusal({vary, "fire.method=automaton"}), ::testing::HasSubstr("travel-time or level-set"));
}

TEST_F(OwnWeather, ATableOfAMillionRowsGivesEachFireItsRow) {
  std::string table = "weight,wind_speed_kmh,duration_min\n";
  for (int row = 0; row < 1'000'000; ++row)
    table += "1," + std::to_string(row % 997) + "e-2," + std::to_string(1 + row / 10'000) + "\n";
  scratch.write("million.csv", table);
  run("out", {"weather.scenarios=million.csv", "ignitions.random=200"});
  auto listed = fires("out");
  EXPECT_GT(std::ranges::max(listed["scenario"]), 950'000);
  for (int fire = 0; fire < 200; ++fire)
    ASSERT_EQ(listed["duration_min"][fire], 1 + std::floor(listed["scenario"][fire] / 10'000));
  scratch.write("more.csv", table + "1,5,5\n");
  EXPECT_THAT(refusal({"weather.scenarios=more.csv"}), ::testing::HasSubstr("1,000,000"));
}

}  // namespace
}  // namespace burnscape::test
