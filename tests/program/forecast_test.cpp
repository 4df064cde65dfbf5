#include <csignal>

#include <ogrsf_frmts.h>

#include "base/text.hpp"
#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// Returns the text of a weather stream whose rows are an hour apart, from 10:00 on 1 July 2020.
std::string hourly(const std::string& columns, const Words& rows) {
  std::string text = "time," + columns + "\n";
  for (int hour = 10; const std::string& row : rows) text += concat("2020-07-01 ", hour++, ":00,", row, "\n");
  return text;
}

/// Returns the number of cells whose arrival time is at most `within` minutes.
double burned(const Raster<double>& minutes, double within = 1e9) {
  return static_cast<double>(
      std::ranges::count_if(minutes.values(), [&](double one) { return one >= 0 && one <= within; }));
}

/// The case has one fire in the middle of flat grassland.
class Forecast : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid, {constant(102)});
    scratch.write("start.csv", "x,y\n" + place(origin) + "\n");
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: 0}
north: grid
weather:
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 4 h
wind: {model: uniform}
ignitions: {file: start.csv}
output: {arrival_time: true}
)");
  }

  [[nodiscard]] std::string place(Cell cell) const {
    return concat(grid.centre_of(cell).x, ",", grid.centre_of(cell).y);
  }
  Raster<double> arrivals(const std::string& folder, const Words& settings) {
    run(folder, settings);
    return map(folder, "arrival_time");
  }
  /// Runs `burnscape behavior`, and returns the value of one of its output layers at the ignition.
  double behavior(const std::string& layer, const Words& settings) {
    Words words = command("behavior", settings, {"--overwrite"});
    words.front() = "behavior";
    EXPECT_TRUE(succeeded(run_burnscape(scratch, words)));
    return map("behavior", layer)[origin];
  }

  Grid grid = utm_grid(301, 301);
  Cell origin{150, 150};
  Words steady{"weather.wind_speed=20km/h", "weather.wind_from=250"};
};

TEST_F(Forecast, ATemperatureThatNoFuelReadsChangesNothing) {
  scratch.write("hours.csv", hourly("wind_speed_kmh,wind_from_deg,temperature_c",
                                    {"20,250,1", "20,250,2", "20,250,3", "20,250,4"}));
  const Raster<double> whole = arrivals("whole", steady);
  EXPECT_GT(burned(whole), 2000);
  EXPECT_EQ(arrivals("cut", {"weather.stream=hours.csv"}), whole);
}

TEST_F(Forecast, ATurningWindBurnsTheMinkowskiSumOfItsEllipses) {
  for (const auto& [speed, turn] : {std::pair(10, 60), {25, 45}, {25, 150}}) {
    Words rows;
    for (int hour = 0; hour < 4; ++hour) rows.push_back(concat(speed, ",", (200 + hour * turn) % 360));
    scratch.write("turning.csv", hourly("wind_speed_kmh,wind_from_deg", rows));
    const Words wind{concat("weather.wind_speed=", speed, "km/h"), "weather.wind_from=0"};
    const double ratio = behavior("length_to_breadth", wind);
    const double eccentricity = std::sqrt(1 - 1 / (ratio * ratio));
    const double major = 60 * behavior("spread_rate", wind) / grid.cell_m / (1 + eccentricity);
    // The support function of a Minkowski sum is the sum of the support functions of its convex parts.
    std::vector<std::pair<Vec2, double>> supports;
    for (int degrees = 0; degrees < 360; ++degrees) {
      auto& [normal, reach] = supports.emplace_back(math::toward(degrees), 0);
      for (int hour = 0; hour < 4; ++hour) {
        const Vec2 head = math::toward(20 + hour * turn);
        reach += major * (eccentricity * dot(normal, head) +
                          std::hypot(dot(normal, head), cross(normal, head) / ratio));
      }
    }
    const Raster<double> exact = tabulate(grid.box(), [&](Cell cell) {
      const Vec2 offset{1.0 * (cell.column - origin.column), 1.0 * (origin.row - cell.row)};
      return std::ranges::all_of(supports,
                                 [&](const auto& side) { return dot(offset, side.first) <= side.second; })
                 ? 0.0
                 : -1.0;
    });
    for (const auto& [method, documented] : {std::pair("travel-time", 0.976), {"level-set", 0.987}}) {
      const double found = overlap(arrivals(concat(method, speed, turn),
                                            {"weather.stream=turning.csv", concat("fire.method=", method)}),
                                   exact);
      std::cout << method << ", " << speed << " km/h turning " << turn << " degrees an hour: overlap "
                << found << '\n';
      EXPECT_GE(found, documented);
    }
  }
}

