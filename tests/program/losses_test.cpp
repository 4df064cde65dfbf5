#include <ogrsf_frmts.h>

#include "io/landscape/gdal_access.hpp"
#include "tests/support/risk_study.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Losses = RiskStudy;

TEST_F(Losses, TheMapsAreTheResponsesTimesTheSharesOfFlameLength) {
  scratch.write_raster("habitat.tif", grid, {constant(0.5)});
  run("out", {fmt::format("output.values=[{{file: homes.tif, response: {}, weight: 3}}, {{file: habitat.tif, "
                          "response: [60, 40, 10, -20, -50, -80]}}]",
                          harm)});
  const std::array<std::array<double, 6>, 2> responses{
      {{-10, -25, -40, -55, -70, -85}, {60, 40, 10, -20, -50, -80}}};
  std::vector<Raster<double>> expected(3, Raster<double>(grid.box()));
  for (int flame = 0; flame < 6; ++flame) {
    const Raster<double> share = map("out", "flame_length_probability", flame + 1);
    for_each_cell(grid.box(), [&](Cell cell) {
      expected[1][cell] += 3 * homes_at(cell) * responses[0][flame] * share[cell];
      expected[2][cell] += 0.5 * responses[1][flame] * share[cell];
      expected[0][cell] = expected[1][cell] + expected[2][cell];
    });
  }
  const Raster<double> probability = map("out");
  const CsvRows totals = rows("out/values.csv");
  for (int band = 0; band < 3; ++band) {
    const Raster<double> conditional = map("out", "conditional_value_change", band + 1);
    const Raster<double> net = map("out", "net_value_change", band + 1);
    for_each_cell(grid.box(), [&](Cell cell) {
      ASSERT_NEAR(conditional[cell], expected[band][cell], 2e-4);
      ASSERT_NEAR(net[cell], probability[cell] * expected[band][cell], 1e-5);
    });
    EXPECT_NEAR(std::stod(totals[band].at("net_value_change")) / sum_of(net), 1, 1e-6);
  }
  EXPECT_GT(std::ranges::max(map("out", "net_value_change", 3).values()), 0) << "a benefit keeps its sign";
  EXPECT_EQ(totals[2].at("value"), "habitat");
}

TEST_F(Losses, TheFiresChangesAddUpToTheMapInEveryEngineAndOnAnyRanks) {
  scratch.write("winds.csv", "weight,wind_from_deg\n3,260\n1,80\n");
  write_boxes("areas.geojson", {{"west", {0, 0, 200, 290}}, {"town", town.grown(30)}});
  const std::vector<Words> cases{
      {}, {"weather.vary={wind_speed: 20%}"}, {"ignitions={every: 14}", "weather.scenarios=winds.csv"}};
  for (Words settings : cases) {
    settings.insert(settings.end(), {homes(", reach: 100 m"), "output.areas=areas.geojson"});
    run("one", settings, {"--overwrite"});
    double change = 0;
    double weights = 0;
    for (const auto& fire : rows("one/fires.csv")) {
      const double weight = fire.contains("weight") ? std::stod(fire.at("weight")) : 1;
      change += weight * std::stod(fire.at("value_change"));
      weights += weight;
    }
    EXPECT_NEAR(change / weights / sum_of(map("one", "net_value_change")), 1, 1e-6);
    run("three", settings, {"--overwrite", "--memory", "260MB"}, {.ranks = 3});
    EXPECT_TRUE(same_answer(scratch / "three", scratch / "one"));
  }
}

TEST_F(Losses, AValueOrAnAssetWithinReachTakesTheWorstFlameOfAFire) {
  const std::vector<Cell> sites{{town.west, 125}, {town.west + 2, 130}, {town.west + 9, 128}};
  write_points("sites.csv", sites);
  write_points("start.csv", {{241, 128}});
  run("out",
      {"ignitions={file: start.csv}", "output.assets={file: sites.csv, reach: 90 m}",
       fmt::format("output.values=[{{file: sites.csv, field: Worth, reach: 90 m, response: {}}}]", harm)});
  std::vector<double> expected(sites.size());
  for (int flame = 0; flame < 6; ++flame) {
    const Raster<double> share = map("out", "flame_length_probability", flame + 1);
    for (std::size_t site = 0; site < sites.size(); ++site) {
      for_each_cell(Box::of(sites[site]).grown(3), [&](Cell cell) {
        if (share[cell] > 0 && std::hypot(cell.column - sites[site].column, cell.row - sites[site].row) <= 3)
          expected[site] = static_cast<double>(site + 1) * (-10 - 15 * flame);
      });
    }
  }
  ASSERT_TRUE(expected[0] < 0 && expected[1] < 0 && expected[2] == 0);
  for (std::size_t site = 0; site < sites.size(); ++site) {
    EXPECT_EQ(map("out", "net_value_change")[sites[site]], expected[site]);
    EXPECT_EQ(rows("out/assets.csv")[site].at("burn_count"), site < 2 ? "1" : "0");
  }
}

