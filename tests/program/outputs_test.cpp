#include <nlohmann/json.hpp>
#include <numeric>

#include "base/math.hpp"
#include "io/landscape/gdal_access.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Outputs : public ::testing::Test {
 protected:
  void SetUp() override { write_small_case(scratch); }

  Outcome run(const std::string& command, std::vector<std::string> more = {}, const Launch& launch = {}) {
    more.insert(more.begin(), {command, "case.yaml"});
    return run_burnscape(scratch, more, launch);
  }
  [[nodiscard]] Path output(const std::string& name) const { return scratch / "case-out" / name; }
  [[nodiscard]] nlohmann::json summary() const {
    return nlohmann::json::parse(read_file(output("summary.json")));
  }

  Scratch scratch;
};

TEST_F(Outputs, AllDescribeTheSameFires) {
  ASSERT_TRUE(succeeded(run("run", {}, {2})));
  const Raster<double> fuel = read_raster(scratch / "land.tif", 4);
  const Raster<double> counts = read_raster(output("burn_count.tif"));
  const Raster<double> probability = read_raster(output("burn_probability.tif"));
  double fires = 0;
  for_each_cell(fuel.box(), [&](Cell cell) {
    fires += cell.column % 9 == 4 && cell.row % 9 == 4 && fuel[cell] > 0 ? 1 : 0;
  });
  double total = 0;
  for_each_cell(fuel.box(), [&](Cell cell) {
    const bool mapped = fuel[cell] > 0;
    ASSERT_EQ(counts[cell] == UINT32_MAX, !mapped);
    ASSERT_EQ(probability[cell], mapped ? static_cast<float>(counts[cell] / fires) : -9999);
    total += mapped ? counts[cell] : 0;
  });
  auto list = parse_csv(read_file(output("fires.csv")));
  EXPECT_EQ(list["fire"].back() + 1, fires);
  EXPECT_EQ(std::reduce(list["cells"].begin(), list["cells"].end()), total);
  EXPECT_NEAR(list["area_ha"][5], list["cells"][5] * 0.09, 1e-4);
  EXPECT_TRUE(std::ranges::is_sorted(list["y"], std::greater<>()));
  EXPECT_EQ(summary()["fires"], fires);
  EXPECT_EQ(summary()["burned_cells"], total);
  EXPECT_GT(read_raster(output("burn_probability.png")).box().width(), 900);
}

TEST_F(Outputs, TheResultOpensGeoreferencedThroughNetcdf) {
  ASSERT_TRUE(succeeded(run("run", {}, {3})));
  const Path field = "NETCDF:" + output("result.nc").string() + ":burn_count";
  EXPECT_TRUE(read_raster(field) == read_raster(output("burn_count.tif")));
  for (const Path& path : {field, output("burn_probability.tif")}) {
    const Grid grid = read_grid(path);
    EXPECT_EQ(grid.north_west, (Vec2{650000, 5000000}));
    EXPECT_STREQ(crs_of(grid).GetAuthorityCode(nullptr), "32632");
  }
  const GDALDatasetUniquePtr file = open_dataset({output("result.nc"), ""}, GDAL_OF_RASTER);
  EXPECT_STREQ(file->GetMetadataItem("NC_GLOBAL#format_version"), "1");
  EXPECT_EQ(file->GetMetadataItem("NC_GLOBAL#fires"), summary()["fires"].dump());
  EXPECT_THAT(file->GetMetadataItem("NC_GLOBAL#case"), HasSubstr("crown: finney"));
}

TEST_F(Outputs, ArrivalTimesHaveABandPerFireAndAMergedFireTakesTheirMinimum) {
  scratch.write("starts.csv", "x,y\n652015,4997985\n0,0\n653515,4997085\n");
  const std::vector<std::string> settings{"--set", "ignitions.file=starts.csv",
                                          "--set", "output.arrival_time=true",
                                          "--set", "landscape={file: land.tif, fuel: 102, elevation: 0}"};
  const Outcome apart = run("run", settings, {2});
  ASSERT_TRUE(succeeded(apart));
  EXPECT_THAT(apart.errors, HasSubstr("1 of 3 ignitions lie off the map"));
  const std::array bands{read_raster(output("arrival_time.tif"), 1),
                         read_raster(output("arrival_time.tif"), 2)};
  EXPECT_EQ((bands[0][{67, 67}]), 0);
  EXPECT_EQ((bands[1][{117, 97}]), 0);
  EXPECT_NEAR(std::ranges::max(bands[0].values()), 179.5, 0.5);

  std::vector<std::string> together = settings;
  together.insert(together.end(), {"--set", "ignitions.together=true", "--overwrite"});
  ASSERT_TRUE(succeeded(run("run", together)));
  EXPECT_EQ(summary()["fires"], 1);
  const Raster<double> merged = read_raster(output("arrival_time.tif"));
  for_each_cell(merged.box(), [&](Cell cell) {
    const double earliest = std::min(bands[0][cell], bands[1][cell]);
    ASSERT_EQ(merged[cell], earliest >= 0 ? earliest : std::max(bands[0][cell], bands[1][cell]));
  });
}

