#include "base/math.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Landscape : public ::testing::Test, public Observer {
 protected:
  void warn(const std::string& message) override { warnings += message; }

  Raster<LandCell> read(const std::string& landscape, const std::string& north = "grid") {
    const std::string text =
        "landscape: " + landscape + "\nnorth: " + north + "\nweather: {wind_speed: 0 m/s}";
    const Case settings = read_case({scratch / "case.yaml", text, {}}, Purpose::wind, *this);
    const RasterLandscape source(settings.landscape, settings.north, *this);
    Raster<LandCell> whole = source.read(source.grid().box());
    // A cell must not depend on the box in which it was read.
    const Raster<LandCell> part = source.read({3, 2, 5, 4});
    for_each_cell(part.box(), [&](Cell cell) { EXPECT_EQ(part[cell].gradient, whole[cell].gradient); });
    return whole;
  }

  /// Expects ground at 304.8 m that falls 1 in 1 to the east, in model 165 under 30% cover of 15.24 m trees.
  static void expect_the_usual_cell(const LandCell& land) {
    EXPECT_EQ(land.fuel, 165);
    EXPECT_NEAR(land.elevation_m, 304.8, 0.01);
    EXPECT_NEAR(length(land.gradient - Vec2f{-1, 0}), 0, 1e-5);
    EXPECT_NEAR(land.canopy.cover, 0.3, 1e-6);
    EXPECT_NEAR(land.canopy.height_m, 15.24, 0.01);
    EXPECT_NEAR(land.canopy.base_height_m, 3.048, 0.01);
    EXPECT_NEAR(land.canopy.bulk_density_kg_m3, 0.16, 0.001);
  }

  void write_stack(const std::string& name, const std::vector<double>& values) {
    std::vector<Band> bands(values.size());
    std::ranges::transform(values, bands.begin(), constant);
    scratch.write_raster(name, grid, bands);
  }

  Scratch scratch;
  Grid grid = utm_grid(12, 9);
  std::string warnings;
};

TEST_F(Landscape, AStackHasLandfiresUnits) {
  write_stack("stack.tif", {304.8, 45, 90, 165, 30, 152.4, 30.48, 16});
  expect_the_usual_cell(read("stack.tif")[{4, 4}]);
}

TEST_F(Landscape, AnLcpHonoursItsUnitCodesWithOrWithoutAPrj) {
  write_stack("feet.tif", {1000, 100, 1, 165, 2, 50, 100, 10});
  scratch.translate(
      "feet.tif", "feet.lcp",
      {"-of", "LCP", "-ot", "Int16", "-co", "ELEVATION_UNIT=FEET", "-co", "SLOPE_UNIT=PERCENT", "-co",
       "ASPECT_UNIT=GRASS_CATEGORIES", "-co", "CANOPY_COV_UNIT=CATEGORIES", "-co", "CANOPY_HT_UNIT=FEET",
       "-co", "CBH_UNIT=FEET_X_10", "-co", "CBD_UNIT=POUND_PER_CUBIC_FOOT_X_1000"});
  expect_the_usual_cell(read("feet.lcp")[{4, 4}]);
  EXPECT_EQ(warnings, "");
  ASSERT_TRUE(std::filesystem::remove(scratch / "feet.prj"));
  std::filesystem::remove(scratch / "feet.lcp.aux.xml");
  expect_the_usual_cell(read("feet.lcp", "geographic")[{4, 4}]);
  EXPECT_THAT(warnings, HasSubstr("states no CRS"));
}

TEST_F(Landscape, SeparateLayersAndConstantsReplaceBands) {
  write_stack("stack.tif", {0, 0, 0, 1, 30, 0, 0, 0});
  write_stack("dem.tif", {1000});
  write_stack("slope.tif", {100});
  write_stack("cbd.tif", {16});
  expect_the_usual_cell(
      read("{file: stack.tif, elevation: {file: dem.tif, unit: ft}, slope: {file: slope.tif, unit: percent},"
           " aspect: E, fuel: 165, canopy_height: 50 ft, canopy_base_height: 3.048 m,"
           " canopy_bulk_density: {file: cbd.tif, unit: 0.01 kg/m3}}")[{4, 4}]);
}

