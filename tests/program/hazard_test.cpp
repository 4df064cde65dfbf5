#include <csignal>
#include <numeric>
#include <regex>

#include "base/text.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

using List = std::map<std::string, std::vector<double>>;

class Hazard : public CaseTest {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    scratch.write("case.yaml",
                  std::regex_replace(read_file(scratch / "case.yaml"), std::regex("3 h\nwind: .*"),
                                     "1 h\nwind: {model: uniform}"));
    scratch.write("three.csv",
                  "weight,wind_speed_kmh,wind_from_deg,duration_min,dead_1h\n5,20,240,60,\n2,45,90,40,3\n1,"
                  "45,90,20,3\n");
  }

  [[nodiscard]] List fires(const std::string& folder) const {
    return parse_csv(read_file(scratch / folder / "fires.csv"));
  }
  [[nodiscard]] Cell cell_of(List& list, std::size_t row) const {
    const Vec2 place = grid.place_of({list["x"][row], list["y"][row]});
    return {static_cast<int>(place.x), static_cast<int>(place.y)};
  }
  /// Writes a GeoJSON file of named points and lines, whose positions are given in columns and rows.
  void write_shapes(const std::string& name,
                    const std::vector<std::pair<std::string, std::vector<Vec2>>>& shapes) const {
    std::string features;
    for (const auto& [label, corners] : shapes) {
      Words points;
      for (const Vec2 corner : corners)
        points.push_back(
            concat("[", grid.point_at(corner.x, corner.y).x, ",", grid.point_at(corner.x, corner.y).y, "]"));
      features +=
          concat(features.empty() ? "" : ",", R"({"type": "Feature", "properties": {"Name": ")", label,
                 R"("}, "geometry": )",
                 points.size() == 1 ? R"({"type": "Point", "coordinates": )" + points[0]
                                    : R"({"type": "LineString", "coordinates": [)" + joined(points) + "]",
                 "}}");
    }
    scratch.write(
        name,
        R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32632"}}, "features": [)" +
            features + "]}");
  }

  /// Writes an asset file, and returns settings that ask for every product at once, under terrain wind.
  [[nodiscard]] Words everything(const std::string& ignitions) const {
    write_shapes("homes.geojson", {{"mill", {{100.5, 100.5}}}, {"line", {{20, 200}, {280, 150}}}});
    return {"wind={mesh: 600 m}",       "weather.scenarios=three.csv", "fire.spotting.probability=0.1",
            "output.flame_length=true", "output.assets=homes.geojson", ignitions};
  }

  Grid grid = utm_grid(300, 270, 650000);
};

TEST_F(Hazard, AWeightedMapIsTheWeightedMeanOfSingleRuns) {
  for (const char* method : {"fire.method=travel-time", "fire.method=automaton"}) {
    const std::string lattice =
        method == std::string("fire.method=automaton") ? "ignitions.every=70" : "ignitions.every=9";
    run("all", {method, lattice, "weather.scenarios=three.csv"}, {"--overwrite"});
    run("0", {method, lattice, "weather.wind_speed=20km/h"}, {"--overwrite"});
    for (const auto& [folder, duration] :
         {std::pair("1", "weather.duration=40min"), {"2", "weather.duration=20min"}})
      run(folder,
          {method, lattice, "weather.wind_speed=45km/h", "weather.wind_from=90", "weather.moisture.dead_1h=3",
           duration},
          {"--overwrite"});
    const std::array maps{map("all"), map("0"), map("1"), map("2")};
    const std::array counts{map("all", "burn_count"), map("0", "burn_count"), map("1", "burn_count"),
                            map("2", "burn_count")};
    for_each_cell(grid.box(), [&](Cell cell) {
      if (maps[0][cell] < 0) return;
      ASSERT_NEAR(maps[0][cell], (5 * maps[1][cell] + 2 * maps[2][cell] + maps[3][cell]) / 8, 1e-7);
      ASSERT_EQ(counts[0][cell], counts[1][cell] + counts[2][cell] + counts[3][cell]);
    });
    EXPECT_EQ(read_summary(scratch / "all")["probability"], "conditional");
  }
}

