#include "base/text.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Formulas : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid, {constant(300)});
    scratch.write("start.csv",
                  concat("x,y\n", grid.centre_of(origin).x, ",", grid.centre_of(origin).y, "\n"));
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: 0}
north: grid
weather: {wind_speed: 20 km/h, wind_from: 235, duration: 200 min}
wind: {model: uniform}
ignitions: {file: start.csv}
fire:
  formulas:
    300: {rate: "0.9 * Wind_kmh", length_to_breadth: "1 + 0.1 * wind_kmh"}
output: {arrival_time: true}
)");
  }

  /// Runs `burnscape behavior` on a case from inputs/ with flat ground, and returns one cell of `layer`.
  double example(const std::string& name, const std::string& layer, Words settings) {
    settings.insert(settings.end(),
                    {"wind.model=uniform", concat("landscape.elevation=", scratch / "fuel.tif")});
    Words words = command("example", settings, {"--overwrite"});
    words[0] = "behavior";
    words[1] = source_folder() / "inputs" / name;
    EXPECT_TRUE(succeeded(run_burnscape(scratch, words)));
    return map("example", layer)[origin];
  }

  Grid grid = utm_grid(200, 200);
  Cell origin{50, 150};
};

TEST_F(Formulas, AFormulaGivesTheEllipseThatItDescribes) {
  run("out");
  const double eccentricity = std::sqrt(8.0) / 3;
  const Raster<double> exact = tabulate(grid.box(), [&](Cell cell) {
    const Vec2 offset{30.0 * (cell.column - origin.column), 30.0 * (origin.row - cell.row)};
    return length(offset) - eccentricity * dot(offset, math::toward(55)) <= 18 * 200 * (1 - eccentricity)
               ? 0.0
               : -1.0;
  });
  EXPECT_GT(overlap(map("out", "arrival_time"), exact), 0.97);
}

TEST_F(Formulas, MixWithRothermelFuelsAndReadLayersByPeriod) {
  scratch.write_raster("fuel.tif", grid, {[](Cell cell) { return cell.column > 60 ? 1 : 300; }});
  EXPECT_THAT(refusal({}), HasSubstr("add weather.moisture"));
  scratch.write_raster("speed.tif", grid, {constant(1), constant(4)});
  scratch.write("hours.csv",
                "time,dead_1h,dead_10h,dead_100h,live_herb,live_woody\n2020-07-01 "
                "10:00,5,6,7,50,80\n2020-07-01 12:00,5,6,7,50,80\n");
  const Words settings{"weather.stream=hours.csv", "fire.layers={speed: speed.tif}",
                       "fire.formulas.300={rate: speed * dead_1h / 5, length_to_breadth: 1}"};
  run("out", settings);
  const Raster<double> minutes = map("out", "arrival_time");
  EXPECT_NEAR((minutes[{40, 150}]), 120 + 180 / 4.0, 0.2);
  EXPECT_GT((minutes[{75, 140}]), 0);
  run("shim", settings, {"--backend", "cuda"}, {.ranks = 2, .on_shim = true});
  EXPECT_TRUE(same_answer(scratch / "shim", scratch / "out"));
}

TEST_F(Formulas, TheGpuGivesTheCpusAnswerInConstantWeather) {
  const Words settings{"output={flame_length: true}", "ignitions.every=40", "weather.duration=30min",
                       "fire.formulas.300.intensity=100 * rate"};
  run("cpu", settings);
  run("shim", settings, {"--backend", "cuda"}, {.on_shim = true});
  EXPECT_TRUE(same_answer(scratch / "shim", scratch / "cpu"));
}

TEST_F(Formulas, AnErrorNamesTheFormulaAndThePlace) {
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"2 * (wind_kmh", "is no formula"},
           {"2 * wind_kph", "unknown name wind_kph at character 5; did you mean wind_"},
           {"wind_kmh = 3", "compare with =="},
           {"1,5", "decimal point"},
           {"humidity", "give it in weather.humidity"},
           {"dead_1h", "give it in weather.moisture"},
           {"5 - wind_kmh", "gives -15 at x "},
           {"1 / slope", "gives inf at x "},
           {"sqrt(-1)", "nan at x "},
           {std::string(3000, '1'), "the limit is 2,000"}}) {
    EXPECT_THAT(refusal({"fire.formulas.300.rate='" + formula + "'"}),
                AllOf(HasSubstr("fire.formulas.300.rate"), HasSubstr(message)));
  }
  EXPECT_THAT(refusal({"output.flame_length=true"}), HasSubstr("gives no intensity"));
  const Outcome on_two = run_burnscape(scratch, command("two", {"fire.formulas.300.rate=-1"}), {.ranks = 2});
  EXPECT_EQ(on_two.status, 2) << on_two.errors;
}

/// The expected values come from the test table of the Australian Fire Danger Rating System (PyroXL).
TEST_F(Formulas, TheGrasslandExampleGivesItsPublishedValues) {
  for (const auto& [humidity, temperature, curing, metres_an_hour] : {std::tuple(10, 10, 100, 1780.06),
                                                                      {10, 30, 80, 2225.57},
                                                                      {35, 10, 100, 1217.50},
                                                                      {60, 10, 60, 235.67}}) {
    // The model is discontinuous at 10 km/h, so the wind stays just below that.
    const Words settings{"weather.wind_speed=9.999999km/h", concat("weather.humidity=", humidity),
                         concat("weather.temperature=", temperature, "C"),
                         concat("fire.layers={load: 6, curing: ", curing, "}")};
    EXPECT_NEAR(60 * example("csiro-grassland.yaml", "spread_rate", settings), metres_an_hour, 0.02);
    EXPECT_NEAR(map("example", "fireline_intensity")[origin], metres_an_hour * 5518.19 / 1780.06, 0.1);
  }
}

/// Western Australia's calculator, which rounds the constants differently, gives a danger index of 12.7.
TEST_F(Formulas, TheForestExampleGivesItsPublishedValue) {
  const double rate_kmh = 0.06 * example("mcarthur-forest.yaml", "spread_rate",
                                         {"weather.temperature=30C", "weather.humidity=30",
                                          "fire.layers={drought: 5, load: 12.5}"});
  EXPECT_NEAR(rate_kmh / (0.0012 * 12.5), 12.7, 0.4);
}

}  // namespace
}  // namespace burnscape::test