TEST_F(Losses, AmountsKeepTheirSumAtAnyResolution) {
  for (const double cell_m : {10.0, 45.0, 120.0}) {
    Grid other = grid;
    other.cell_m = cell_m;
    other.columns = other.rows = static_cast<int>(7200 / cell_m);
    other.north_west = grid.point_at(40.5, 30.25);
    scratch.write_raster("homes.tif", other, {constant(2)});
    run("out", {homes(), "ignitions.random=5"}, {"--overwrite"});
    EXPECT_NEAR(std::stod(rows("out/values.csv")[1].at("amount")) / (2.0 * other.columns * other.rows), 1,
                1e-6)
        << cell_m;
  }
}

TEST_F(Losses, ATableOfResponsesGivesWhatAListDoes) {
  scratch.write_raster("codes.tif", grid,
                       {[](Cell cell) { return homes_at(cell) > 0 ? 100 + homes_at(cell) : 0; }});
  std::string table = "Response functions\n\nRASTER;Raster value;FIL1;FIL2;FIL3;FIL4;FIL5;FIL6;RIPP\n";
  for (const int code : {1, 2, 3}) table += fmt::format("PP;10{0};-10;-25;-40;-55;-70;-85;{0},0\n", code);
  scratch.write("table.csv", table + "WATER;1;0;0;0;0;0;0;1\n");
  run("list", {homes()});
  const std::string setting = "output.values={table: table.csv, rasters: {pp: codes.tif}}";
  EXPECT_THAT(run("table", {setting}), HasSubstr("has rows for WATER"));
  EXPECT_EQ(map("table", "net_value_change"), map("list", "net_value_change"));
  scratch.write_raster("codes.tif", grid, {constant(7)});
  EXPECT_THAT(refusal({setting}), HasSubstr("has the code 7, for which the table has no row"));
}

TEST_F(Losses, ExceedanceCountsTheSeasonsThatReachEachThreshold) {
  run("out", {homes(", reach: 60 m"), "ignitions={seasons: 400, fires_per_season: 1.5}"}, {}, {.ranks = 2});
  std::map<std::string, std::map<std::string, double>> seasons;
  for (const auto& fire : rows("out/fires.csv")) {
    seasons[fire.at("season")]["area_ha"] += std::stod(fire.at("area_ha"));
    seasons[fire.at("season")]["loss"] -= std::stod(fire.at("value_change"));
  }
  const CsvRows curve = rows("out/exceedance.csv");
  ASSERT_GT(curve.size(), 30);
  for (const auto& point : curve) {
    const auto reaching = std::ranges::count_if(seasons, [&](const auto& season) {
      return season.second.at(point.at("measure")) >= std::stod(point.at("threshold")) - 1e-7;
    });
    EXPECT_NEAR(std::stod(point.at("probability")), static_cast<double>(reaching) / 400, 1e-7);
  }
}

TEST_F(Losses, AreasSumTheMapAndTransmissionFollowsEachFire) {
  const std::vector<std::pair<std::string, Box>> areas{
      {"west", {0, 0, 150, 290}}, {"east", {150, 0, 280, 290}}, {"both", {100, 100, 200, 400}}};
  write_boxes("areas.geojson", areas);
  run("out", {"output={areas: areas.geojson, arrival_time: true, isochrones: false}", "ignitions.random=60"});
  std::map<std::pair<std::string, std::string>, double> expected;
  std::map<std::string, double> burned_ha;
  for (int band = 1; const auto& fire : rows("out/fires.csv")) {
    const Raster<double> minutes = map("out", "arrival_time", band++);
    const Vec2 place = grid.place_of({std::stod(fire.at("x")), std::stod(fire.at("y"))});
    Words origins;
    for (const auto& [name, box] : areas) {
      if (box.contains({static_cast<int>(place.x), static_cast<int>(place.y)})) origins.push_back(name);
    }
    if (origins.empty()) origins = {"outside"};
    for (const auto& [name, box] : areas) {
      double hectares = 0;
      for_each_cell(intersection(box, grid.box()),
                    [&](Cell cell) { hectares += minutes[cell] >= 0 ? 0.09 / 60 : 0; });
      burned_ha[name] += hectares;
      for (const std::string& origin : hectares > 0 ? origins : Words()) expected[{origin, name}] += hectares;
    }
  }
  for (const auto& area : rows("out/areas.csv"))
    EXPECT_NEAR(std::stod(area.at("expected_burned_ha")), burned_ha[area.at("name")], 1e-4);
  const CsvRows routes = rows("out/area_transmission.csv");
  EXPECT_EQ(routes.size(), expected.size());
  for (const auto& route : routes)
    EXPECT_NEAR(std::stod(route.at("expected_burned_ha")),
                (expected[{route.at("from_name"), route.at("to_name")}]), 1e-4);
}

