#include <numeric>
#include <random>

#include <gdal_rat.h>

#include "base/math.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/band_names.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "io/landscape/resampled_layer.hpp"
#include "io/landscape/unit_checks.hpp"
#include "io/weather/station_file.hpp"
#include "tests/support/files.hpp"

/// These tests check that a raster's metadata is used, and that values which contradict it bring a warning or
/// a refusal.
namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class RasterMetadata : public ::testing::Test, public Observer {
 protected:
  void warn(const std::string& message) override { warnings += message + "\n"; }

  Raster<LandCell> read(const std::string& landscape) {
    warnings.clear();
    const Case settings =
        read_case({scratch / "case.yaml", "landscape: " + landscape + "\nweather: {wind_speed: 0 m/s}", {}},
                  Purpose::wind, *this);
    const RasterLandscape source(settings.landscape, North::grid, *this);
    Raster<LandCell> land = source.read(source.grid().box());
    CanopyRanges ranges;
    for (const LandCell& cell : land.values()) ranges.add(cell.canopy);
    check_canopy_ranges(source.layers(), ranges, true, *this);
    return land;
  }
  std::string refusal(const std::string& landscape) {
    return refusal_of([&] { read(landscape); });
  }
  GDALDatasetUniquePtr edit(const std::string& name) {
    return open_dataset({scratch / name}, GDAL_OF_RASTER | GDAL_OF_UPDATE);
  }

  /// Returns the bands of a plane that falls 1 in 2 to the east, in LANDFIRE's units and order.
  static std::vector<Band> usual_bands() {
    return {[](Cell cell) { return 1000 - 15.0 * cell.column; },
            constant(std::atan(0.5) / math::degree),
            constant(90),
            constant(165),
            constant(30),
            constant(150),
            constant(20),
            constant(16)};
  }
  static void expect_the_usual_cell(const Raster<LandCell>& all) {
    const LandCell& land = all[{4, 4}];
    EXPECT_EQ(land.fuel, 165);
    EXPECT_NEAR(land.elevation_m, 940, 0.01);
    EXPECT_NEAR(length(land.gradient - Vec2f{-0.5F, 0}), 0, 1e-5);
    EXPECT_NEAR(land.canopy.cover, 0.3, 1e-6);
    EXPECT_NEAR(land.canopy.height_m, 15, 1e-4);
    EXPECT_NEAR(land.canopy.base_height_m, 2, 1e-4);
    EXPECT_NEAR(land.canopy.bulk_density_kg_m3, 0.16, 1e-6);
  }

  /// Writes the usual stack with one band replaced, and returns the open file so that a test can label it.
  GDALDatasetUniquePtr write_stack_with(Layer layer, const Band& values) {
    std::vector<Band> bands = usual_bands();
    bands[static_cast<std::size_t>(layer)] = values;
    scratch.write_raster("stack.tif", grid, bands);
    return edit("stack.tif");
  }

  Scratch scratch;
  Grid grid = utm_grid(24, 20);
  std::string warnings;
};

TEST_F(RasterMetadata, NamedBandsMayComeInAnyOrderAmongOthers) {
  std::mt19937 random(1);
  for (const std::array<const char*, 9>& names :
       {std::array{"US_ELEV2020", "US_SLPD2020", "US_ASP2020", "US_220F40_22", "US_220CC_22", "US_220CH_22",
                   "US_220CBH_22", "US_220CBD_22", "US_220EVT"},
        {"LF2020_Elev_CONUS", "LF2020_SlpD_CONUS", "LF2020_Asp_CONUS", "LF2023_FBFM13_CONUS",
         "LF2023_CC_CONUS", "LF2023_CH_CONUS", "LF2023_CBH_CONUS", "LF2023_CBD_CONUS", "LF2023_FVC_CONUS"},
        {"DEM", "slope", "Aspect", "FuelModel", "Canopy Cover", "Stand Height", "crown_base_height",
         "Canopy Bulk Density", "Duff"}}) {
    for (int shuffle = 0; shuffle < 5; ++shuffle) {
      std::array<int, 9> order{};
      std::iota(order.begin(), order.end(), 0);
      std::ranges::shuffle(order, random);
      std::vector<Band> bands(order.size());
      std::ranges::transform(order, bands.begin(),
                             [](int layer) { return layer < 8 ? usual_bands()[layer] : constant(7011); });
      scratch.write_raster("stack.tif", grid, bands);
      for (int band = 0; band < 9; ++band)
        edit("stack.tif")->GetRasterBand(band + 1)->SetDescription(names[order[band]]);
      expect_the_usual_cell(read("stack.tif"));
      EXPECT_EQ(warnings, "");
    }
  }
}

