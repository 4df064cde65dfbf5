#include <fmt/format.h>
#include <numeric>

#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// The case has one fire on flat ground, in a west wind.
class Canada : public CaseTest {
 protected:
  Canada() {
    scratch.write_raster("fuel.tif", grid, {[](Cell cell) {
                           constexpr std::array codes{2, 3, 33, 650, 13, 1, 6, 2, 2, 102};
                           return codes[(cell.column / 17 + 3 * (cell.row / 23)) % codes.size()];
                         }});
    scratch.write_raster("hills.tif", grid, {[](Cell cell) {
                           return 900 + 90 * std::sin(cell.column / 14.0) * std::cos(cell.row / 19.0);
                         }});
    scratch.write_raster("flat.tif", grid, {constant(0)});
    scratch.write("start.csv", fmt::format("x,y\n{},{}\n", grid.centre_of(start).x, grid.centre_of(start).y));
    scratch.write("case.yaml", R"(landscape: {fuel_system: fbp, fuel: C-2, elevation: flat.tif}
north: grid
wind: {model: uniform}
weather: {wind_speed: 20 km/h, wind_from: 270, codes: {ffmc: 90, bui: 60}, foliar_moisture: 100, duration: 4 h}
ignitions: {file: start.csv}
)");
  }

  /// Returns the row of `behavior --table` for the case's weather.
  std::map<std::string, std::string> tabled(const std::string& fuel, double wind_kmh, double hours = 1,
                                            int accelerates = 0) {
    scratch.write("in.csv", fmt::format("FuelType,FFMC,BUI,WS,FMC,HR,Accel\n{},90,60,{},100,{},{}\n", fuel,
                                        wind_kmh, hours, accelerates));
    scratch.write("out.csv",
                  run_burnscape(scratch, {"behavior", "--table", "in.csv", "--system", "fbp"}).output);
    return rows("out.csv").at(0);
  }

  /// Returns the overlap of a run's fire with the ellipse of a row of that table.
  double overlap_with(const std::map<std::string, std::string>& row, double heading_deg) {
    const double head_m = std::stod(row.at("DH"));
    const double back_m = std::stod(row.at("DB"));
    const Vec2 ahead{std::sin(heading_deg * math::degree), std::cos(heading_deg * math::degree)};
    const Raster<double> exact = tabulate(grid.box(), [&](Cell cell) {
      const Vec2 move = grid.centre_of(cell) - grid.centre_of(start);
      return std::hypot((dot(move, ahead) - (head_m - back_m) / 2) / ((head_m + back_m) / 2),
                        cross(move, ahead) / std::stod(row.at("DF"))) <= 1
                 ? 1.0
                 : -1.0;
    });
    Raster<double> burned = map("out");
    for (double& value : burned.values()) value = value > 0 ? 1 : -1;
    return overlap(burned, exact);
  }

  Words seasons() {
    std::string days = "wx_zone,season,temp,rh,ws,wd,prec,ffmc,dmc,dc,isi,bui,fwi\n";
    for (int day = 0; day < 24; ++day)
      days += fmt::format("{},{},24,30,{},{},0,{},40,300,9,60,20\n", 1 + day % 2,
                          day % 3 == 0 ? "Spring" : "summer", 5 + day % 11, 15 * day, day % 2 == 0 ? 88 : 0);
    scratch.write("days.csv", days);
    scratch.write("spread.csv", "Season,Value,RelativeFrequency\nspring,1,1\nsummer,2,3\nsummer,4,1\n");
    scratch.write_raster("zones.tif", grid, {[](Cell cell) { return cell.row < 200 ? 1 : 2; }});
    return {"landscape={fuel_system: fbp, fuel: fuel.tif, elevation: hills.tif}",
            "weather={zones: zones.tif, foliar_moisture: 100}",
            "history={days: days.csv, spread_days: spread.csv, burn_hours: {30 min: 1, 1 h: 1}, seasons: "
            "{spring: 1, summer: 3}}",
            "ignitions={seasons: 300, fires_per_season: 4}"};
  }

  Grid grid = utm_grid(300, 280);
  Cell start{60, 90};
};

TEST_F(Canada, UniformFuelBurnsTheSystemsEllipse) {
  const std::vector<std::tuple<std::string, double, double>> fires{
      {"C-2", 5, 5},   {"C-2", 20, 6},          {"C-3", 40, 2.5}, {"C-1", 30, 6},
      {"O-1b", 25, 3}, {"M-1 (40 PC)", 15, 12}, {"C-6", 45, 2}};
  for (const auto& [fuel, wind_kmh, hours] : fires) {
    for (const double heading_deg : {90.0, 113.0, 135.0}) {
      run("out",
          {"landscape.fuel=" + fuel, fmt::format("weather.wind_speed={}km/h", wind_kmh),
           fmt::format("weather.duration={}h", hours),
           fmt::format("weather.wind_from={}", heading_deg + 180)},
          {"--overwrite"});
      const double found = overlap_with(tabled(fuel, wind_kmh, hours), heading_deg);
      EXPECT_GE(found, 0.96) << fuel << " in " << wind_kmh << " km/h toward " << heading_deg;
    }
  }
}