TEST_F(Losses, PerimetersAreValidAndHaveTheAreasOfTheFires) {
  run("out", {"output.perimeters={min_size: 20 ha}", "fire.spotting.probability=0.1", "ignitions.random=200"},
      {}, {.ranks = 2});
  const CsvRows fires = rows("out/fires.csv");
  const GDALDatasetUniquePtr file =
      open_dataset({(scratch / "out/perimeters.gpkg").string()}, GDAL_OF_VECTOR);
  OGRLayer& layer = *file->GetLayer(0);
  const auto large =
      std::ranges::count_if(fires, [](const auto& fire) { return std::stod(fire.at("area_ha")) >= 20; });
  ASSERT_TRUE(large > 20 && large < 200);
  EXPECT_EQ(layer.GetFeatureCount(), large);
  for (const auto& feature : layer) {
    const OGRMultiPolygon& shape = *feature->GetGeometryRef()->toMultiPolygon();
    EXPECT_TRUE(shape.IsValid());
    EXPECT_NEAR(shape.get_Area() / 1e4, std::stod(fires.at(feature->GetFieldAsInteger("fire")).at("area_ha")),
                1e-4);
  }
}

TEST_F(Losses, TreatmentsGiveWhatEditedRastersDo) {
  const Box thinned{100, 90, 270, 170};
  const Box mown{120, 200, 150, 280};
  write_boxes("units.geojson", {{"thinned", thinned}, {"mown", mown}});
  const std::string said = run(
      "treated",
      {"landscape.treatments=[{file: units.geojson, where: phase = 0, fuel: {TU5: 183}, canopy_cover: "
       "{times: 0.5, at_least: 40%}},"
       "{file: units.geojson, where: \"name = 'mown'\", fuel: 101}, {file: units.geojson, fuel: {4: 1}}]"});
  scratch.write_raster("fuel.tif", grid, {[&](Cell cell) {
                         return mown.contains(cell)                              ? 101
                                : thinned.contains(cell) && fuel_at(cell) == 165 ? 183
                                                                                 : fuel_at(cell);
                       }});
  scratch.write_raster("cover.tif", grid, {[&](Cell cell) {
                         return thinned.contains(cell) && cover_at(cell) > 0 ? 40 : cover_at(cell);
                       }});
  run("edited");
  EXPECT_TRUE(same_answer(scratch / "treated", scratch / "edited"));
  EXPECT_THAT(said, HasSubstr("changed 216.0 ha, in 2,400 cells"));
  EXPECT_THAT(said, HasSubstr("warning: treatment 3 (units.geojson) changed no cell"));
}

TEST_F(Losses, BadSettingsAreRefusedWithTheCause) {
  write_boxes("far.geojson", {{"far", {900, 900, 950, 950}}});
  write_boxes("units.geojson", {{"unit", {9, 9, 50, 50}}});
  scratch.write_raster("debts.tif", grid, {constant(-1)});
  const std::map<std::string, std::string> causes{
      {"output.values=[{file: homes.tif, response: [-10, -20]}]", "2 numbers, and there are 6 classes"},
      {"output.values=[{file: homes.tif, response: [0, 0, 0, 0, 0, -120]}]", "-100 to 100"},
      {"output.values=[{file: debts.tif, response: [0, 0, 0, 0, 0, -1]}]", "an amount of -1"},
      {"output.values=[{file: far.geojson, response: [0, 0, 0, 0, 0, -1]}]", "no amount on the landscape"},
      {homes(", reach: 10 m"), "use 30 m to"},
      {homes(", field: worth"), "has no fields"},
      {"output.areas=far.geojson", "no polygon on the landscape"},
      {"landscape.treatments=[{file: far.geojson, fuel: 183}]", "lies off the map"},
      {"landscape.treatments=[{file: units.geojson}]", "say what it changes"},
      {"landscape.treatments=[{file: units.geojson, fuel: 300}]", "no fuel model"},
      {"landscape.treatments=[{file: units.geojson, fuel: 183, where: stage = 1}]",
       "use its fields: name, phase"},
      {"landscape.treatments=[{file: units.geojson, fuel: 183, where: phase = 4}]",
       "no feature for which phase = 4"},
      {"landscape.treatments=[{file: units.geojson, canopy_cover: {set: 0.4}}]", "cover is in percent"}};
  for (const auto& [setting, cause] : causes) EXPECT_THAT(refusal({setting}), HasSubstr(cause));
}

TEST_F(Losses, UsersNamesStayTextAndTheReportFollowsTheUnits) {
  write_boxes("areas.geojson", {{"=1+1<script>", {0, 0, 200, 290}}});
  run("out", {fmt::format("output.values=[{{name: '@<script>', file: homes.tif, response: {}}}]", harm),
              "output.areas=areas.geojson", "output.title=<script>Lolo", "output.units=us"});
  const std::string page = read_file(scratch / "out/report.html");
  EXPECT_THAT(page, HasSubstr("<h1>&lt;script&gt;Lolo</h1>"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(page, HasSubstr(" acres<"));
  EXPECT_THAT(page, Not(HasSubstr(" ha<")));
  EXPECT_LT(page.find("Expected loss"), page.find("<img"));
  EXPECT_GT(page.find("<pre>"), page.rfind("<img"));
  EXPECT_EQ(rows("out/values.csv")[1].at("value"), "'@<script>");
  EXPECT_EQ(rows("out/areas.csv")[0].at("name"), "'=1+1<script>");
}

}  // namespace
}  // namespace burnscape::test