TEST_F(RasterMetadata, BandsNamedAfterTheirFileAreReadInTheStandardOrder) {
  write_stack_with(Layer::fuel, constant(165));
  for (int band = 1; band <= 8; ++band)
    edit("stack.tif")->GetRasterBand(band)->SetDescription(concat("fuels_", band).c_str());
  expect_the_usual_cell(read("stack.tif"));
  EXPECT_EQ(layer_named("dem_CH"), Layer::elevation);
}

TEST_F(RasterMetadata, TwoFuelBandsNeedAChoice) {
  scratch.write_raster("stack.tif", grid, {constant(100), constant(4), constant(165)});
  EXPECT_THAT(refusal("stack.tif"), HasSubstr("names do not say what they hold"));
  EXPECT_EQ((read("{elevation: 0, fuel: {file: stack.tif, layer: 2}}")[{0, 0}].fuel), 4);
  for (const auto& [band, name] : {std::pair(1, "ELEV2020"), {2, "220F13_22"}, {3, "220F40_22"}})
    edit("stack.tif")->GetRasterBand(band)->SetDescription(name);
  EXPECT_THAT(refusal("stack.tif"),
              HasSubstr("several bands of fuel; choose among 1 (ELEV2020), 2 (220F13_22)"));
  EXPECT_EQ((read("{file: stack.tif, fuel: {file: stack.tif, layer: 220f40_22}}")[{0, 0}].fuel), 165);
  EXPECT_THAT(refusal("{elevation: {file: stack.tif, layer: dem}}"), HasSubstr("has no layer dem"));
}

TEST_F(RasterMetadata, UnitsAndScalesAreHonouredOnce) {
  struct Spelling {
    Layer layer;
    double stored;
    const char* unit;
    double scale = 1;
    double offset = 0;
  };
  for (const Spelling& one :
       std::vector<Spelling>{{Layer::height, 15, "m"},
                             {Layer::height, 150, "Meters * 10"},
                             {Layer::height, 150, "Meters * 10", 0.1},
                             {Layer::height, 1500, "", 0.01},
                             {Layer::height, 500, "metre", 0.01, 10},
                             {Layer::height, 15 / units::foot, "feet"},
                             {Layer::height, 150, "m"},
                             {Layer::bulk_density, 0.16, "kg m-3"},
                             {Layer::bulk_density, 16, "kg/m3"},
                             {Layer::bulk_density, 16, "Kilograms per cubic meter * 100"},
                             {Layer::cover, 0.3, "fraction"},
                             {Layer::aspect, 90 * math::degree, "radians"},
                             {Layer::slope, 50, "%"}}) {
    SCOPED_TRACE(concat(name_of(one.layer), " in ", one.unit));
    {
      const GDALDatasetUniquePtr stack = write_stack_with(one.layer, constant(one.stored));
      GDALRasterBand& band = *stack->GetRasterBand(static_cast<int>(one.layer) + 1);
      band.SetUnitType(one.unit);
      band.SetScale(one.scale);
      band.SetOffset(one.offset);
    }
    expect_the_usual_cell(read("stack.tif"));
  }
}

