#include "model/wind_inputs.hpp"

#include <random>

#include "base/text.hpp"
#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class WindFromFiles : public ::testing::Test {
 protected:
  void SetUp() override { write_small_case(scratch); }

  Outcome run(const std::string& folder, const std::vector<std::string>& settings,
              std::vector<std::string> arguments = {"wind"}, int ranks = 0) {
    arguments.insert(arguments.end(), {"case.yaml", "--overwrite", "--threads", "1", "-o", folder});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return run_burnscape(scratch, arguments, {ranks});
  }
  [[nodiscard]] Raster<Vec2> wind(const std::string& folder) const {
    return read_wind(scratch / folder / "wind_speed.tif", scratch / folder / "wind_from.tif");
  }
  void write_grids(const Grid& grid, const Band& speed, const Band& from) const {
    scratch.write_raster("speed.tif", grid, {speed});
    scratch.write_raster("from.tif", grid, {from});
  }

  Scratch scratch;
  const std::string grids = "wind.grids={speed: speed.tif, from: from.tif, unit: km/h}";
};

TEST_F(WindFromFiles, StationsAreMatchedEachAtItsOwnHeight) {
  // The stations stand at the centres of mesh columns. The first two are only two columns apart, and the last
  // is off the map.
  scratch.write(
      "stations.csv",
      "name,x,y,height_m,wind_speed_ms,wind_from_deg\na,651650,4998350,10,9,250\nb,652250,4998350,10,5,290\n"
      "c,656150,4994750,2,3,170\nd,670000,4990000,10,4,200\n");
  ASSERT_TRUE(succeeded(run(
      "high", {"wind.stations=stations.csv", "wind.output_height=10m", "landscape.fuel=122"}, {"wind"}, 3)));
  ASSERT_TRUE(
      succeeded(run("low", {"wind.stations=stations.csv", "wind.output_height=2m", "landscape.fuel=122"})));
  EXPECT_LT(length(wind("high")[{5, 5}] - wind_velocity_ms(9, 250)), 0.2);
  EXPECT_LT(length(wind("high")[{7, 5}] - wind_velocity_ms(5, 290)), 0.2);
  EXPECT_LT(length(wind("low")[{20, 17}] - wind_velocity_ms(3, 170)), 0.2);
}

TEST_F(WindFromFiles, WindNinjasStationFileIsReadAsOurs) {
  scratch.write("ours.csv", "Lat;Lon;Height ft;Speed mph;Direction\n45,1;10,95;20;12,5;SW\n");
  scratch.write("theirs.csv",
                "\"Station_Name\",\"Coord_Sys(PROJCS,GEOGCS)\",\"Datum(WGS84,NAD83,NAD27)\",\"Lat/"
                "YCoord\",\"Lon/XCoord\",\"Height\","
                "\"Height_Units(meters,feet)\",\"Speed\",\"Speed_Units(mph,kph,mps,kts)\",\"Direction("
                "degrees)\",\"Radius_of_Influence\","
                "\"Radius_of_Influence_Units(miles,feet,meters,km)\"\nA,GEOGCS,WGS84,45.1,10.95,20,feet,12.5,"
                "mph,225,-1,km\n");
  const Outcome ours = run("ours", {"wind.stations=ours.csv"});
  ASSERT_TRUE(succeeded(ours));
  EXPECT_THAT(ours.errors, HasSubstr("wind_speed and wind_from do not act"));
  ASSERT_TRUE(succeeded(run("theirs", {"wind.stations=theirs.csv"})));
  EXPECT_TRUE(wind("ours") == wind("theirs"));
}

TEST_F(WindFromFiles, UnusableStationsAreRefusedWithTheReason) {
  const auto message = [&](const std::string& rows) {
    scratch.write("stations.csv", rows);
    const Outcome outcome = run("out", {"wind.stations=stations.csv"});
    EXPECT_NE(outcome.status, 0);
    return outcome.errors;
  };
  EXPECT_THAT(message("x,y,speed,direction\n651650,4998350,5,10\n"), HasSubstr("no speed with a unit"));
  EXPECT_THAT(message("x,y,speed_ms,direction\n1090,4510,5,10\n"),
              HasSubstr("stations.csv:2: the station is over 500 km"));
  EXPECT_THAT(message("x,y,speed_ms,direction,radius_km\n651650,4998350,5,10,2\n"),
              HasSubstr("no station whose radius reaches"));
}