TEST_F(Forecast, FireKeepsItsProgressAlongALinkThroughALull) {
  // The fire advances `temperature` metres an hour: 18 m in five hours, and the cell's last 12 m in 30 min.
  scratch.write("lull.csv", hourly("temperature_c", {"3", "0", "9", "0", "6", "24"}));
  const Raster<double> minutes =
      arrivals("out", {"weather.stream=lull.csv", "weather.wind_speed=0km/h", "weather.duration=6h",
                       "fire.formulas={102: {rate: temperature / 60, length_to_breadth: 1}}"});
  EXPECT_NEAR((minutes[{151, 150}]), 330, 0.1);
}

TEST_F(Forecast, NothingSpreadsOutsideTheBurnPeriod) {
  const Raster<double> whole = arrivals("whole", steady);
  const Raster<double> paused =
      arrivals("paused", {steady[0], steady[1], "weather.start=2020-07-01 18:00",
                          "weather.burn_period=10:00-20:00", "weather.duration=18h"});
  EXPECT_EQ(paused, tabulate(grid.box(), [&](Cell cell) {
              return double{static_cast<float>(whole[cell] > 120 ? std::round(whole[cell] * 60) / 60 + 840
                                                                 : whole[cell])};
            }));
}

TEST_F(Forecast, TheLevelSetKeepsBurnPeriodsAndStartTimesAndRefusesWhatItLacks) {
  scratch.write("start.csv",
                "x,y,start\n" + place(origin) + ",\n" + place({100, 60}) + ",2020-07-01 23:00\n");
  Words settings{steady[0],
                 steady[1],
                 "weather.start=2020-07-01 18:00",
                 "weather.burn_period=10:00-20:00",
                 "weather.duration=18h",
                 "ignitions.together=true"};
  const Raster<double> by_travel_time = arrivals("travel", settings);
  settings.emplace_back("fire.method=level-set");
  const Raster<double> minutes = arrivals("level", settings);
  EXPECT_EQ((minutes[{100, 60}]), 300);
  EXPECT_EQ(burned(minutes, 960), burned(minutes, 120) + 1);
  EXPECT_GT(overlap(minutes, by_travel_time), 0.94);
  settings.emplace_back("output.flame_length=true");
  EXPECT_THAT(refusal(settings), HasSubstr("travel-time"));
}

TEST_F(Forecast, TwoIgnitionsBurnTheUnionOfTheirFires) {
  scratch.write("turning.csv",
                hourly("wind_speed_kmh,wind_from_deg", {"20,250", "9,10", "25,100", "15,180"}));
  scratch.write("start.csv",
                "x,y,start\n" + place(origin) + ",\n" + place({160, 140}) + ",2020-07-01 10:50\n");
  for (const Words& weather : {steady, Words{"weather.stream=turning.csv"}}) {
    Words settings = weather;
    settings.emplace_back("weather.start=2020-07-01 10:00");
    run("apart", settings, {"--overwrite"});
    settings.emplace_back("ignitions.together=true");
    run("together", settings, {"--overwrite"});
    const Raster<double> first = map("apart", "arrival_time", 1);
    const Raster<double> second = map("apart", "arrival_time", 2);
    EXPECT_EQ((second[{160, 140}]), 50);
    EXPECT_EQ(map("together", "arrival_time"), tabulate(grid.box(), [&](Cell cell) {
                return first[cell] < 0 || second[cell] < 0 ? std::max(first[cell], second[cell])
                                                           : std::min(first[cell], second[cell]);
              }));
  }
}

TEST_F(Forecast, APerimeterIgnitesAtItsOwnStartTime) {
  scratch.write(
      "fire.geojson",
      concat(
          R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32632"}}, "features": [{"type": "Feature", "properties": {"Start": "2020-07-01T11:30:00"}, "geometry": {"type": "Polygon", "coordinates": [[[)",
          place({100, 100}), "],[", place({120, 100}), "],[", place({120, 120}), "],[", place({100, 100}),
          "]]]}}]}"));
  Words settings{steady[0], steady[1], "ignitions.file=fire.geojson"};
  EXPECT_THAT(refusal(settings), HasSubstr("set weather.start"));
  settings.emplace_back("weather.start=1 July 2020 10:00");
  const Raster<double> minutes = arrivals("out", settings);
  EXPECT_EQ((minutes[{115, 105}]), 90);
  EXPECT_EQ(burned(minutes, 89), 0);
}