TEST_F(RasterMetadata, TheCasesUnitOverridesTheFilesWithAWarning) {
  scratch.write_raster("dem.tif", grid, {constant(5000)});
  EXPECT_THAT(refusal("{elevation: 0, slope: dem.tif}"), HasSubstr("state its unit"));
  edit("dem.tif")->GetRasterBand(1)->SetScale(0.1);
  edit("dem.tif")->GetRasterBand(1)->SetOffset(500);
  EXPECT_NEAR((read("{elevation: {file: dem.tif, unit: ft}}")[{0, 0}].elevation_m), 304.8, 1e-3);
  EXPECT_NEAR((read("{elevation: {file: dem.tif, unit: 0.1 ft}}")[{0, 0}].elevation_m), 304.8, 1e-3);
  edit("dem.tif")->GetRasterBand(1)->SetUnitType("US survey foot");
  EXPECT_NEAR((read("dem.tif")[{0, 0}].elevation_m), 304.8006, 1e-4);
  EXPECT_EQ((read("{elevation: {file: dem.tif, unit: m}}")[{0, 0}].elevation_m), 1000);
  EXPECT_THAT(warnings, HasSubstr("and is read in m, as the case says"));
}

TEST_F(RasterMetadata, AVerticalCrsInFeetActsOnTheElevationAlone) {
  write_stack_with(Layer::elevation, [](Cell cell) { return (1000 - 15.0 * cell.column) / units::foot; });
  scratch.translate("stack.tif", "feet.tif", {"-a_srs", "EPSG:26911+8228"});
  expect_the_usual_cell(read("feet.tif"));
}

TEST_F(RasterMetadata, TheElevationDecidesTheSlopesUnit) {
  write_stack_with(Layer::slope, constant(50));
  for (const char* landscape : {"stack.tif", "{file: stack.tif, resolution: 120 m}"}) {
    EXPECT_NEAR(length(read(landscape)[{2, 2}].gradient), 0.5, 1e-6);
    EXPECT_THAT(warnings, HasSubstr("is read in percent and not in degree"));
  }
  EXPECT_THAT(refusal("{file: stack.tif, slope: {file: stack.tif, layer: 2, unit: degree}}"),
              HasSubstr("write `unit: percent`"));
  write_stack_with(Layer::slope, usual_bands()[1])->GetRasterBand(2)->SetUnitType("Percent");
  expect_the_usual_cell(read("stack.tif"));
  // A slope from a finer grid is steeper than the elevation implies, and is still read in degrees.
  write_stack_with(Layer::slope, constant(35))->GetRasterBand(2)->SetUnitType("Percent");
  EXPECT_NEAR(length(read("stack.tif")[{2, 2}].gradient), 0.7, 1e-3);
  write_stack_with(Layer::elevation, [](Cell cell) { return 3000 - 15 / units::foot * cell.column; });
  read("stack.tif");
  EXPECT_THAT(warnings, HasSubstr("if it is in feet"));
}

TEST_F(RasterMetadata, CanopyOutsideItsRangeBringsARefusalOrAWarning) {
  write_stack_with(Layer::cover, constant(0.3));
  EXPECT_THAT(refusal("stack.tif"), HasSubstr("looks like a fraction"));
  expect_the_usual_cell(read("{file: stack.tif, canopy_cover: {file: stack.tif, layer: 5, unit: fraction}}"));
  write_stack_with(Layer::bulk_density, constant(0.16));
  EXPECT_THAT(refusal("stack.tif"), HasSubstr("no canopy bulk density above"));
  write_stack_with(Layer::base_height, constant(200));
  EXPECT_THAT(refusal("stack.tif"), HasSubstr("base above its top"));
  write_stack_with(Layer::height, constant(30));
  read("stack.tif");
  EXPECT_THAT(warnings, HasSubstr("no tree above 5 m"));
  scratch.translate("stack.tif", "five.tif", {"-b", "1", "-b", "2", "-b", "3", "-b", "4", "-b", "5"});
  EXPECT_EQ((read("five.tif")[{0, 0}].canopy.height_m), 15);
}

