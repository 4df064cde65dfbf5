#include <regex>

#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Scale : public ::testing::Test {
 protected:
  void SetUp() override { write_small_case(scratch); }

  Outcome run(const std::string& command, const std::string& folder, const Words& settings,
              const Words& more = {}, const Launch& launch = {}) {
    Words words{command, "case.yaml", "-o", folder, "--threads", "1"};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    words.insert(words.end(), more.begin(), more.end());
    return run_burnscape(scratch, words, launch);
  }

  /// Writes vast.vrt, a square mosaic whose only data is land.tif, with its north-west cell at `corner`.
  void write_mosaic(int side, Cell corner) const {
    const Grid small = read_grid(scratch / "land.tif");
    const Vec2 north_west = small.point_at(-corner.column, -corner.row);
    std::string text = concat("<VRTDataset rasterXSize='", side, "' rasterYSize='", side,
                              "'><SRS>EPSG:32632</SRS><GeoTransform>", north_west.x, ",30,0,", north_west.y,
                              ",0,-30</GeoTransform>");
    const std::string size = concat(" xSize='", small.columns, "' ySize='", small.rows, "'/>");
    for (int band = 1; band <= 8; ++band) {
      text += concat("<VRTRasterBand dataType='Float32' band='", band,
                     "'><NoDataValue>-9999</NoDataValue><SimpleSource>",
                     "<SourceFilename relativeToVRT='1'>land.tif</SourceFilename><SourceBand>", band,
                     "</SourceBand><SrcRect xOff='0' yOff='0'", size, "<DstRect xOff='", corner.column,
                     "' yOff='", corner.row, "'", size, "</SimpleSource></VRTRasterBand>");
    }
    scratch.write("vast.vrt", text + "</VRTDataset>");
  }

  /// Returns the memory budget that a refusal's message asks for.
  static std::string needed_by(const Outcome& refused) {
    EXPECT_EQ(refused.status, 2) << refused.errors;
    std::smatch found;
    EXPECT_TRUE(std::regex_search(refused.errors, found, std::regex("needs --memory ([0-9.]+ .B)")))
        << refused.errors;
    return found.str(1);
  }

  Scratch scratch;
};