TEST_F(Forecast, TheGridsOfAnAtmApplyInTurn) {
  const Grid coarse{31, 31, 300, grid.north_west, grid.crs_wkt};
  for (const auto& [name, value] : {std::pair("a", 10), {"b", 15}, {"w", 270}, {"s", 180}})
    scratch.write_raster(concat(name, ".tif"), coarse, {constant(value)});
  scratch.write("winds.atm", "12 31 2200 a.tif w.tif\n1 1 0000 b.tif s.tif\n");
  scratch.write("same.csv",
                "time,wind_speed_mph,wind_from_deg\n2020-12-31 22:00,10,270\n2021-01-01 00:00,15,180\n");
  EXPECT_GT(
      overlap(arrivals("grids", {"wind={model: grids, grids: winds.atm}", "weather.start=2020-12-31 22:00"}),
              arrivals("stream", {"weather.stream=same.csv"})),
      0.999);
  EXPECT_THAT(refusal({"wind={model: grids, grids: winds.atm}", "weather.duration=5h"}),
              HasSubstr("winds.atm:2: the weather ends"));
}

TEST_F(Forecast, MoistureVariesByCellAndByPeriod) {
  scratch.write("dry.csv", hourly("dead_1h", {"4", "4", "9", "12"}));
  scratch.write("hours.csv", hourly("humidity_pct", {"5", "5", "5", "5"}));
  scratch.write_raster("bands.tif", grid, {constant(4), constant(4), constant(9), constant(12)});
  EXPECT_EQ(arrivals("rasters", {steady[0], steady[1], "weather.stream=hours.csv",
                                 "weather.moisture.dead_1h=bands.tif"}),
            arrivals("columns", {steady[0], steady[1], "weather.stream=dry.csv"}));
  scratch.write_raster("halves.tif", grid, {[](Cell cell) { return cell.column > 160 ? 40 : 5; }});
  const Raster<double> minutes =
      arrivals("halves", {steady[0], steady[1], "weather.moisture.dead_1h=halves.tif"});
  EXPECT_GT((minutes[{160, 146}]), 0);
  EXPECT_LT((minutes[{162, 146}]), 0);
  scratch.write_raster("holes.tif", grid, {[](Cell cell) { return cell.row == 7 ? -9999 : 5; }});
  EXPECT_THAT(refusal({steady[0], steady[1], "weather.moisture.dead_1h=holes.tif"}),
              HasSubstr("holes.tif has no value at x 500015, y 4999775"));
}

TEST_F(Forecast, ScenariosStartAtTheirOwnTimesInAStream) {
  scratch.write("record.csv", hourly("wind_speed_kmh,wind_from_deg",
                                     {"20,250", "9,10", "25,100", "15,180", "30,0", "5,90"}));
  scratch.write("days.csv", "weight,start\n1,2020-07-01 10:00\n1,2020-07-01 11:30\n");
  run("both", {"weather.stream=record.csv", "weather.scenarios=days.csv"});
  EXPECT_EQ(map("both", "arrival_time", 2),
            arrivals("late", {"weather.stream=record.csv", "weather.start=2020-07-01 11:30"}));
  EXPECT_NE(map("both", "arrival_time", 1), map("both", "arrival_time", 2));
}