TEST_F(RasterMetadata, EveryKindOfVoidIsMaskedBeforeResampling) {
  const Box hole{5, 5, 10, 10};
  const auto with_hole = [&](double inside, double outside) -> Band {
    return [=](Cell cell) { return hole.contains(cell) ? inside : outside; };
  };
  const auto expect_a_hole = [&](const std::string& name) {
    for (const char* resolution : {"30 m", "60 m", "20 m"}) {
      const Raster<LandCell> land = read(concat("{elevation: ", name, ", resolution: ", resolution, "}"));
      EXPECT_GT(std::ranges::count(land.values(), Ground::no_data, &LandCell::ground), 0) << name;
      for (const LandCell& cell : land.values())
        ASSERT_TRUE(cell.ground == Ground::no_data || cell.elevation_m == 100)
            << name << " at " << resolution;
    }
  };
  for (const double mark : {-9999.0, -32768.0, -3.4028234e38}) {
    scratch.write_raster("dem.tif", grid, {with_hole(mark, 100)});
    edit("dem.tif")->GetRasterBand(1)->SetNoDataValue(mark < -1e30 ? -3.40282e38 : 32767);
    expect_a_hole("dem.tif");
  }
  scratch.write_raster("both.tif", grid, {with_hole(0, 100), with_hole(0, 255)});
  scratch.translate("both.tif", "masked.tif", {"-b", "1", "-mask", "2", "-a_nodata", "none"});
  expect_a_hole("masked.tif");
  scratch.translate("both.tif", "alpha.tif",
                    {"-ot", "Int16", "-colorinterp_2", "alpha", "-a_nodata", "none"});
  expect_a_hole("alpha.tif");
  // Averaging with its neighbours would bring this undeclared void within the range of real elevations.
  scratch.write_raster("dem.tif", grid, {[](Cell cell) { return cell == Cell{3, 3} ? -20000 : 100; }});
  EXPECT_THAT(refusal("{elevation: dem.tif, resolution: 120 m}"), HasSubstr("declare that value as nodata"));
}

TEST_F(RasterMetadata, CategoriesNameTheFuelModels) {
  scratch.write_raster("float.tif", grid, {[](Cell cell) { return 1 + cell.column % 3; }});
  const auto fuels_named = [&](const std::vector<std::string>& names, bool in_table) {
    scratch.translate("float.tif", "fuel.tif", {"-ot", "Byte"});
    GDALDefaultRasterAttributeTable table;
    table.CreateColumn("Count", GFT_Integer, GFU_PixelCount);
    table.CreateColumn("Value", GFT_Integer, GFU_Generic);
    table.CreateColumn("Class", GFT_String, GFU_Generic);
    CPLStringList categories;
    categories.AddString("");
    for (int row = 0; row < 3; ++row) {
      table.SetValue(row, 0, 160);
      table.SetValue(row, 1, row + 1);
      table.SetValue(row, 2, names[row].c_str());
      categories.AddString(names[row].c_str());
    }
    in_table ? edit("fuel.tif")->GetRasterBand(1)->SetDefaultRAT(&table)
             : edit("fuel.tif")->GetRasterBand(1)->SetCategoryNames(categories.List());
    const Raster<LandCell> land = read("{elevation: 0, fuel: fuel.tif}");
    return std::array{land[{0, 0}].fuel, land[{1, 0}].fuel,
                      land[{2, 0}].ground == Ground::mapped ? land[{2, 0}].fuel : -1};
  };
  for (const bool in_table : {false, true}) {
    EXPECT_EQ(fuels_named({"GR2", "TL3 (183)", "Water"}, in_table), (std::array{102, 183, 98}));
    EXPECT_EQ(fuels_named({"FBFM1", "FBFM2", "FBFM3"}, in_table), (std::array{1, 2, 3}));
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(fuels_named({"gs2", "FM10", "Orchard"}, in_table), (std::array{122, 10, -1}));
    fuels_named({"Grass", "Shrub", "Forest"}, in_table);
    EXPECT_THAT(warnings, HasSubstr("2 is Shrub"));
  }
}