TEST_F(WindFromFiles, StationsThatDisagreeGetALeastSquaresFitAndAreListed) {
  // Two stations stand at one place and report 8 and 2 m/s, so the least-squares fit there is 5 m/s.
  scratch.write("stations.csv",
                "name,x,y,speed_ms,direction\na,651650,4998350,8,250\nb,651650,4998350,2,250\nc,656150,"
                "4994750,3,170\n");
  const Outcome outcome = run("out", {"wind.stations=stations.csv"}, {"wind"}, 2);
  ASSERT_TRUE(succeeded(outcome));
  EXPECT_LT(length(wind("out")[{5, 5}] - wind_velocity_ms(5, 250)), 0.02);
  EXPECT_LT(length(wind("out")[{20, 17}] - wind_velocity_ms(3, 170)), 0.02);
  EXPECT_THAT(outcome.errors,
              ::testing::AllOf(HasSubstr("stations.csv:2 (a) by 3 m/s"),
                               HasSubstr("stations.csv:3 (b) by 3 m/s"), ::testing::Not(HasSubstr("(c)"))));
  ASSERT_TRUE(succeeded(run("alone", {"wind.stations=stations.csv"})));
  EXPECT_TRUE(wind("alone") == wind("out"));
}

TEST_F(WindFromFiles, ManyStationsThatDisagreeCauseNoExtremeWind) {
  std::mt19937 random(3);
  std::string rows = "x,y,speed_ms,direction\n";
  for (int station = 0; station < 15; ++station)
    rows += concat(651000 + random() % 2000, ",", 4996000 + random() % 2000, ",", 3 + random() % 6, ",",
                   180 + random() % 120, "\n");
  scratch.write("stations.csv", rows);
  const Outcome outcome = run("out", {"wind.stations=stations.csv"});
  ASSERT_TRUE(succeeded(outcome));
  EXPECT_THAT(outcome.errors, HasSubstr("cannot all be met"));
  // No input is over twice the fastest station's 8 m/s, and these hills speed a wind up by under 50%.
  EXPECT_LT(std::ranges::max(read_raster(scratch / "out/wind_speed.tif").values()), 24);
}

TEST_F(WindFromFiles, ALargeSpeedupIsReportedAndCanBeCapped) {
  scratch.write_raster("ridge.tif", utm_grid(120, 100, 650000),
                       {[](Cell cell) { return 900 * std::exp(-std::pow((cell.column - 60) / 8.0, 2)); }});
  const std::vector<std::string> steep{"landscape={elevation: ridge.tif, fuel: 4}", "weather.wind_from=270",
                                       "wind.mesh=90m"};
  const Outcome free = run("free", steep);
  const Raster<double> speeds = read_raster(scratch / "free/wind_speed.tif");
  const double open_ms = 25 * units::km_per_hour;
  const nlohmann::json figures = read_summary(scratch / "free")["wind"];
  EXPECT_NEAR(figures["largest_speedup"], std::ranges::max(speeds.values()) / open_ms, 1e-5);
  const auto fast =
      std::ranges::count_if(speeds.values(), [&](double speed_ms) { return speed_ms > 3 * open_ms; });
  EXPECT_GT(fast, 0);
  EXPECT_NEAR(figures["share_above_speedup_3"],
              static_cast<double>(fast) / static_cast<double>(speeds.box().area()), 1e-9);
  EXPECT_THAT(free.errors, HasSubstr("wind.max_speedup"));

  std::vector<std::string> capped = steep;
  capped.emplace_back("wind.max_speedup=1.5");
  EXPECT_THAT(run("capped", capped).errors, ::testing::Not(HasSubstr("wind.max_speedup")));
  const Raster<double> slowed = read_raster(scratch / "capped/wind_speed.tif");
  for_each_cell(speeds.box(), [&](Cell column) {
    ASSERT_NEAR(slowed[column], std::min(speeds[column], 1.5 * open_ms), 1e-4);
  });
  // Fires use the capped wind too. The fuel is chaparral, because grass would be at Rothermel's wind limit
  // with or without the cap.
  const auto fastest_fire = [&](const std::vector<std::string>& settings) {
    EXPECT_TRUE(succeeded(run("fire", settings, {"behavior"})));
    return std::ranges::max(read_raster(scratch / "fire/spread_rate.tif").values());
  };
  EXPECT_LT(fastest_fire(capped), fastest_fire(steep));
  EXPECT_THAT(run("uniform", {"wind={model: uniform, max_speedup: 2}"}).errors, HasSubstr("acts only under"));
}

