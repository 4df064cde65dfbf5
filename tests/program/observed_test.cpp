#include "base/text.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Observed : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid,
                         {[](Cell cell) { return (cell.column / 9 + cell.row / 7) % 3 == 0 ? 122 : 102; }});
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: 0}
weather:
  wind_speed: 12 km/h
  wind_from: W
  start: 2020-08-05 12:00
  duration: 4 h
  moisture: {dead_1h: 6, dead_10h: 7, dead_100h: 9, live_herb: 60, live_woody: 90}
wind: {model: uniform}
ignitions: {grid: 1x1}
output: {arrival_time: true, isochrones: 1 h}
)");
  }

  /// Writes rectangles of cells as GeoJSON in the landscape's CRS. Each has some properties.
  void write_boxes(const std::vector<std::pair<Box, std::string>>& boxes, bool as_lines = false) {
    nlohmann::json file{{"type", "FeatureCollection"},
                        {"crs", {{"type", "name"}, {"properties", {{"name", "EPSG:32632"}}}}}};
    for (const auto& [box, properties] : boxes) {
      nlohmann::json ring;
      for (const Cell corner : {Cell{box.west, box.north},
                                {box.east, box.north},
                                {box.east, box.south},
                                {box.west, box.south},
                                {box.west, box.north}})
        ring.push_back(
            {grid.point_at(corner.column, corner.row).x, grid.point_at(corner.column, corner.row).y});
      file["features"].push_back({{"type", "Feature"},
                                  {"properties", nlohmann::json::parse("{" + properties + "}")},
                                  {"geometry",
                                   {{"type", as_lines ? "LineString" : "Polygon"},
                                    {"coordinates", as_lines ? ring : nlohmann::json::array({ring})}}}});
    }
    scratch.write("seen.geojson", file.dump());
  }

  nlohmann::json score(const std::string& file, Words settings = {}, const Launch& launch = {}) {
    settings.push_back("output.observed=" + file);
    run("out", settings, {"--overwrite"}, launch);
    return read_summary(scratch / "out")["observed"];
  }

  void expect_score(const nlohmann::json& found, Box seen, double minutes) const {
    const Raster<double> arrival = map("out", "arrival_time");
    double both = 0;
    double ours = 0;
    for_each_cell(arrival.box(), [&](Cell cell) {
      const bool burned = arrival[cell] >= 0 && arrival[cell] <= minutes;
      ours += burned ? 1 : 0;
      both += burned && seen.contains(cell) ? 1 : 0;
    });
    const auto theirs = static_cast<double>(seen.area());
    EXPECT_GT(both, 20);
    EXPECT_NEAR(found["overlap"], both / (ours + theirs - both), 1e-9);
    EXPECT_NEAR(found["area_ratio"], ours / theirs, 1e-9);
    EXPECT_NEAR(found["missed_ha"], 0.09 * (theirs - both), 1e-6);
    EXPECT_NEAR(found["false_ha"], 0.09 * (ours - both), 1e-6);
  }

  Grid grid = utm_grid(200, 120);
  static constexpr Box early{98, 55, 110, 66};
  static constexpr Box late{95, 50, 135, 68};
};

TEST_F(Observed, APolygonALineAndAMaskScoreAlike) {
  scratch.write_raster("seen.tif", grid, {[](Cell cell) { return late.contains(cell) ? 1 : 0; }});
  const nlohmann::json of_mask = score("seen.tif");
  expect_score(of_mask, late, 240);
  EXPECT_FALSE(of_mask.contains("by_time"));
  EXPECT_THAT(read_file(scratch / "out/agreement.png"), HasSubstr("PNG"));
  for (const bool as_lines : {false, true}) {
    write_boxes({{late, ""}}, as_lines);
    EXPECT_EQ(score("seen.geojson", {}, {as_lines ? 2 : 0}), of_mask);
  }
  // A finished folder is not taken for the same run once the observation has changed.
  write_boxes({{early, ""}});
  EXPECT_NE(run_burnscape(scratch, command("out", {"output.observed=seen.geojson"})).status, 0);
}

TEST_F(Observed, EachPerimeterIsScoredAtItsOwnTime) {
  write_boxes({{late, R"("time": "2020-08-05T13:00:00Z")"},
               {early, R"("time": "2020-08-05 13:30")"},
               {grid.box(), R"("time": "2020-08-06 12:00")"}});
  const nlohmann::json found = score("seen.geojson", {"weather.utc_offset=2"});
  ASSERT_EQ(found["by_time"].size(), 2);
  expect_score(found["by_time"][0], early, 90);
  expect_score(found["by_time"][1], late, 180);
  expect_score(found, late, 180);
  EXPECT_EQ(found["time"], "2020-08-05 15:00");
  EXPECT_THAT(read_file(scratch / "out/report.html"), HasSubstr("1 perimeter from after the fire"));
}