TEST_F(Hazard, ScenariosUnderTerrainWindTakeTwoSolves) {
  run("all", {"wind={mesh: 300 m}", "weather.scenarios=three.csv"});
  run("first", {"wind={mesh: 300 m}", "weather.wind_speed=20km/h"});
  EXPECT_EQ(read_summary(scratch / "all")["wind"]["solves"], 2);
  List all = fires("all");
  double cells = 0;
  for (std::size_t row = 0; row < all["cells"].size(); ++row)
    cells += all["scenario"][row] == 0 ? all["cells"][row] : 0;
  EXPECT_NEAR(cells / read_summary(scratch / "first")["burned_cells"].get<double>(), 1, 0.005);
}

TEST_F(Hazard, ADensityThatIsZeroAlmostEverywhereGivesEachSiteItsShare) {
  // One site is in a whole storage tile, and the other in a tile at the grid's edge.
  const Cell heavy{290, 40};
  scratch.write_raster("plain.tif", grid, {constant(102)});
  scratch.write_raster("towns.tif", grid, {[&](Cell cell) {
                         return cell == heavy ? 3 : cell == Cell{20, 30} ? 1 : 0;
                       }});
  run("out", {"landscape={fuel: plain.tif, elevation: 0}", "ignitions={random: 1200, density: towns.tif}",
              "weather.duration=1min"});
  const std::vector<double> eastings = fires("out")["x"];
  EXPECT_EQ(std::set(eastings.begin(), eastings.end()).size(), 2);
  // The standard deviation of the count is 15.
  EXPECT_NEAR(static_cast<double>(std::ranges::count(eastings, grid.centre_of(heavy).x)), 900, 45);
}

TEST_F(Hazard, ZonesChooseScenariosAndDensityPlacesFires) {
  // The raster of zones is coarser than the landscape, and does not cover its southern third.
  const Grid coarse{100, 60, 90, grid.north_west, grid.crs_wkt};
  scratch.write_raster("halves.tif", coarse, {[](Cell cell) { return cell.column < 50 ? 1 : 3; }});
  scratch.write_raster("flat.tif", grid, {constant(0)});
  scratch.write("zoned.csv", "weight,zone,duration_min\n1,1,1\n3,1,2\n7,3,3\n");
  const Words zoned{"landscape={elevation: flat.tif, fuel: 1}", "weather.scenarios=zoned.csv",
                    "weather.zones=halves.tif"};
  Words drawn = zoned;
  drawn.emplace_back("ignitions={random: 16000, density: halves.tif}");
  for (const auto& [folder, settings] : {std::pair("listed", zoned), {"drawn", drawn}}) {
    run(folder, settings);
    List list = fires(folder);
    for (std::size_t row = 0; row < list["x"].size(); ++row) {
      ASSERT_LT(cell_of(list, row).row, 180);
      ASSERT_EQ(list["scenario"][row] == 2, cell_of(list, row).column >= 150);
      ASSERT_EQ(list["duration_min"][row], list["scenario"][row] + 1);
    }
  }
  EXPECT_EQ(read_summary(scratch / "listed")["fires_in_case"], (2 * 17 + 16) * 20);
  EXPECT_EQ(fires("listed")["x"].size(), (2 * 17 + 16) * 20);
  const std::vector<double> chosen = fires("drawn")["scenario"];
  for (const auto& [scenario, expected] : {std::pair(0, 1000), {1, 3000}, {2, 12000}})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(chosen, scenario)), expected, 200);
  scratch.write("zoned.csv", "weight,zone\n1,1\n");
  EXPECT_THAT(run_burnscape(scratch, command("none", zoned)).errors, HasSubstr("has zone 3"));
}

