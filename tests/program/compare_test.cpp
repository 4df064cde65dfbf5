#include <csignal>

#include "tests/support/risk_study.hpp"
#include "tools/synthetic/records.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Compare : public RiskStudy {
 protected:
  Compare() {
    write_boxes("units.geojson", {{"upwind", {215, 105, 245, 150}}, {"town", town}});
    scratch.write(
        "other.yaml",
        case_text("[{file: units.geojson, where: phase = 0, fuel: 181, canopy_base_height: {set: 9 m}}]"));
  }

  static Words comparing(const std::string& folder, const Words& settings,
                         const Words& others = {"other.yaml"}, const Words& more = {}) {
    Words words = command(folder, settings, more);
    words.front() = "compare";
    words.insert(words.begin() + 2, others.begin(), others.end());
    return words;
  }

  /// Returns the number of fires that burned again.
  std::int64_t expect_the_difference_of_two_runs(const Words& settings, const Launch& launch = {}) {
    run("base", settings, {"--overwrite"});
    Words second = command("other", settings, {"--overwrite"});
    second[1] = "other.yaml";
    EXPECT_TRUE(succeeded(run_burnscape(scratch, second)));
    EXPECT_TRUE(succeeded(
        run_burnscape(scratch, comparing("both", settings, {"other.yaml"}, {"--overwrite"}), launch)));
    const Raster<double> before = map("base");
    const Raster<double> after = map("other");
    const Raster<double> difference = map("both", "difference");
    int wrong = 0;
    for_each_cell(grid.box(), [&](Cell cell) {
      wrong += std::fabs(after[cell] - before[cell] - difference[cell]) > 1e-7 ? 1 : 0;
    });
    EXPECT_EQ(wrong, 0);
    const nlohmann::json summary = read_summary(scratch / "both");
    const double samples = summary.value("seasons", summary["fires"].get<double>());
    for (const auto& row :
         rows("base/fires.csv").front().contains("weight") ? CsvRows() : rows("both/comparison.csv")) {
      const std::string column = row.at("measure") == "mean_area_ha" ? "area_ha" : row.at("measure");
      for (const char* side : {"base", "other"})
        EXPECT_NEAR(std::stod(row.at(side)), sum_of(fmt::format("{}/fires.csv", side), column) / samples,
                    1e-5)
            << column;
    }
    return summary["fires_burned_again"][0];
  }

  [[nodiscard]] bool has_changed() const {
    return std::ranges::any_of(map("both", "difference").values(), [](double value) { return value != 0; });
  }
};

TEST_F(Compare, EqualsTwoRunsThoughFewFiresBurnAgain) {
  write_points("sites.csv", {{town.west, 125}, {230, 130}, {20, 20}});
  scratch.write("winds.csv", "weight,wind_from_deg\n3,260\n1,80\n");
  const std::vector<Words> cases{{homes(", reach: 90 m"), "output.assets={file: sites.csv, reach: 90 m}"},
                                 {"fire.spotting.probability=0.2"},
                                 {"fire.spotting.probability=0.2", "weather.vary={wind_from: 30}"},
                                 {"ignitions={seasons: 300, fires_per_season: 3}", homes()},
                                 {"ignitions={every: 14}", "weather.scenarios=winds.csv"}};
  for (int ranks = 0; const Words& settings : cases) {
    const std::int64_t again = expect_the_difference_of_two_runs(settings, {.ranks = ranks++ % 3});
    EXPECT_TRUE(again > 20 && again < 200 && has_changed()) << again << " under " << settings.front();
  }
}

TEST_F(Compare, AnEmberThatLandsOnNewFuelCounts) {
  // Only embers cross the water, which is wider than any link is long.
  scratch.write_raster("fuel.tif", grid, {[](Cell cell) { return cell.column < 185 ? 165 : 98; }});
  scratch.write_raster("cover.tif", grid, {[](Cell cell) { return cell.column < 185 ? 85 : 0; }});
  scratch.write("other.yaml", case_text("[{file: units.geojson, fuel: {98: 102}}]"));
  write_points("start.csv", {{170, 130}, {160, 135}});
  EXPECT_EQ(expect_the_difference_of_two_runs({"ignitions={file: start.csv}", "fire.spotting.probability=0.5",
                                               "weather.wind_speed=100km/h"}),
            2);
  EXPECT_TRUE(has_changed());
}

TEST_F(Compare, SeasonsFromARecordArePairedSeasonBySeason) {
  const synthetic::RecordFiles files = synthetic::record_files({{}, 6, 12, 60});
  scratch.write("days.csv", files.weather);
  scratch.write("fires.csv", files.fires);
  expect_the_difference_of_two_runs(
      {"weather=", "history={weather: days.csv, fires: fires.csv, large_fire: 5 ha}",
       "ignitions={seasons: 25}", "fire={rate_factors: {all: 0.1}, containment: {after_spread: 0.3}}"},
      {.ranks = 2});
  EXPECT_TRUE(has_changed());
}