TEST_F(Outputs, AnotherCaseReplacesAFoldersResultsOnlyWithOverwrite) {
  ASSERT_TRUE(succeeded(run("run")));
  ASSERT_TRUE(succeeded(run("wind")));
  scratch.write("case-out/notes.txt", "mine");
  const std::string first = read_file(output("fires.csv"));
  EXPECT_THAT(run("run", {"--threads", "1"}, {2}).output, HasSubstr("already holds this case"));
  EXPECT_GT(summary()["fires"], 0);

  EXPECT_THAT(run("run", {"--set", "weather.wind_from=10"}).errors, HasSubstr("another case"));
  EXPECT_EQ(run("run", {"--overwrite", "--set", "weather.duration=ten"}).status, 2);
  scratch.translate("land.tif", "other.tif", {"-scale_1", "0", "1000", "1", "1001"});
  std::filesystem::rename(scratch / "other.tif", scratch / "land.tif");
  EXPECT_EQ(run("run").status, 2);
  EXPECT_EQ(read_file(output("fires.csv")), first);

  ASSERT_TRUE(succeeded(run("run", {"--overwrite", "--set", "weather.wind_from=10"})));
  EXPECT_NE(read_file(output("fires.csv")), first);
  EXPECT_FALSE(std::filesystem::exists(output("wind_speed.tif")));
  EXPECT_EQ(read_file(output("notes.txt")), "mine");
}

TEST_F(Outputs, AUsersOwnFileIsNotReplaced) {
  scratch.write("fires.csv", "x,y\n");
  EXPECT_THAT(run("run", {"-o", "."}).errors, HasSubstr("holds a fires.csv"));
  EXPECT_EQ(read_file(scratch / "fires.csv"), "x,y\n");
}

TEST_F(Outputs, DirectionsReferToTheCasesNorth) {
  const std::vector<std::string> flat{
      "--set", "landscape={file: land.tif, fuel: 102, elevation: 0, slope: 0, canopy_cover: 0}",
      "--set", "wind.model=uniform",
      "--set", "weather.wind_height=10 m"};
  ASSERT_TRUE(succeeded(run("wind", flat)));
  ASSERT_TRUE(succeeded(run("behavior", flat)));
  EXPECT_NEAR((read_raster(output("wind_from.tif"))[{9, 9}]), 240, 1e-3);
  EXPECT_NEAR((read_raster(output("wind_speed.tif"))[{9, 9}]), 25 / 3.6 / 1.15, 1e-5);
  EXPECT_NEAR((read_raster(output("spread_direction.tif"))[{9, 9}]), 60, 1e-3);
}

TEST_F(Outputs, ARunInWhichNothingSpreadsWarnsEvenWhenQuiet) {
  const Outcome outcome =
      run("run", {"--quiet", "--set", "landscape.fuel=1", "--set", "weather.moisture.dead_1h=30"});
  EXPECT_TRUE(succeeded(outcome));
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.errors, HasSubstr("too moist"));
}

TEST_F(Outputs, CheckPrintsACaseThatRunsAsTheOriginalAndWritesNothing) {
  const Outcome checked = run("check");
  ASSERT_TRUE(succeeded(checked));
  EXPECT_THAT(checked.output, HasSubstr("300 x 270 cells of 30 m"));
  EXPECT_THAT(checked.output, HasSubstr("estimated memory"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "case-out"));
  ASSERT_TRUE(succeeded(run("run")));
  EXPECT_THAT(checked.output, HasSubstr("fires: " + summary()["fires"].dump()));
  scratch.write("case.yaml", checked.output);
  EXPECT_THAT(run("run").output, HasSubstr("already holds this case"));
}

TEST(Example, RunsAndBurnsOnlyLand) {
  const Scratch scratch;
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"run", source_folder() / "inputs/example.yaml"})));
  const Raster<double> counts = read_raster(scratch / "example-out/burn_count.tif");
  const Raster<double> cover = read_raster(source_folder() / "inputs/example/land_cover.tif");
  EXPECT_EQ(counts.box(), (Box{0, 0, 461, 445}));
  EXPECT_EQ(parse_csv(read_file(scratch / "example-out/fires.csv"))["fire"].size(), 91 * 88);
  EXPECT_GT(std::ranges::max(counts.values()), 50);
  for_each_cell(counts.box(), [&](Cell cell) { ASSERT_TRUE(cover[cell] < 500 || counts[cell] == 0); });
}

}  // namespace
}  // namespace burnscape::test