TEST_F(Forecast, EnsembleMapsAgreeWithTheMembersArrivalTimes) {
  scratch.write("turning.csv",
                hourly("wind_speed_kmh,wind_from_deg", {"20,250", "9,10", "25,100", "15,180"}));
  run("out", {"weather.stream=turning.csv",
              "weather.ensemble={members: 10, wind_speed: 30%, wind_from: 20, moisture: 10%}",
              "output.times=[90min, 4h]"});
  std::vector<Raster<double>> members;
  for (int band = 1; band <= 10; ++band) members.push_back(map("out", "arrival_time", band));
  EXPECT_NE(members[0], members[1]);
  const Raster<double> early = map("out", "burn_probability_by_time", 1);
  const std::array percentiles{map("out", "arrival_percentiles", 1), map("out", "arrival_percentiles", 2),
                               map("out", "arrival_percentiles", 3)};
  for_each_cell(grid.box(), [&](Cell cell) {
    std::vector<double> times;
    for (const Raster<double>& member : members) {
      if (member[cell] >= 0) times.push_back(member[cell]);
    }
    std::ranges::sort(times);
    ASSERT_NEAR(std::max(early[cell], 0.0),
                0.1 * static_cast<double>(std::ranges::upper_bound(times, 90) - times.begin()), 1e-6);
    times.resize(10, -9999);
    for (std::size_t index = 0; index < 3; ++index) ASSERT_EQ(percentiles[index][cell], times[4 * index]);
  });
  EXPECT_THAT(read_file(scratch / "out/report.html"), HasSubstr("Progression"));
  EXPECT_THAT(refusal({steady[0], steady[1], "weather.ensemble.members=5", "ignitions.every=100"}),
              HasSubstr("must be one incident"));
}

TEST_F(Forecast, IsochronesEncloseWhatHasBurned) {
  const Raster<double> minutes =
      arrivals("out", {steady[0], steady[1], "output.isochrones=1h", "weather.start=2020-07-01 10:00"});
  const GDALDatasetUniquePtr file = open_dataset({scratch / "out/isochrones.gpkg", ""}, GDAL_OF_VECTOR);
  ASSERT_EQ(file->GetLayer(0)->GetFeatureCount(), 4);
  EXPECT_STREQ(file->GetLayer(0)->GetSpatialRef()->GetAuthorityCode(nullptr), "32632");
  for (int hour = 4; const OGRFeatureUniquePtr& feature : *file->GetLayer(0)) {
    const OGRMultiPolygon& shape = *feature->GetGeometryRef()->toMultiPolygon();
    const OGRPoint start(grid.centre_of(origin).x, grid.centre_of(origin).y);
    EXPECT_TRUE(shape.Contains(&start));
    EXPECT_NEAR(shape.get_Area() / 900, burned(minutes, 60 * hour), 3);
    EXPECT_EQ(feature->GetFieldAsString("time"), concat("2020-07-01 ", 10 + hour--, ":00"));
  }
}

using ChangingWeather = CaseTest;

TEST_F(ChangingWeather, RanksThreadsMemoryAndBackEndsChangeNothing) {
  write_small_case(scratch);
  scratch.write("turning.csv",
                hourly("wind_speed_kmh,wind_from_deg,dead_1h", {"30,250,4", "9,10,6", "35,100,3"}));
  const Words settings{"weather.stream=turning.csv", "ignitions.every=24", "wind.mesh=600m",
                       "fire.spotting.probability=0.1", "output.flame_length=true"};
  run("one", settings);
  EXPECT_GT(read_summary(scratch / "one")["spot_fires"], 0);
  run("threads", settings, {"--threads", "3", "--memory", "280MB"},
      {.environment = {"BURNSCAPE_SIMD=portable"}});
  run("ranks", settings, {}, {.ranks = 3});
  run("shim", settings, {"--backend", "cuda"}, {.on_shim = true});
  for (const char* folder : {"threads", "ranks", "shim"})
    EXPECT_TRUE(same_answer(scratch / folder, scratch / "one"));
}

class Flatland : public CaseTest, public SharedDataTest {};

TEST_F(Flatland, BurnedAreasOverlapThoseOfFarsite) {
  const Path data = shared_folder() / "data/flatland";
  for (const std::string name : {"3mph60deg7hr", "clockwise1hr"}) {
    scratch.write(
        "case.yaml",
        concat("landscape: ", data / "flatland.lcp",
               "\nnorth: grid\nwind: {model: uniform}\nignitions: {file: ", data / "flatland_centerIgnit.shp",
               "}\noutput: {arrival_time: true}\nweather:\n  stream: ", data / ("flatland_" + name + ".raws"),
               "\n  duration: 420 min\n  moisture: {dead_1h: 6, dead_10h: 7, dead_100h: 8, live_herb: 60, "
               "live_woody: 90}\n"));
    run(name);
    const double found =
        overlap(map(name, "arrival_time"),
                read_raster(data / ("flatland_centerIgnit_" + name + "_RAWS_ArrivalTime.asc")));
    std::cout << name << ": overlap " << found << '\n';
    EXPECT_GT(found, name == "3mph60deg7hr" ? 0.86 : 0.875);
  }
}

}  // namespace
}  // namespace burnscape::test