TEST_F(Hazard, AnnualProbabilityObeysPoissonsFormula) {
  run("out", {"ignitions={seasons: 500, fires_per_season: 8}"});
  const Raster<double> annual = map("out");
  const Raster<double> counts = map("out", "burn_count");
  for_each_cell(grid.box(), [&](Cell cell) {
    ASSERT_NEAR(annual[cell], annual[cell] < 0 ? -9999 : 1 - std::exp(-counts[cell] / 500), 1e-7);
  });
  const nlohmann::json summary = read_summary(scratch / "out");
  EXPECT_EQ(summary["probability"], "annual");
  EXPECT_NEAR(summary["fires"], 4000, 250);
  EXPECT_EQ(fires("out")["season"].back(), 499);
  for (const char* name : {"report.html", "result.h5", "burn_probability.tif"})
    EXPECT_THAT(read_file(scratch / "out" / name), HasSubstr("annual burn probability"));
}

TEST_F(Hazard, StandardErrorsCoverTheMapFromEveryBurnableCell) {
  run("exact", {"ignitions.every=1", "weather.duration=3h"});
  run("drawn", {"ignitions.random=300000", "weather.duration=3h"});
  run("listed", {"ignitions.every=1", "weather.duration=3h", "output.target_error=25%"});
  const std::vector<double> cells = fires("exact")["cells"];
  const Raster<double> exact = map("exact", "burn_count");
  const auto covered = [&](const std::string& folder, std::ptrdiff_t fires_in_all, double min_found) {
    const Raster<double> found = map(folder);
    const Raster<double> errors = map(folder, "standard_error");
    double burned = 0;
    double within = 0;
    for_each_cell(grid.box(), [&](Cell cell) {
      if (found[cell] < min_found || exact[cell] == 0) return;
      ++burned;
      within += std::fabs(found[cell] - exact[cell] / static_cast<double>(fires_in_all)) <= 2 * errors[cell]
                    ? 1
                    : 0;
    });
    std::cout << folder << ": " << within / burned << " within two standard errors\n";
    return within / burned;
  };
  EXPECT_NEAR(covered("drawn", std::ssize(cells) - std::ranges::count(cells, 0), 0), 0.95, 0.025);
  // A small sample of batches never burns some cells, and gives them an error of 0, so they are left out.
  EXPECT_GT(covered("listed", std::ssize(cells), 1e-12), 0.9);
  EXPECT_LT(read_summary(scratch / "listed")["fires"], cells.size() / 2);
}

TEST_F(Hazard, ATargetErrorStopsAtTheFirstPassThatMeetsItOnAnyRanks) {
  const Words settings{"ignitions.random=300000", "output.target_error=20%"};
  run("one", settings);
  run("three", settings, {}, {3});
  EXPECT_TRUE(same_answer(scratch / "three", scratch / "one"));
  const nlohmann::json summary = read_summary(scratch / "one");
  EXPECT_TRUE(summary["complete"]);
  EXPECT_LE(summary["relative_error"], 0.2);
  const int burned = summary["fires"];
  run("same", {concat("ignitions.random=", burned)});
  EXPECT_TRUE(same_answer(scratch / "same", scratch / "one"));
  run("pass-before", {concat("ignitions.random=", burned * 5 / 6)});
  EXPECT_GT(read_summary(scratch / "pass-before")["relative_error"], 0.2);
}

TEST_F(Hazard, ATreatmentMovesOnlyTheFiresWhoseGroundNoLongerBurns) {
  const Raster<double> fuel = read_raster(scratch / "land.tif", 4);
  const auto treated = [&](Cell cell) {
    return fuel[cell] < 100 ? fuel[cell] : (cell.column < 60 ? 99 : (cell.row < 100 ? 181 : fuel[cell]));
  };
  scratch.write_raster("treated.tif", grid, {treated});
  run("before", {"ignitions.random=2000", "weather.scenarios=three.csv"});
  run("after", {"ignitions.random=2000", "weather.scenarios=three.csv", "landscape.fuel=treated.tif"});
  List before = fires("before");
  List after = fires("after");
  ASSERT_EQ(after["x"].size(), 2000);
  EXPECT_EQ(after["scenario"], before["scenario"]);
  for (std::size_t row = 0; row < 2000; ++row) {
    ASSERT_GT(after["cells"][row], 0);
    ASSERT_EQ(cell_of(after, row) == cell_of(before, row), treated(cell_of(before, row)) != 99);
  }
}