TEST_F(Scale, FiresBeyondTwoToTheThirtyOneCellsAreThoseOfASmallGrid) {
  // The mosaic has 2.16e9 cells. The corner's column and row are multiples of the ignition spacing, so both
  // grids ignite the same ground.
  const Cell corner{46'098, 46'215};
  write_mosaic(46'500, corner);
  const Words settings{"wind.mesh=", "wind.model=uniform", "north=grid"};
  ASSERT_TRUE(succeeded(run("run", "small", settings)));
  Words vast = settings;
  vast.emplace_back("landscape=vast.vrt");
  ASSERT_TRUE(succeeded(run("run", "vast", vast, {"--memory", "1GB"})));
  EXPECT_LE(read_summary(scratch / "vast")["memory_mb"]["peak"], 1000);
  for (const char* column : {"x", "y", "cells"})
    EXPECT_EQ(parse_csv(read_file(scratch / "vast/fires.csv"))[column],
              parse_csv(read_file(scratch / "small/fires.csv"))[column]);
  scratch.translate("vast/burn_count.tif", "part.tif",
                    {"-srcwin", concat(corner.column), concat(corner.row), "300", "270"});
  EXPECT_TRUE(read_raster(scratch / "part.tif") == read_raster(scratch / "small/burn_count.tif"));
  EXPECT_THAT(read_file(scratch / "vast/burn_count.tif"), ::testing::StartsWith("II+")) << "it is no BigTIFF";
}

TEST_F(Scale, OverviewsAverageTheMap) {
  ASSERT_TRUE(succeeded(run("run", "out", {})));
  scratch.translate("out/burn_probability.tif", "overview.tif", {"-oo", "OVERVIEW_LEVEL=0", "-ovr", "0"});
  const Raster<double> overview = read_raster(scratch / "overview.tif");
  const Raster<double> map = read_raster(scratch / "out/burn_probability.tif");
  ASSERT_EQ(overview.box(), (Box{0, 0, 150, 135}));
  for_each_cell(overview.box(), [&](Cell pixel) {
    double sum = 0;
    int count = 0;
    for_each_cell(Tiling{2}.cells_of(pixel), [&](Cell cell) {
      sum += std::max(map[cell], 0.0);
      count += map[cell] >= 0 ? 1 : 0;
    });
    ASSERT_NEAR(overview[pixel], count > 0 ? sum / count : -9999, 1e-7);
  });
}

TEST_F(Scale, ABudgetThatIsTooSmallIsRefusedAndTheAdvisedOneSuffices) {
  // The three budgets are too small for the landscape, for a wind patch and for one fire, in that order.
  scratch.write_raster("plain.tif", utm_grid(2600, 2600), {constant(100)});
  scratch.write("one.csv", "x,y\n" + concat(utm_grid(2600, 2600).centre_of({1300, 1300}).x, ",",
                                            utm_grid(2600, 2600).centre_of({1300, 1300}).y));
  const Words one_fire{"landscape={elevation: plain.tif, fuel: 4}", "ignitions={file: one.csv}",
                       "wind={model: uniform}", "weather.duration=20d", "weather.wind_speed=3km/h"};
  for (const auto& [settings, budget, work] :
       {std::tuple(Words{"ignitions.every=2"}, "50MB", "this landscape"),
        std::tuple(Words{"wind.mesh=40m"}, "200MB", "a wind patch"),
        std::tuple(one_fire, "200MB", "the fire from")}) {
    const Outcome refused = run("run", "tight", settings, {"--memory", budget, "--overwrite"});
    EXPECT_THAT(refused.errors, HasSubstr(work));
    ASSERT_TRUE(succeeded(run("run", "tight", settings, {"--memory", needed_by(refused), "--overwrite"})));
    ASSERT_TRUE(succeeded(run("run", "ample", settings, {"--overwrite"})));
    EXPECT_TRUE(same_answer(scratch / "tight", scratch / "ample"));
    const nlohmann::json memory = read_summary(scratch / "tight")["memory_mb"];
    EXPECT_LE(memory["peak"], memory["budget"]) << work;
  }
}

class Patches : public Scale {
 protected:
  /// Writes a hilly strip of 180 km by 15 km, and an ignition near its west end.
  void SetUp() override {
    Scale::SetUp();
    Grid grid = utm_grid(1800, 150);
    grid.cell_m = 100;
    scratch.write_raster("hills.tif", grid, {[](Cell cell) {
                           return 600 + 300 * std::sin(cell.column / 23.0) * std::cos(cell.row / 17.0) +
                                  120 * std::sin(cell.column / 7.0 + cell.row / 9.0);
                         }});
    const Vec2 start = grid.centre_of({20, 75});
    scratch.write("west.csv", concat("x,y\n", start.x, ",", start.y));
  }

  static Words settings(const std::string& patch) {
    return {"landscape={elevation: hills.tif, fuel: 4}",
            "wind.mesh=400m",
            "wind.patch=" + patch,
            "weather.wind_from=270",
            "ignitions={file: west.csv}",
            "weather.duration=6d"};
  }
  [[nodiscard]] Raster<Vec2> wind_in(const std::string& folder) const {
    return read_wind(scratch / folder / "wind_speed.tif", scratch / folder / "wind_from.tif");
  }
};

TEST_F(Patches, BlendToWithinOnePercentOfOneSolveOnAnyRanks) {
  ASSERT_TRUE(succeeded(run("wind", "single", settings("200km"))));
  ASSERT_TRUE(succeeded(run("wind", "patched", settings("25km"))));
  ASSERT_TRUE(succeeded(run("wind", "three", settings("25km"), {}, {3})));
  EXPECT_GT(read_summary(scratch / "patched")["wind"]["solves"], 7);
  EXPECT_LT(relative_rms(wind_in("patched"), wind_in("single")), 0.01);
  EXPECT_TRUE(same_answer(scratch / "three", scratch / "patched"));
}

TEST_F(Patches, AreSolvedOnlyWhereFireMayGoAndFartherWhenItDoes) {
  Words brief = settings("25km");
  brief.emplace_back("weather.duration=1h");
  ASSERT_TRUE(succeeded(run("run", "brief", brief)));
  ASSERT_TRUE(succeeded(run("run", "long", settings("25km"))));
  EXPECT_LT(read_summary(scratch / "brief")["wind"]["solves"],
            read_summary(scratch / "long")["wind"]["solves"]);
  EXPECT_EQ(read_raster(scratch / "long/burn_count.tif")[Cell({1790, 75})], 1);
}

TEST_F(Scale, CheckEstimatesTimeMemoryAndDisk) {
  const Outcome checked = run_burnscape(scratch, {"check", "case.yaml"});
  ASSERT_TRUE(succeeded(checked));
  for (const char* what : {"time", "memory", "disk"})
    EXPECT_THAT(checked.output, ::testing::ContainsRegex(concat("estimated ", what, ": [0-9]")));
}

}  // namespace
}  // namespace burnscape::test