TEST_F(WindFromFiles, UniformGridsAreTheWeathersWindUnderEitherModel) {
  write_grids({7, 6, 2000, {648000, 5001000}, utm_grid(1, 1).crs_wkt}, constant(25), constant(240));
  ASSERT_TRUE(succeeded(run("weather", {})));
  ASSERT_TRUE(succeeded(run("grids", {grids}, {"wind"}, 2)));
  EXPECT_LT(relative_rms(wind("grids"), wind("weather")), 1e-5);

  ASSERT_TRUE(succeeded(run("weather", {"wind={model: uniform}", "weather.wind_height=10m"}, {"behavior"})));
  ASSERT_TRUE(
      succeeded(run("grids", {"wind={model: grids}", grids, "weather.wind_height=10m"}, {"behavior"})));
  const Raster<double> expected = read_raster(scratch / "weather/spread_rate.tif");
  const Raster<double> found = read_raster(scratch / "grids/spread_rate.tif");
  for_each_cell(found.box(), [&](Cell cell) {
    ASSERT_NEAR(found[cell], expected[cell], 0.002 * std::fabs(expected[cell]));
  });
}

TEST_F(WindFromFiles, AForecastInDegreesIsInterpolatedAcrossNorth) {
  OGRSpatialReference degrees;
  degrees.importFromEPSG(4326);
  write_grids({4, 4, 0.125, {10.75, 45.375}, wkt_of(degrees)}, constant(36),
              [](Cell pixel) { return pixel.column < 2 ? 350 : 10; });
  ASSERT_TRUE(succeeded(
      run("out", {"wind.model=grids", grids, "landscape={file: land.tif, fuel: 1, elevation: 0}"})));
  const Raster<Vec2> found = wind("out");
  for (const Vec2 velocity : found.values()) ASSERT_NEAR(velocity.y, -10 * std::cos(10 * math::degree), 1e-4);
  EXPECT_GT((found[{0, 10}].x), 1.7);
  EXPECT_LT((found[{29, 10}].x), 0);
}

TEST_F(WindFromFiles, GridsThatDoNotCoverTheLandscapeAreRefused) {
  write_grids({3, 6, 1000, {650000, 5000000}, ""}, constant(25), constant(240));
  for (const char* model : {"wind={model: grids}", "wind.model=terrain"}) {
    const Outcome outcome = run("out", {model, grids});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("speed.tif does not cover the landscape"));
  }
}

TEST_F(WindFromFiles, AnAtmReadsBackAsTheWindThatWasWritten) {
  for (const auto& [height, heading] : {std::pair("20ft", "WINDS\nENGLISH\n"), {"10m", "WINDS\nMETRIC\n"}}) {
    const std::string at_height = concat("wind.output_height=", height);
    ASSERT_TRUE(succeeded(run("first", {at_height}, {"wind", "--atm"})));
    EXPECT_TRUE(read_file(scratch / "first/wind.atm").starts_with(heading));
    ASSERT_TRUE(succeeded(run("again", {"wind={model: grids, grids: first/wind.atm}", at_height})));
    // Directions are rounded to whole degrees.
    EXPECT_LT(relative_rms(wind("again"), wind("first")), 0.007) << height;
  }
  EXPECT_EQ(run("first", {"wind.output_height=2m"}, {"wind", "--atm"}).status, 2);

  ASSERT_TRUE(succeeded(run("padded", {"wind.conventions=windninja", "wind.mesh=400m"}, {"wind", "--atm"})));
  const Grid padded = read_grid(scratch / "padded/wind_vel.asc");
  EXPECT_GE(padded.north_west.y, 5000000);
  EXPECT_GE(padded.point_at(padded.columns, 0).x, 659000);
}

}  // namespace
}  // namespace burnscape::test