TEST_F(Hazard, AListedOrRandomFireReplaysAloneWithItsEmbers) {
  for (const char* ignitions : {"ignitions.random=300", "ignitions.every=25"}) {
    std::filesystem::remove_all(scratch / "out");
    run("out", everything(ignitions));
    List all = fires("out");
    const auto row = std::ranges::max_element(all["spot_fires"]) - all["spot_fires"].begin();
    ASSERT_GT(all["spot_fires"][row], 3);
    run("out", everything(ignitions), {"--replay", concat(row)});
    List alone = fires(concat("out/fire-", row));
    for (const char* column : {"x", "y", "scenario", "cells", "spot_fires", "assets_hit"})
      EXPECT_EQ(alone[column], std::vector{all[column][row]}) << column;
    EXPECT_EQ(parse_csv(read_file(scratch / concat("out/fire-", row, "/embers.csv")))["x"].size(),
              all["spot_fires"][row]);
  }
}

TEST_F(Hazard, EmbersCrossARoadThatStopsSurfaceFire) {
  scratch.write_raster("flat.tif", grid, {constant(0)});
  write_shapes("road.geojson", {{"road", {{100, -5}, {190, 275}}}});
  write_shapes("start.geojson", {{"start", {{110, 135}}}});
  Words settings{
      "landscape={elevation: flat.tif, fuel: 165, canopy_cover: 60, canopy_height: 20 m, canopy_base_height: "
      "0.5 m, "
      "canopy_bulk_density: 0.2 kg/m3, barriers: road.geojson}",
      "ignitions={file: start.geojson}", "weather.wind_speed=45km/h", "weather.duration=8h"};
  run("stopped", settings);
  settings.emplace_back("fire.spotting.probability=0.05");
  run("crossed", settings);
  const auto burned_beyond = [&](const std::string& folder) {
    const Raster<double> counts = map(folder, "burn_count");
    double cells = 0;
    for_each_cell(grid.box(), [&](Cell cell) {
      cells += cell.column > 100 + (cell.row + 5) * 90.0 / 280 ? counts[cell] : 0;
    });
    return cells;
  };
  EXPECT_GT(fires("stopped")["cells"][0], 200);
  EXPECT_EQ(burned_beyond("stopped"), 0);
  EXPECT_GT(burned_beyond("crossed"), 200);
}

TEST_F(Hazard, ARateFactorScalesOnlyItsOwnFuel) {
  for (const char* factor : {"1", "0.5"}) {
    Words words = command(factor, {"fire.crown=none", concat("fire.rate_factors={102: ", factor, "}")});
    words.front() = "behavior";
    ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  }
  const std::array rates{read_raster(scratch / "land.tif", 4), map("1", "spread_rate"),
                         map("0.5", "spread_rate")};
  ASSERT_GT(std::ranges::count(rates[0].values(), 102), 100);
  for_each_cell(grid.box(), [&](Cell cell) {
    ASSERT_EQ(rates[2][cell], (rates[0][cell] == 102 ? 0.5 : 1) * rates[1][cell]);
  });
}

