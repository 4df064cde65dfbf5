#include <regex>

#include <gdal_utils.h>

#include "base/text.hpp"
#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

/// Each test gives burnscape files in a form that users have, and expects the same fire as from a "twin": a
/// case with the same data in the plainest form.
namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

/// Succeeds if two runs burned the same cells at the same times, apart from rounding.
::testing::AssertionResult burn_alike(const Path& folder, const Path& twin) {
  for (int band = 1; band <= count_bands(twin / "arrival_time.tif"); ++band) {
    const Raster<double> found = read_raster(folder / "arrival_time.tif", band);
    const Raster<double> expected = read_raster(twin / "arrival_time.tif", band);
    if (found.box() != expected.box()) return ::testing::AssertionFailure() << "the grids differ";
    Vec2 minutes;
    for_each_cell(found.box(), [&](Cell cell) {
      if (found[cell] >= 0 && expected[cell] >= 0)
        minutes = minutes + Vec2{std::fabs(found[cell] - expected[cell]), expected[cell]};
    });
    if (!(overlap(found, expected) >= 0.995) || minutes.x > 0.002 * minutes.y)
      return ::testing::AssertionFailure()
             << "overlap " << overlap(found, expected) << ", times " << minutes.x / minutes.y << " apart";
  }
  return ::testing::AssertionSuccess();
}

class OrdinaryFiles : public SharedDataTest, public CaseTest {};

TEST_F(OrdinaryFiles, BurnAsTheirCleanTwinsOrAreRefusedByName) {
  int folders = 0;
  for (const auto& entry : fs::directory_iterator(shared_folder() / "faults/files")) {
    if (!entry.is_directory()) continue;
    SCOPED_TRACE(entry.path().filename());
    ++folders;
    Path own = entry.path() / "case.yaml";
    const std::string text = read_file(own);
    std::smatch heading;
    if (std::regex_search(text, heading, std::regex("^# Drafted by: burnscape init (.*)"))) {
      scratch.write("drafted.yaml", run_burnscape(scratch, {"init", entry.path() / heading.str(1)}).output);
      own = scratch / "drafted.yaml";
    }
    const Outcome outcome =
        run_burnscape(scratch, {"run", own, "-o", "own", "--overwrite", "--quiet", "--threads", "1"});
    if (outcome.status == 2 &&
        std::regex_search(text, heading, std::regex("^# Or a refusal that names: (.*)"))) {
      EXPECT_THAT(outcome.errors, ::testing::ContainsRegex(heading.str(1)));
      continue;
    }
    EXPECT_TRUE(succeeded(outcome));
    ASSERT_TRUE(succeeded(run_burnscape(
        scratch, {"run", entry.path() / "clean.yaml", "-o", "twin", "--overwrite", "--threads", "1"})));
    EXPECT_TRUE(burn_alike(scratch / "own", scratch / "twin"));
  }
  EXPECT_GE(folders, 46);
}

/// The case has one fire on a small plain of grass, near 9.01 degrees east and 45.14 north.
class UserFiles : public CaseTest {
 protected:
  void SetUp() override {
    scratch.write_raster("fuel.tif", grid, {constant(102)});
    scratch.write("case.yaml", R"(landscape: {elevation: 0, fuel: fuel.tif}
north: grid
weather:
  wind_speed: 15 km/h
  wind_from: 250
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 2 h
wind: {model: uniform}
ignitions: {grid: 1x1}
output: {arrival_time: true}
)");
  }

  /// Expects both lists of settings to give the same fire. Returns the standard error of the first run.
  std::string expect_twins(const Words& settings, const Words& twin) {
    const std::string messages = run("own", settings, {"--overwrite"});
    run("twin", twin, {"--overwrite"});
    EXPECT_TRUE(burn_alike(scratch / "own", scratch / "twin"));
    return messages;
  }