TEST_F(Canada, AFireFromAPointSpeedsUpAsTheSystemSays) {
  // At this wind C-3 burns about a third of its crowns, and is slowest to speed up.
  run("out", {"landscape.fuel=C-3", "weather.wind_speed=26km/h", "fire.acceleration=true"});
  const Raster<double> burned = map("out");
  const double head_m = 30 * (std::accumulate(&burned[start], &burned[start] + 240, 0.0) - 0.5);
  EXPECT_NEAR(head_m, std::stod(tabled("C-3", 26, 4, 1).at("DH")), 30);
  EXPECT_LT(head_m, std::stod(tabled("C-3", 26, 4).at("DH")) - 100);
}

TEST_F(Canada, MapsOfBehaviourAndIntensityAreThoseOfTheTable) {
  const auto row = tabled("C-2", 20);
  ASSERT_TRUE(succeeded(
      run_burnscape(scratch, {"behavior", "case.yaml", "-o", "maps", "--set", "wind.model=terrain"})));
  for (const auto& [name, column] : {std::pair("spread_rate", "ROS"),
                                     {"fireline_intensity", "HFI"},
                                     {"length_to_breadth", "LB"},
                                     {"crown_fraction_burned", "CFB"},
                                     {"fuel_consumption", "TFC"}})
    EXPECT_NEAR(map("maps", name)[start] / std::stod(row.at(column)), 1, 1e-3) << name;
  run("both", {"output={intensity: true, flame_length: true}"});
  run("flames", {"output.flame_length=true"});
  EXPECT_TRUE(same_answer(scratch / "both", scratch / "flames"));
  const Cell ahead{start.column + 50, start.row};
  const Cell behind{start.column - 3, start.row};
  EXPECT_NEAR(map("both", "conditional_intensity")[ahead] / std::stod(row.at("HFI")), 1, 0.01);
  EXPECT_NEAR(map("both", "conditional_intensity")[behind] / std::stod(row.at("BFI")), 1, 0.02);
  // The front's normal rate is the flank's where the ellipse is widest.
  const int middle = static_cast<int>(
      (std::stod(tabled("C-2", 20, 4).at("DH")) - std::stod(tabled("C-2", 20, 4).at("DB"))) / 60);
  const Cell flank{start.column + middle,
                   start.row + static_cast<int>(std::stod(tabled("C-2", 20, 4).at("DF")) / 30) - 1};
  EXPECT_NEAR(map("both", "conditional_intensity")[flank] / std::stod(row.at("HFI")),
              std::stod(row.at("FROS")) / std::stod(row.at("ROS")), 0.05);
  ASSERT_GT(std::stod(row.at("HFI")), 10000);
  EXPECT_EQ(map("both", "intensity_probability", 6)[ahead], 1);
}

TEST_F(Canada, ALookupTableAndRastersGiveWhatStandardCodesAndNumbersDo) {
  const Words mixed{"landscape.fuel=fuel.tif", "landscape.elevation=hills.tif", "ignitions={random: 60}",
                    "weather.duration=1h"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), mixed.begin(), mixed.end());
    return more;
  };
  run("plain", with({"fire.fbp={curing: 95, green_up: true}"}));
  scratch.write("lookup.csv",
                "grid_value;export_value;descriptive_name;fuel_type\n1;1;;c1\n2;2;;C-2\n3;3;;C-3\n6;6;;C-"
                "6\n13;13;;D-2\n33;33;;O-1b\n650;650;;M-2\n102;102;Water;Non-fuel\n");
  scratch.write_raster("curing.tif", grid, {constant(95)});
  run("mapped", with({"landscape.fuel_map=lookup.csv", "fire.fbp={curing: curing.tif}"}));
  EXPECT_TRUE(same_answer(scratch / "mapped", scratch / "plain"));
}

TEST_F(Canada, BothBackEndsAndAllRanksBurnAlike) {
  scratch.write("hours.csv",
                "HOURLY,HOUR,TEMP,RH,WD,WS,PRECIP\n16/10/2001,11,20,25,250,15,0\n16/10/"
                "2001,12,24,18,290,25,0\n16/10/2001,13,22,20,200,20,0\n");
  for (const char* weather :
       {"weather.duration=1h",
        "weather={stream: hours.csv, codes: {ffmc: 89, dmc: 58, dc: 482}, duration: 130 min}"}) {
    const Words settings{"landscape.fuel=fuel.tif", "landscape.elevation=hills.tif", "ignitions={grid: 4x4}",
                         "output.intensity=true",   "fire.acceleration=true",        weather};
    run("cpu", settings, {"--overwrite"}, {.ranks = 2});
    run("gpu", settings, {"--overwrite", "--backend", "cuda"}, {.on_shim = true});
    EXPECT_TRUE(same_answer(scratch / "gpu", scratch / "cpu")) << weather;
    EXPECT_GT(read_summary(scratch / "cpu")["burned_cells"], 500);
  }
}