TEST_F(RasterMetadata, NetcdfVariablesAreFoundByName) {
  prepare_gdal();
  if (GetGDALDriverManager()->GetDriverByName("netCDF") == nullptr)
    GTEST_SKIP() << "this GDAL has no netCDF driver";
  write_stack_with(Layer::fuel, constant(165));
  for (int band = 1; band <= 8; ++band)
    edit("stack.tif")->GetRasterBand(band)->SetMetadataItem("NETCDF_VARNAME", layer_names[band - 1]);
  // GDAL adds each band's number to its variable's name.
  scratch.translate("stack.tif", "site.nc", {"-of", "netCDF"});
  expect_the_usual_cell(read("site.nc"));
  EXPECT_EQ((read("{elevation: site.nc, fuel: {file: site.nc, layer: canopy_cover5}}")[{0, 0}].fuel), 30);
}

TEST_F(RasterMetadata, FourBandsOfBytesAreNotReadAsColourAndAlpha) {
  scratch.write_raster("float.tif", grid, {constant(4), constant(5), constant(6), constant(0)});
  scratch.translate("float.tif", "hours.tif",
                    {"-ot", "Byte", "-a_nodata", "none", "-colorinterp", "red,green,blue,alpha"});
  ResampledLayer hours({scratch / "hours.tif"}, grid, ResampledLayer::Kind::amounts, 4);
  EXPECT_EQ(hours.bands(), 4);
  EXPECT_EQ((hours.read(grid.box(), 1)[{2, 2}]), 5);
}

TEST_F(RasterMetadata, AWarpedCellDoesNotDependOnTheWidthOfTheRead) {
  scratch.write_raster("dem.tif", utm_grid(1400, 400),
                       {[](Cell cell) { return cell.column * 7 % 13 + cell.row * 5 % 11; }});
  const Case settings =
      read_case({scratch / "case.yaml",
                 "{landscape: {file: dem.tif, crs: 3035, resolution: 50 m}, weather: {wind_speed: 0 m/s}}",
                 {}},
                Purpose::wind, *this);
  const RasterLandscape wide(settings.landscape, North::grid, *this);
  const RasterLandscape narrow(settings.landscape, North::grid, *this);
  const Raster<LandCell> whole = wide.read(wide.grid().box());
  const Raster<LandCell> part = narrow.read({400, 60, 600, 160});
  for_each_cell(part.box(), [&](Cell cell) { ASSERT_EQ(part[cell].elevation_m, whole[cell].elevation_m); });
}

TEST_F(RasterMetadata, ADemInDegreesCoversGroundAcross180) {
  OGRSpatialReference crs;
  crs.importFromEPSG(32760);
  scratch.write_raster("fuel.tif", {60, 60, 30, {818974, 8141063}, wkt_of(crs)}, {constant(102)});
  scratch.write_raster("flat.tif", utm_grid(80, 80), {[](Cell cell) { return 300 + cell.column; }});
  for (const auto& [west, east] : {std::pair("179.988", "180.012"), {"-180.012", "-179.988"}}) {
    scratch.translate("flat.tif", "dem.tif",
                      {"-a_srs", "EPSG:4326", "-a_ullr", west, "-16.788", east, "-16.812"});
    const Raster<LandCell> land = read("{elevation: dem.tif, fuel: fuel.tif}");
    // A pixel is 32 m wide there.
    for (const int column : {1, 30, 58}) EXPECT_NEAR((land[{column, 30}].gradient.x), 1 / 32.0, 1e-3) << west;
  }
}

TEST_F(RasterMetadata, AStationIsPlacedByItsOwnDatum) {
  OGRSpatialReference crs;
  crs.importFromEPSG(32611);
  scratch.write("stations.csv",
                "lon,lat,datum,speed_ms,direction\n-117.07,46.945,WGS84,5,0\n-117.07,46.945,NAD27,5,0\n");
  const std::vector<Station> stations =
      read_stations({scratch / "stations.csv"}, {60, 60, 30, {494000, 5200000}, wkt_of(crs)}, {}, {0}, *this)
          .at(0);
  // In eastern Washington NAD27's meridians are about 80 m west of WGS 84's.
  EXPECT_NEAR(stations[1].place.x - stations[0].place.x, -80, 10);
}

}  // namespace
}  // namespace burnscape::test