TEST_F(Observed, AFireMatchesItsOwnOutputsAndAnEnsembleItsMedian) {
  run("truth");
  for (const char* file : {"truth/arrival_time.tif", "truth/isochrones.gpkg"}) {
    const nlohmann::json found = score(file);
    EXPECT_EQ(found["by_time"].size(), 4);
    for (const nlohmann::json& one : found["by_time"]) EXPECT_EQ(one["overlap"], 1) << file;
  }
  EXPECT_GT(score("truth/arrival_time.tif", {"weather.ensemble={members: 21, wind_speed: 5%}"})["overlap"],
            0.93);
}

TEST_F(Observed, WhatCannotBeScoredIsRefused) {
  const auto refusal_for = [&](const std::vector<std::pair<Box, std::string>>& boxes,
                               const char* setting = "seed=1") {
    write_boxes(boxes);
    return refusal({"output.observed=seen.geojson", setting});
  };
  EXPECT_THAT(refusal_for({{late, ""}}, "ignitions.grid=2x2"), HasSubstr("scores one fire"));
  EXPECT_THAT(refusal_for({{{900, 900, 910, 910}, ""}}), HasSubstr("no burned ground on the landscape"));
  EXPECT_THAT(refusal_for({{late, R"("time": "2020-08-09 12:00")"}}),
              HasSubstr("no perimeter from the time"));
  EXPECT_THAT(refusal_for({{late, R"("time": "teatime")"}}), HasSubstr("time is 'teatime'"));
  EXPECT_THAT(refusal_for({{late, R"("time": "2020-08-05 13:00")"}, {early, ""}}),
              HasSubstr("and others none"));
  EXPECT_THAT(run_burnscape(scratch, {"calibrate", "case.yaml"}).errors,
              HasSubstr("nothing to calibrate to"));
}

TEST_F(Observed, CalibrationFindsTheFactorOfAFireMadeWithOne) {
  for (const double factor : {0.62, 1.4}) {
    run("truth", {concat("fire.rate_factors.all=", factor)}, {"--overwrite"});
    ASSERT_TRUE(succeeded(run_burnscape(scratch,
                                        {"calibrate", "case.yaml", "-o", "fit", "--overwrite", "--set",
                                         "output.observed=truth/isochrones.gpkg"},
                                        {factor > 1 ? 2 : 0})));
    const auto fit = nlohmann::json::parse(read_file(scratch / "fit/calibration.json"));
    EXPECT_NEAR(fit["rate_factor"].get<double>() / factor, 1, 0.01);
    ASSERT_TRUE(
        succeeded(run_burnscape(scratch, {"run", "fit/calibrated.yaml", "-o", "again", "--overwrite"})));
    EXPECT_EQ(read_summary(scratch / "again")["observed"], fit["observed"]);
  }
}

TEST_F(Observed, TheTutorialsForecastRuns) {
  const Path inputs = source_folder() / "inputs";
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"calibrate", inputs / "hindcast.yaml", "-o", "fit"})));
  EXPECT_NEAR(nlohmann::json::parse(read_file(scratch / "fit/calibration.json"))["rate_factor"], 0.7, 0.02);
  std::filesystem::copy_file(scratch / "fit/calibrated.yaml", scratch / "case.yaml",
                             std::filesystem::copy_options::overwrite_existing);
  run("tomorrow", {"output.observed=", concat("ignitions.file=", inputs / "example/perimeter-11.geojson"),
                   "weather.start=2024-08-11 20:00", "weather.ensemble={members: 5, wind_speed: 20%}"});
  EXPECT_GT(read_summary(scratch / "tomorrow")["burned_cells"], 5 * 2000);
}

TEST_F(Observed, TheFactorForAllMultipliesEachModelsOwn) {
  run("all", {"fire.rate_factors={all: 0.5, 122: 4}"});
  run("each", {"fire.rate_factors={102: 0.5, 122: 2}"});
  EXPECT_TRUE(same_answer(scratch / "all", scratch / "each"));
  run("halved", {"fire.rate_factors.all=0.5", "fire.formulas={102: {rate: 8, length_to_breadth: 2}}"});
  run("slow", {"fire.rate_factors={122: 0.5}", "fire.formulas={102: {rate: 4, length_to_breadth: 2}}"});
  EXPECT_TRUE(same_answer(scratch / "halved", scratch / "slow"));
}

}  // namespace
}  // namespace burnscape::test