TEST_F(Canada, FiresDrawTheirDaysBySeasonAndZone) {
  Words settings = seasons();
  run("out", settings);
  std::map<std::string, double> counts;
  for (const auto& fire : rows("out/fires.csv")) {
    ++counts[fire.at("fire_season") + fire.at("burn_days")];
    const double days = std::stod(fire.at("burn_days"));
    EXPECT_TRUE(std::stod(fire.at("duration_min")) >= 30 * days &&
                std::stod(fire.at("duration_min")) <= 60 * days);
    // No fire spreads in the soaked fuel of zone 2.
    EXPECT_TRUE(fire.at("zone") == "1" || fire.at("cells") == "1");
  }
  const double fires = read_summary(scratch / "out")["fires"];
  ASSERT_EQ(counts.size(), 3);
  EXPECT_NEAR(counts["spring1"] / fires, 1.0 / 4, 0.04);
  EXPECT_NEAR(counts["summer2"] / fires, 9.0 / 16, 0.04);
  const Raster<double> probability = map("out");
  for (const double share : probability.values()) ASSERT_NEAR(300 * share, std::round(300 * share), 1e-4);
  run("ranks", settings, {}, {.ranks = 3});
  EXPECT_TRUE(same_answer(scratch / "ranks", scratch / "out"));
  run("out", settings, {"--replay", "7"});
  EXPECT_EQ(rows("out/fire-7/fires.csv").at(0).at("cells"), rows("out/fires.csv").at(7).at("cells"));
}

TEST_F(Canada, AResolvedCaseReadsBackAndCanBeCompared) {
  Words check{"check", "case.yaml"};
  for (const std::string& setting : seasons()) check.insert(check.end(), {"--set", setting});
  const std::string resolved = run_burnscape(scratch, check).output;
  scratch.write("base.yaml", resolved);
  const Vec2 corner = grid.point_at(80, 80);
  scratch.write("unit.csv", fmt::format("id,WKT\n1,\"POLYGON (({0} {1},{2} {1},{2} {3},{0} {3},{0} {1}))\"\n",
                                        corner.x, corner.y, corner.x + 1500, corner.y - 1500));
  scratch.write("aspen.yaml", "landscape:\n  treatments: [{file: unit.csv, fuel: D-1}]" +
                                  resolved.substr(resolved.find('\n')));
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"compare", "base.yaml", "aspen.yaml", "-o", "both"})));
  EXPECT_LT(std::stod(rows("both/comparison.csv").at(0).at("difference")), 0);
  run("out", seasons());
  EXPECT_THAT(run_burnscape(scratch, {"run", "base.yaml", "-o", "out"}).output, HasSubstr("already holds"));
}

TEST_F(Canada, KeysOfTheOtherSystemAreRefusedByName) {
  for (const std::string setting :
       {"weather.moisture=dry.fms", "weather.conditioning=true", "fire.crown=finney",
        "fire.conventions=behave", "fire.spotting={probability: 0.1}", "landscape.canopy_cover=40 percent",
        "landscape.custom_fuels=own.fmd", "landscape.fuel_map=corine"})
    EXPECT_THAT(refusal({setting}),
                ::testing::AllOf(HasSubstr(setting.substr(0, setting.find('='))), HasSubstr("Rothermel")));
  EXPECT_THAT(
      refusal({"landscape={fuel: 102, elevation: flat.tif}",
               "weather.moisture={dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}"}),
      HasSubstr("weather.codes is a section; it acts only under landscape.fuel_system: fbp"));
  EXPECT_THAT(refusal({"weather.codes={ffmc: 90}"}), HasSubstr("has no bui"));
  EXPECT_THAT(refusal({"landscape.fuel=8"}), HasSubstr("unknown fuel codes: 8"));
  Words settings = seasons();
  settings.emplace_back("history.seasons={autumn: 1}");
  EXPECT_THAT(refusal(settings), HasSubstr("no row with any weight for season autumn zone 1"));
  settings.back() = "history.seasons={spring: 1}";
  EXPECT_THAT(refusal(settings), HasSubstr("the season 'summer' is not among history.seasons"));
}

class Dogrib : public CaseTest, public SharedDataTest {};

TEST_F(Dogrib, PrometheussFilesRunAsTheyAre) {
  scratch.write(
      "case.yaml",
      fmt::format(
          R"(landscape: {{fuel: {0}/fbp_fuel_type.asc, elevation: {0}/elevation.asc, fuel_system: fbp, fuel_map: {0}/fbp_lookup_table.csv}}
weather: {{stream: {0}/weather_B3_hourly_20010925to1030.csv, codes: {{ffmc: 89, dmc: 58, dc: 482, noon: "13:00"}}, start: 2001-10-16 13:00, end: 2001-10-16 19:42}}
wind: {{model: uniform}}
fire: {{fbp: {{curing: 100}}, acceleration: true}}
ignitions: {{file: {0}/ignition_point_20011016_1300.kml}}
)",
          (shared_folder() / "data/fbp/dogrib").string()));
  EXPECT_THAT(run("out"), ::testing::Not(HasSubstr("warning")));
  EXPECT_NEAR(read_summary(scratch / "out")["burned_cells"].get<double>(), 998, 20);
}

}  // namespace
}  // namespace burnscape::test