  void write_shapes(const std::string& name, const std::string& layer, const std::string& geometry,
                    const char* crs = "EPSG:32632") const {
    scratch.write(
        "shapes.geojson",
        concat(R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": ")", crs,
               R"("}}, "features": [{"type": "Feature", "properties": {}, "geometry": )", geometry, "}]}"));
    const GDALDatasetUniquePtr source = open_dataset({scratch / "shapes.geojson"}, GDAL_OF_VECTOR);
    CPLStringList words(
        CSLTokenizeString(concat(fs::exists(scratch / name) ? "-update " : "", "-nln ", layer).c_str()));
    GDALVectorTranslateOptions* options = GDALVectorTranslateOptionsNew(words.List(), nullptr);
    GDALDatasetH handle = source.get();
    GDALClose(GDALVectorTranslate((scratch / name).c_str(), nullptr, 1, &handle, options, nullptr));
    GDALVectorTranslateOptionsFree(options);
  }

  const Grid grid = utm_grid(60, 60);
  const std::string point = R"({"type": "Point", "coordinates": [500615, 4999115]})";
};

TEST_F(UserFiles, AVectorLayerIsChosenByNameOrAllAreListed) {
  write_shapes("incident.gpkg", "start", point);
  write_shapes("incident.gpkg", "camp", R"({"type": "Point", "coordinates": [500100, 4999900]})");
  scratch.write("start.csv", "x,y\n500615,4999115\n");
  expect_twins({"ignitions={file: incident.gpkg, layer: START}"}, {"ignitions={file: start.csv}"});
  EXPECT_THAT(run("all", {"ignitions={file: incident.gpkg}"}),
              HasSubstr("2 layers, and all are used: start, camp"));
  EXPECT_THAT(refusal({"landscape.barriers={file: incident.gpkg, layer: roads}"}),
              HasSubstr("use one of start, camp"));
  EXPECT_THAT(refusal({"ignitions={file: start.csv, layer: start}"}), HasSubstr("has no layers"));
}

TEST_F(UserFiles, ArchivesAreReadAsTheyAreDownloaded) {
  write_shapes("start.shp", "start", point);
  scratch.zip("start.zip", {"start.shp", "start.shx", "start.dbf", "start.prj"});
  scratch.write_raster("LC20_Elev_220.tif", grid, {[](Cell cell) { return 500 + 4 * cell.row; }});
  fs::copy(scratch / "fuel.tif", scratch / "LC22_F40_230.tif");
  scratch.zip("land.zip", {"LC20_Elev_220.tif", "LC22_F40_230.tif"});
  EXPECT_THAT(expect_twins({"landscape=land.zip", "ignitions={file: start.zip}"},
                           {"landscape.elevation=LC20_Elev_220.tif", "ignitions={file: start.shp}"}),
              HasSubstr("elevation: land.zip, LC20_Elev_220, in m"));
  EXPECT_THAT(run_burnscape(scratch, {"check", "case.yaml", "--set", "landscape=land.zip"}).output,
              HasSubstr("# fuel: land.zip, LC22_F40_230"));
  EXPECT_THAT(refusal({"landscape=start.zip"}), HasSubstr("holds no raster"));
}

TEST_F(UserFiles, PointsInDegreesOrAnotherProjectionAreFound) {
  scratch.write("degrees.csv", "lon,lat\n9.008,45.145\n");
  for (const char* text : {"X,Y\n9.008,45.145\n", "X,Y,Latitude,Longitude\n1002766,5644377,45.145,9.008\n"}) {
    scratch.write("starts.csv", text);
    EXPECT_THAT(expect_twins({"ignitions={file: starts.csv}"}, {"ignitions={file: degrees.csv}"}),
                HasSubstr("taken for longitude and latitude"));
  }
}

TEST_F(UserFiles, ABarrierHoldsAcross180Degrees) {
  OGRSpatialReference crs;
  crs.importFromEPSG(32760);
  scratch.write_raster("fiji.tif", {60, 60, 30, {818974, 8141063}, wkt_of(crs)}, {constant(102)});
  run("open", {"landscape.fuel=fiji.tif"});
  // Both longitudes name the same meridian, which lies a little east of the ignition.
  for (const char* longitude : {"-179.997", "180.003"}) {
    fs::remove(scratch / "road.gpkg");
    write_shapes("road.gpkg", "road",
                 concat(R"({"type": "LineString", "coordinates": [[)", longitude, ", -16.7], [", longitude,
                        ", -16.9]]}"),
                 "EPSG:4326");
    run("barred", {"landscape.fuel=fiji.tif", "landscape.barriers=road.gpkg"}, {"--overwrite"});
    EXPECT_GT((map("open", "arrival_time")[{45, 25}]), 0);
    EXPECT_LT((map("barred", "arrival_time")[{45, 25}]), 0) << longitude;
  }
}