TEST_F(Compare, OtherWeatherBurnsInFullAndOtherValuesOnlyNearThem) {
  std::string text = case_text();
  scratch.write("other.yaml", text.replace(text.find("35 km/h"), 2, "25"));
  EXPECT_EQ(expect_the_difference_of_two_runs({"ignitions.random=200"}), 200);
  const auto with_values = [](const char* response) {
    return case_text() + fmt::format("output: {{values: [{{file: homes.tif, response: {}}}]}}\n", response);
  };
  scratch.write("case.yaml", with_values(harm));
  scratch.write("other.yaml", with_values("[0, 0, -5, -10, -30, -60]"));
  EXPECT_LT(expect_the_difference_of_two_runs({}), 400);
  EXPECT_GT(std::stod(rows("both/comparison.csv").back().at("difference")), 0);
}

TEST_F(Compare, ACaseAgainstItselfGivesZeroAndAFinishedFolderIsKept) {
  const Words words = comparing("both", {homes(), "wind.model=terrain"}, {"case.yaml"});
  ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  EXPECT_FALSE(has_changed());
  EXPECT_EQ(sum_of(map("both", "difference_standard_error")), 0);
  EXPECT_EQ(sum_of("both/comparison.csv", "standard_error"), 0);
  EXPECT_EQ(read_summary(scratch / "both")["fires_burned_again"][0], 0);
  EXPECT_THAT(run_burnscape(scratch, words).output, HasSubstr("already holds"));
}

TEST_F(Compare, AFireStartsInItsCellEvenWhereThatCanNoLongerBurn) {
  write_boxes("all.geojson", {{"all", grid.box()}});
  scratch.write("other.yaml", case_text("[{file: all.geojson, fuel: 99}]"));
  ASSERT_TRUE(succeeded(run_burnscape(scratch, comparing("both", {"ignitions.random=50"}))));
  EXPECT_NEAR(std::stod(rows("both/comparison.csv").front().at("other")), 0, 1e-9);
}

TEST_F(Compare, CasesThatCannotBePairedAreRefused) {
  std::string coarser = case_text();
  const std::map<std::string, std::string> causes{
      {case_text() + "seed: 5\n", "they differ in seed"},
      {case_text().replace(case_text().find("900"), 3, "800"), "they differ in ignitions.random"},
      {coarser.insert(coarser.find("  fuel"), "  resolution: 60 m\n"), "another grid"}};
  for (const auto& [text, cause] : causes) {
    scratch.write("other.yaml", text);
    const Outcome outcome = run_burnscape(scratch, comparing("both", {}));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST_F(Compare, AKilledComparisonResumesOnOtherRanksAndInLittleMemory) {
  const Words settings{homes(), "ignitions.random=30000"};
  const Words others{"other.yaml", "case.yaml"};
  ASSERT_TRUE(succeeded(run_burnscape(scratch, comparing("whole", settings, others))));
  {
    Running killed(scratch, comparing("parts", settings, others, {"--checkpoint-every", "0.05s"}));
    ASSERT_TRUE(await([&] {
      return read_file(scratch / "parts/.checkpoint/state.json").find("rank-0") != std::string::npos;
    }));
    killed.signal(SIGKILL);
  }
  const Outcome resumed =
      run_burnscape(scratch, comparing("parts", settings, others, {"--memory", "320MB"}), {.ranks = 2});
  ASSERT_TRUE(succeeded(resumed));
  EXPECT_THAT(resumed.errors, HasSubstr("resuming"));
  EXPECT_TRUE(same_answer(scratch / "parts", scratch / "whole"));
  EXPECT_LT(read_summary(scratch / "parts")["memory_mb"]["peak"], 320);
}

TEST_F(Compare, IntervalsCoverTheDifferenceOfAVeryLongRun) {
  constexpr int seeds = 40;
  const Words settings{"landscape.resolution=90m", "ignitions.random=400000", "seed=1000"};
  ASSERT_TRUE(succeeded(run_burnscape(scratch, comparing("long", settings))));
  const Raster<double> truth = map("long", "difference");
  const double true_area = std::stod(rows("long/comparison.csv").front().at("difference"));
  int areas_covered = 0;
  double cells = 0;
  double cells_covered = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    ASSERT_TRUE(succeeded(run_burnscape(
        scratch, comparing("short", {settings[0], "ignitions.random=8000", fmt::format("seed={}", seed)},
                           {"other.yaml"}, {"--overwrite"}))));
    const auto area = rows("short/comparison.csv").front();
    areas_covered +=
        std::fabs(std::stod(area.at("difference")) - true_area) <= 1.96 * std::stod(area.at("standard_error"))
            ? 1
            : 0;
    const Raster<double> difference = map("short", "difference");
    const Raster<double> error = map("short", "difference_standard_error");
    // The normal interval needs some tens of fires that differ.
    for_each_cell(truth.box(), [&](Cell cell) {
      if (std::fabs(truth[cell]) < 30.0 / 8000) return;
      ++cells;
      cells_covered += std::fabs(difference[cell] - truth[cell]) <= 1.96 * error[cell] ? 1 : 0;
    });
  }
  EXPECT_GE(areas_covered, 35);
  ASSERT_GT(cells, 1000);
  EXPECT_NEAR(cells_covered / cells, 0.95, 0.025);
}

}  // namespace
}  // namespace burnscape::test