TEST_F(Hazard, FlameClassesAddUpAndAssetsAgreeWithTheMap) {
  Words settings = everything("ignitions.every=6");
  const Raster<double> fuel = read_raster(scratch / "land.tif", 4);
  const Cell home = grid.box().cell_at(std::find(fuel.values().begin() + 30000, fuel.values().end(), 102) -
                                       fuel.values().begin());
  write_shapes("homes.geojson",
               {{"=1+1, <script>", {{home.column + 0.5, home.row + 0.5}}}, {"far", {{-50, 0}}}});
  EXPECT_THAT(run("out", settings), HasSubstr("1 of 2 assets lie off the map"));

  const Raster<double> probability = map("out");
  Raster<double> shares(grid.box());
  Raster<double> min_mean_m(grid.box());
  for (int band = 1; const double lowest_ft : {0, 2, 4, 6, 8, 12}) {
    const Raster<double> share = map("out", "flame_length_probability", band++);
    for_each_cell(grid.box(), [&](Cell cell) {
      shares[cell] += share[cell];
      min_mean_m[cell] += share[cell] * 0.3048 * lowest_ft;
    });
  }
  const Raster<double> mean_m = map("out", "conditional_flame_length");
  for_each_cell(grid.box(), [&](Cell cell) {
    if (probability[cell] <= 0) return;
    ASSERT_NEAR(shares[cell], 1, 1e-6);
    ASSERT_GT(mean_m[cell], min_mean_m[cell] - 0.01);
  });

  const auto hits = static_cast<std::size_t>(map("out", "burn_count")[home]);
  ASSERT_GT(hits, 0);
  EXPECT_EQ(parse_csv(read_file(scratch / "out/asset_hits.csv"))["fire"].size(), hits);
  const std::string listed = read_file(scratch / "out/assets.csv");
  const std::string start = concat("0,\"'=1+1, <script>\",", grid.centre_of(home).x, ".00,",
                                   grid.centre_of(home).y, ".00,", hits, ",");
  ASSERT_THAT(listed, HasSubstr(start));
  EXPECT_NEAR(std::stod(listed.substr(listed.find(start) + start.size())), probability[home], 1e-7);
  const Raster<double> sources = map("out", "asset_sources");
  EXPECT_NEAR(std::accumulate(sources.values().begin(), sources.values().end(), 0.0,
                              [](double sum, double one) { return sum + std::max(one, 0.0); }),
              probability[home], 1e-7);
  const std::string report = read_file(scratch / "out/report.html");
  EXPECT_THAT(report,
              ::testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("lie off the map"),
                               ::testing::Not(HasSubstr("<script")), ::testing::Not(HasSubstr("http"))));
}

TEST_F(Hazard, EveryProductIsTheSameOnOtherRanksBackEndsAndBudgets) {
  const Words settings = everything("ignitions.every=45");
  run("first", settings);
  run("ranks", settings, {"--memory", "230MB"}, {3});
  run("cuda", settings, {"--backend", "cuda"}, {.on_shim = true});
  EXPECT_TRUE(same_answer(scratch / "ranks", scratch / "first"));
  EXPECT_TRUE(same_answer(scratch / "cuda", scratch / "first"));
}

TEST_F(Hazard, EveryProductResumesToTheSameAnswer) {
  const Words settings = everything("ignitions={seasons: 10000, fires_per_season: 8}");
  run("whole", settings);
  Running stopped(scratch, command("out", settings, {"--checkpoint-every", "0.05s"}));
  ASSERT_TRUE(await(
      [&] { return read_file(scratch / "out/.checkpoint/state.json").find("rank-") != std::string::npos; }));
  stopped.signal(SIGTERM);
  ASSERT_EQ(stopped.wait().status, 75);
  EXPECT_THAT(run("out", settings, {}, {2}), HasSubstr("resuming"));
  EXPECT_TRUE(same_answer(scratch / "out", scratch / "whole"));
}

TEST_F(Hazard, CalibrationRecoversTheDurationsOfSimulatedFires) {
  scratch.write("truth.csv", "weight,duration_min\n3,20\n1,150\n");
  run("history", {"weather.scenarios=truth.csv", "ignitions.random=1500", "seed=7"});
  Words words =
      command("out", {"ignitions.random=3000", "weather.duration=5h"}, {"--sizes", "history/fires.csv"});
  words.front() = "calibrate";
  ASSERT_TRUE(succeeded(run_burnscape(scratch, words, {2})));
  const auto fit = nlohmann::json::parse(read_file(scratch / "out/calibration.json"));
  EXPECT_LT(fit["ks_distance"], 0.05);
  double brief = 0;
  for (const auto& step : fit["durations"])
    brief += step["duration_min"] < 55 ? step["weight"].get<double>() : 0;
  EXPECT_NEAR(brief, 0.75, 0.06);
  run("out", {"weather.scenarios=out/scenarios.csv"}, {"--overwrite"});
  EXPECT_TRUE(std::filesystem::exists(scratch / "out/scenarios.csv"));
}

}  // namespace
}  // namespace burnscape::test