TEST_F(UserFiles, WindHasABandForEachRowOfTheStream) {
  scratch.write("hours.csv", "time,dead_1h\n2024-08-20 12:00,5\n2024-08-20 13:00,5\n");
  scratch.write("winds.csv",
                "time,wind_speed_kmh,wind_from_deg\n2024-08-20 12:00,8,250\n2024-08-20 13:00,14,170\n");
  scratch.write_raster("speed.tif", grid, {constant(8), constant(14)});
  scratch.write_raster("from.tif", grid, {constant(250), constant(170)});
  const std::string grids = "wind={model: grids, grids: {speed: speed.tif, from: from.tif, unit: km/h}}";
  expect_twins({grids, "weather.stream=hours.csv"}, {"weather.stream=winds.csv"});
  EXPECT_THAT(refusal({grids}), HasSubstr("give weather.stream a row for each"));
}

TEST_F(UserFiles, WindNinjasListOfSeriesChangesTheWindInTime) {
  const std::string header =
      R"row("Station_Name","Coord_Sys(PROJCS,GEOGCS)","Datum(WGS84,NAD83,NAD27)","Lat/YCoord","Lon/XCoord","Height",)row"
      R"row("Height_Units(meters,feet)","Speed","Speed_Units(mph,kph,mps,kts)","Direction(degrees)","date_time")row"
      "\n";
  for (const std::string name : {"west", "east"}) {
    const std::string start =
        concat(name, ",GEOGCS,WGS84,45.145,", name == "west" ? 9.004 : 9.018, ",20,feet,");
    scratch.write(name + ".csv",
                  concat(header, start, "30,kph,10,2024-08-20T09:00:00Z\n", start,
                         "8,kph,250,2024-08-20T10:00:00Z\n", start, "14,kph,170,2024-08-20T11:00:00Z\n"));
  }
  scratch.write("list.csv", "Station_File_List,\r\nwest.csv\r\nC:\\stations\\east.csv\r\n");
  scratch.write("winds.csv",
                "time,wind_speed_kmh,wind_from_deg\n2024-08-20 12:00,8,250\n2024-08-20 13:00,14,170\n");
  const Words series{"wind={stations: list.csv}", "weather.start=2024-08-20 12:00", "weather.utc_offset=2"};
  expect_twins(series, {"wind={model: terrain}", "weather.stream=winds.csv"});
  EXPECT_THAT(refusal({series[0], series[1], "weather.utc_offset=0"}), HasSubstr("the weather ends"));
}

TEST_F(UserFiles, TimesInDifferentZonesAreConvertedToOne) {
  scratch.write("local.csv",
                "time,wind_speed_kmh,wind_from_deg\n2024-08-20 12:00,8,250\n2024-08-20 13:00,14,170\n");
  scratch.write("utc.csv",
                "time,wind_speed_kmh,wind_from_deg\n2024-08-20T09:00Z,30,10\n2024-08-20T10:00Z,8,250\n2024-"
                "08-20T11:00Z,14,170\n");
  scratch.write("late.csv", "x,y,start\n500615,4999115,2024-08-20 04:30 MDT\n");
  scratch.write("delayed.csv", "x,y,start_min\n500615,4999115,30\n");
  scratch.write("starts.csv", "weight,start\n1,2024-08-20T10:00Z\n");
  const Words twin{"weather.stream=local.csv", "ignitions={file: delayed.csv}"};
  expect_twins(
      {"weather.stream=utc.csv", "weather.start=2024-08-20T12:00+02:00", "ignitions={file: late.csv}"}, twin);
  expect_twins({"weather.stream=local.csv", "weather.utc_offset=2", "weather.scenarios=starts.csv", twin[1]},
               twin);
}