TEST_F(Landscape, SlopeAndAspectComeFromElevationEvenBesideHolesAndEdges) {
  const Cell hole{6, 4};
  scratch.write_raster("dem.tif", grid, {[&](Cell cell) {
                         return cell == hole ? -9999 : 500 + 6.0 * cell.column + 15.0 * cell.row;
                       }});
  const Raster<LandCell> land = read("{elevation: dem.tif, fuel: 1}");
  for_each_cell(land.box(), [&](Cell cell) {
    EXPECT_EQ(land[cell].ground, cell == hole ? Ground::no_data : Ground::mapped);
    EXPECT_LT(cell == hole ? 0 : length(land[cell].gradient - Vec2f{0.2F, -0.5F}), 1e-6);
  });
}

TEST_F(Landscape, FlatAspectAndCanopyHolesAreNotNodata) {
  for (const double flat : {-1, -9999}) {
    write_stack("stack.tif", {100, 0, flat, 102, -9999, -9999, -9999, -9999});
    const LandCell land = read("stack.tif")[{1, 1}];
    EXPECT_EQ(land.ground, Ground::mapped);
    EXPECT_EQ(land.canopy.height_m, 0);
  }
}

TEST_F(Landscape, NorthTurnsByTheLocalConvergence) {
  // The grid is 600 km wide, and spans the central meridian near 45.1 degrees north.
  grid = {60, 6, 10000, {200000, 5030000}, grid.crs_wkt};
  write_stack("stack.tif", {100, 45, 180, 1, 0});
  const Raster<LandCell> land = read("stack.tif", "geographic");
  for (const int column : {0, 30, 59}) {
    const Cell cell{column, 3};
    // The convergence of a transverse Mercator grid is about x tan(latitude) / radius.
    const double expected = (grid.centre_of(cell).x - 500000) * std::tan(45.1 * math::degree) / 6.386e6;
    EXPECT_NEAR(std::atan2(-land[cell].north.x, land[cell].north.y), expected, 2e-4) << column;
    EXPECT_LT(length(land[cell].gradient - land[cell].north), 1e-6);
  }
  write_stack("aspect.tif", {180});
  EXPECT_EQ(
      (read("{file: stack.tif, aspect: {file: aspect.tif, north: grid}}", "geographic")[{0, 3}].gradient.x),
      0);
}

TEST_F(Landscape, FuelMapsTurnCodesIntoModels) {
  const auto mapped = [&](double code, const std::string& map) {
    write_stack("codes.tif", {code});
    const LandCell land = read("{elevation: 0, fuel: codes.tif, fuel_map: " + map + "}")[{0, 0}];
    return std::pair(land.ground, land.fuel);
  };
  EXPECT_EQ(mapped(312, "corine"), std::pair(Ground::mapped, 10));
  EXPECT_EQ(mapped(122, "corine"), std::pair(Ground::mapped, 91));
  EXPECT_EQ(mapped(24, "corine-index"), std::pair(Ground::mapped, 10));
  EXPECT_EQ(mapped(48, "corine-index").first, Ground::no_data);
  EXPECT_EQ(mapped(24, "corine"), std::pair(Ground::unknown_fuel, 24));
  scratch.write("map.csv", "Our classes\r\n\r\nFuel model;Code\r\n145;7\r\n");
  EXPECT_EQ(mapped(7, "map.csv"), std::pair(Ground::mapped, 145));
  scratch.write("map.csv", "code,fuel_model\n7,77\n");
  EXPECT_THAT(refusal_of([&] { mapped(7, "map.csv"); }), HasSubstr("map.csv:2: fuel_model is '77'"));
}

TEST_F(Landscape, WrongUnitsAndLayersThatLieElsewhereAreRefusedByName) {
  write_stack("stack.tif", {100, 10, 0, 1, 0});
  write_stack("layer.tif", {120});
  const auto refusal = [&](const std::string& layer) {
    return refusal_of([&] { read("{file: stack.tif, " + layer + "}"); });
  };
  EXPECT_THAT(refusal("slope: {file: layer.tif, unit: degree}"), HasSubstr("has slope 120"));
  EXPECT_THAT(refusal("canopy_bulk_density: {file: layer.tif, unit: kg/m3}"),
              HasSubstr("has canopy_bulk_density 120"));
  scratch.write_raster("moved.tif", utm_grid(12, 9, 500120), {constant(1)});
  EXPECT_THAT(refusal("elevation: moved.tif"),
              ::testing::AllOf(HasSubstr("(500120, 5000000)"), HasSubstr("(500000, 5000000)")));
  scratch.translate("layer.tif", "degrees.tif",
                    {"-a_srs", "EPSG:4326", "-a_ullr", "9", "45", "9.12", "44.91"});
  EXPECT_THAT(refusal("elevation: degrees.tif"), HasSubstr("does not cover"));
}

}  // namespace
}  // namespace burnscape::test
