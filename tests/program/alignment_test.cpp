#include "base/text.hpp"
#include "io/landscape/working_grid.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// The case has stripes of two fuels on a plane that rises 1 in 5 to the east, and a fire in the middle.
class Alignment : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid, {[](Cell cell) { return cell.column / 12 % 2 == 0 ? 102 : 145; }});
    write_layer("dem.tif", grid);
    scratch.write("start.csv", concat("x,y\n", middle.x, ",", middle.y, "\n"));
    scratch.write("case.yaml", R"(landscape: {fuel: fuel.tif, elevation: dem.tif}
weather:
  wind_speed: 15 km/h
  wind_from: SSW
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 2 h
wind: {model: uniform}
ignitions: {file: start.csv}
)");
    run("plain");
  }

  /// Writes a raster on the grid `own`, which may have any CRS. `value_at` takes points in the CRS of `grid`.
  void write_on(const std::string& name, const Grid& own, const std::function<double(Vec2)>& value_at) const {
    const Transformation onto = transformation(crs_of(own), crs_of(grid));
    scratch.write_raster(name, own, {[&](Cell cell) {
                           Vec2 point = own.centre_of(cell);
                           onto->Transform(1, &point.x, &point.y);
                           return value_at(point);
                         }});
  }
  void write_layer(const std::string& name, const Grid& own) const {
    write_on(name, own, [&](Vec2 point) { return 2000 + (point.x - middle.x) / 5; });
  }
  [[nodiscard]] double hectares(const std::string& folder) const {
    return parse_csv(read_file(scratch / folder / "fires.csv"))["area_ha"].at(0);
  }
  [[nodiscard]] Grid around_middle(const char* crs_name, double cell, int side) const {
    OGRSpatialReference crs;
    crs.SetFromUserInput(crs_name);
    Grid own{side, side, cell, middle, wkt_of(crs)};
    transformation(crs_of(grid), crs_of(own))->Transform(1, &own.north_west.x, &own.north_west.y);
    own.north_west = own.point_at(-side / 2.0, -side / 2.0);
    return own;
  }

  Grid grid = utm_grid(150, 150);
  Vec2 middle = grid.centre_of({75, 75});
};

TEST_F(Alignment, TheSameCellsInAnotherLayoutOrUnitGiveTheSameMap) {
  const auto corner = [&](int column, int row, double unit_m = 1) {
    return Words{concat(grid.point_at(column, row).x / unit_m),
                 concat(grid.point_at(column, row).y / unit_m)};
  };
  const auto placed = [](const Words& first, const Words& last, Words more = {}) {
    more.insert(more.end(), {"-a_ullr", first[0], first[1], last[0], last[1]});
    return more;
  };
  scratch.translate("fuel.tif", "south-up.tif",
                    placed(corner(0, 150), corner(150, 0), {"-ot", "Byte", "-a_nodata", "none"}));
  scratch.translate("dem.tif", "wider.tif", {"-srcwin", "-7", "-3", "170", "170", "-ot", "Int32"});
  scratch.translate("fuel.tif", "oblong.tif", {"-outsize", "150", "50", "-ot", "UInt16", "-a_nodata", "0"});
  scratch.translate("dem.tif", "scaled.tif",
                    {"-scale", "0", "1", "0", "10", "-a_scale", "0.1", "-srcwin", "-1", "0", "151", "150"});
  for (const std::string layer :
       {"fuel=south-up.tif", "elevation=wider.tif", "fuel=oblong.tif", "elevation=scaled.tif"}) {
    EXPECT_THAT(run("other", {"landscape." + layer}, {"--overwrite"}),
                HasSubstr("is resampled to 150 x 150 cells of 30 m"));
    EXPECT_TRUE(same_answer(scratch / "other", scratch / "plain")) << layer;
  }

  // A list of ignitions is in the coordinates of the landscape's file, which are feet here.
  scratch.translate("fuel.tif", "feet.tif",
                    placed(corner(0, 0, 0.3048), corner(150, 150, 0.3048),
                           {"-a_srs", "+proj=utm +zone=32 +datum=WGS84 +units=ft"}));
  scratch.write("feet.csv", concat("x,y\n", middle.x / 0.3048, ",", middle.y / 0.3048, "\n"));
  run("feet", {"landscape.fuel=feet.tif", "ignitions.file=feet.csv"});
  EXPECT_EQ(map("feet"), map("plain"));
  scratch.translate("fuel.tif", "five.tif",
                    placed(corner(0, 0, 0.3048), corner(150, 150, 0.3048),
                           {"-b", "1", "-b", "1", "-b", "1", "-b", "1", "-b", "1", "-ot", "Int16"}));
  scratch.translate("five.tif", "feet.lcp", {"-of", "LCP", "-co", "LINEAR_UNIT=FOOT"});
  std::filesystem::remove(scratch / "feet.prj");
  std::filesystem::remove(scratch / "feet.lcp.aux.xml");
  run("bare", {"landscape={file: feet.lcp, slope: 11.31 deg, aspect: W, canopy_cover: 0}",
               "ignitions.file=feet.csv"});
  EXPECT_NEAR(hectares("bare") / hectares("plain"), 1, 0.01);
}