TEST_F(UserFiles, InitImportsAFarsiteRunFile) {
  scratch.write_raster("run.tif", grid, {constant(100), constant(0), constant(0), constant(21), constant(0)});
  scratch.write("damp.fms", "0 8 9 10 70 100\n");
  const std::string heath = "21 HEATH 3.0 1.5 0.0 0.0 5.0 static 60 55 50 60 25 20000 20000\n";
  scratch.write("heath.fmd", "METRIC\n" + heath);
  scratch.write("winds.wnd", "METRIC\n8 20 1100 30 10 0\n8 20 1200 8 250 0\n8 20 1300 14 170 0\n");
  scratch.write("run.input",
                "FARSITE_START_TIME: 08 20 1200\nFARSITE_END_TIME: 08 20 1400\nFARSITE_BURN_PERIODS: 1\n08 "
                "20 1230 2000\n"
                "FUEL_MOISTURE_FILE: C:\\fire\\damp.fms\nCUSTOM_FUELS_UNITS: Metric\nCUSTOM_FUELS_DATA: 1\n" +
                    heath +
                    "RAWS_UNITS: Metric\nRAWS: 3\n2024 8 20 1100 25 30 0 30 10 0\n2024 8 20 1200 25 30 0 8 "
                    "250 0\n2024 8 20 1300 25 30 0 14 170 0\n");
  scratch.write("drafted.yaml", run_burnscape(scratch, {"init", "run.input"}).output);
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"run", "drafted.yaml", "-o", "own"})));
  run("twin", {"landscape={file: run.tif, custom_fuels: heath.fmd}",
               "weather={stream: winds.wnd, moisture: damp.fms, start: 2024-08-20 12:00, duration: 2 h, "
               "burn_period: 12:30-20:00}"});
  EXPECT_TRUE(burn_alike(scratch / "own", scratch / "twin"));
}

TEST_F(UserFiles, AProjectionThatStretchesTheGroundDoesNotStretchTheFire) {
  const auto area_ha = [&](const std::string& folder) {
    return parse_csv(read_file(scratch / folder / "fires.csv"))["area_ha"][0];
  };
  const Words shorter{"weather.duration=1h", "north=geographic"};
  run("true", shorter);
  // The same ground is stored in a sinusoidal projection, in a distant UTM zone, and in the plate carree.
  for (const char* text : {"+proj=sinu +lon_0=90 +datum=WGS84", "EPSG:32640", "EPSG:4087"}) {
    OGRSpatialReference crs;
    crs.SetFromUserInput(text);
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    Vec2 middle = grid.centre_of({30, 30});
    ASSERT_TRUE(transformation(crs_of(grid), crs)->Transform(1, &middle.x, &middle.y));
    scratch.write_raster("far.tif", {200, 200, 30, middle + Vec2{-3000, 3000}, wkt_of(crs)}, {constant(102)});
    run("far", {shorter[0], shorter[1], "landscape.fuel=far.tif", "landscape.resolution=30m"},
        {"--overwrite"});
    EXPECT_NEAR(area_ha("far") / area_ha("true"), 1, 0.01) << text;
  }
  EXPECT_THAT(refusal({"landscape.crs=EPSG:3857"}),
              HasSubstr("remove the key, to work in WGS 84 / UTM zone 32N"));
  run("europe", {"landscape.crs=EPSG:3035"});
  EXPECT_THAT(read_grid(scratch / "europe/burn_count.tif").crs_wkt, HasSubstr("LAEA Europe"));
}

TEST_F(UserFiles, TheResultNamesItsProjectionByTheCfConventions) {
  for (const auto& [crs, name] : {std::pair("EPSG:32632", "transverse_mercator"),
                                  {"EPSG:3035", "lambert_azimuthal_equal_area"},
                                  {"EPSG:2154", "lambert_conformal_conic"},
                                  {"EPSG:27573", "lambert_conformal_conic"},
                                  {"ESRI:102013", "albers_conical_equal_area"}}) {
    run("out", {concat("landscape.crs=", crs)}, {"--overwrite"});
    const Grid working = read_grid(scratch / "out/burn_count.tif");
    const InputFile file{scratch / "out/result.nc"};
    const GDALDatasetUniquePtr result =
        open_dataset(file, GDAL_OF_RASTER, "NETCDF:" + file.path + ":burn_count");
    EXPECT_STREQ(result->GetMetadataItem("crs#grid_mapping_name"), name);
    EXPECT_EQ(parse_number(result->GetMetadataItem("crs#false_northing")),
              crs_of(working).GetNormProjParm(SRS_PP_FALSE_NORTHING))
        << crs;
    EXPECT_TRUE(shares_crs(working, *result->GetSpatialRef())) << crs;
  }
}

}  // namespace
}  // namespace burnscape::test