TEST_F(Alignment, OtherProjectionsAndResolutionsGiveNearlyTheSameFire) {
  write_layer("degrees.tif", around_middle("EPSG:4326", 1.0 / 3600, 300));
  write_layer("europe.tif", around_middle("EPSG:3035", 10, 600));
  for (const auto& [name, crs, cell] :
       {std::tuple("fuel-degrees.tif", "EPSG:4326", 1.0 / 3600), {"fuel-web.tif", "EPSG:3857", 30}}) {
    write_on(name, around_middle(crs, cell, 220), [&](Vec2 point) {
      return static_cast<int>(grid.place_of(point).x + 240) / 12 % 2 == 0 ? 102 : 145;
    });
  }
  for (const Words& settings :
       std::vector<Words>{{"landscape.elevation=degrees.tif"},
                          {"landscape.elevation=europe.tif"},
                          {"landscape.fuel=fuel-degrees.tif", "landscape.elevation=degrees.tif"},
                          {"landscape.resolution=15m"},
                          {"landscape.resolution=90m"},
                          {"landscape.crs=EPSG:32634"}}) {
    run("other", settings, {"--overwrite"});
    EXPECT_NEAR(hectares("other") / hectares("plain"), 1, 0.06) << settings[0];
  }
  run("web", {"landscape.fuel=fuel-web.tif", "landscape.elevation=0", "ignitions.grid=1x1"});
  EXPECT_THAT(read_grid(scratch / "web/burn_count.tif").crs_wkt, HasSubstr("UTM zone 32N"));
  EXPECT_EQ(read_grid(scratch / "web/burn_count.tif").cell_m, 21);

  const Words many{"landscape.fuel=fuel-degrees.tif", "landscape.elevation=degrees.tif",
                   "landscape.resolution=12m", "ignitions.every=50"};
  run("one", many);
  run("three", many, {}, {.ranks = 3});
  EXPECT_TRUE(same_answer(scratch / "three", scratch / "one"));
}

TEST_F(Alignment, BarriersZonesAndDensityMayBeInDegrees) {
  const Grid degrees = around_middle("EPSG:4326", 1.0 / 7200, 600);
  write_on("east.tif", degrees, [&](Vec2 point) { return point.x > middle.x ? 1 : 0; });
  write_on("zones.tif", degrees, [&](Vec2 point) { return point.y > middle.y ? 1 : 2; });
  scratch.write("zones.csv", "weight,zone\n1,1\n1,2\n");
  run("drawn", {"ignitions={random: 300, density: east.tif}", "weather.zones=zones.tif",
                "weather.scenarios=zones.csv", "weather.duration=1min"});
  auto fires = parse_csv(read_file(scratch / "drawn/fires.csv"));
  ASSERT_EQ(fires["x"].size(), 300U);
  for (std::size_t fire = 0; fire < 300; ++fire) {
    EXPECT_GE(fires["x"][fire], middle.x);
    if (std::fabs(fires["y"][fire] - middle.y) < grid.cell_m) continue;
    EXPECT_EQ(fires["scenario"][fire], fires["y"][fire] > middle.y ? 0 : 1);
  }

  const double latitude = degrees.point_at(0, 280).y;
  scratch.write("road.geojson", concat(R"({"type": "LineString", "coordinates": [[8.98, )", latitude,
                                       "], [9.08, ", latitude, "]]}"));
  run("barred", {"landscape.barriers=road.geojson"});
  // The road is ten seconds of arc, or ten cells, north of the fire's start.
  for (const auto& [folder, last_row] : {std::pair("plain", 60), {"barred", 66}}) {
    const Raster<double> burned = map(folder);
    int northmost = grid.rows;
    for_each_cell(burned.box(), [&](Cell cell) {
      if (burned[cell] > 0) northmost = std::min(northmost, cell.row);
    });
    EXPECT_EQ(std::max(northmost, 60), last_row) << folder;
  }
}

TEST_F(Alignment, AnAspectFromGridNorthIsRotatedWhenReprojected) {
  scratch.write_raster("aspect.tif", grid, {[](Cell cell) { return cell.column % 2 == 0 ? 359 : 1; }});
  Words words = command("turned", {"weather.wind_speed=0m/s", "landscape.slope=20deg",
                                   "landscape.aspect={file: aspect.tif, north: grid}", "landscape.crs=32635",
                                   "landscape.resolution=70m"});
  words[0] = "behavior";
  ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  EXPECT_NEAR((map("turned", "spread_direction")[{40, 40}]), 180, 1.1);
}

TEST_F(Alignment, ALayerMayMissOnlyANarrowRimOfTheGrid) {
  scratch.translate("dem.tif", "rim.tif", {"-srcwin", "2", "0", "148", "150"});
  EXPECT_THAT(run("rim", {"landscape.elevation=rim.tif"}), HasSubstr("rim.tif has 148 x 150 cells"));
  EXPECT_EQ(hectares("rim"), hectares("plain"));
  scratch.translate("dem.tif", "half.tif", {"-srcwin", "0", "0", "75", "150"});
  EXPECT_THAT(refusal({"landscape.elevation=half.tif"}),
              ::testing::AllOf(HasSubstr("to (502250, 4995500)"), HasSubstr("to (504500, 4995500)")));
  EXPECT_THAT(refusal({"landscape.crs=EPSG:4326"}), HasSubstr("name a projected CRS"));
  scratch.translate("fuel.tif", "vast.tif", {"-a_ullr", "0", "5000000", "1000000", "4000000"});
  EXPECT_THAT(refusal({"landscape={fuel: vast.tif, elevation: 0, resolution: 1 m}"}),
              HasSubstr("the limit is 200,000,000,000 cells"));
}

}  // namespace
}  // namespace burnscape::test
