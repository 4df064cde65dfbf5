#include <mpi.h>

#include "api/burnscape.hpp"
#include "api/memory_stores.hpp"
#include "comm/mpi_world.hpp"
#include "tests/support/program.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape::test {
namespace {

/// A Library test calls the library on a small case, and may run the program on the same case to compare.
class Library : public ::testing::Test {
 protected:
  Library() { write_small_case(scratch); }

  LoadedCase load(Words settings, Purpose purpose = Purpose::run) {
    return load_case(context, {scratch / "case.yaml", "", std::move(settings)}, purpose);
  }

  /// Runs a command of the program, which writes into the folder "out".
  void run_program(const std::string& command, const Words& settings) {
    Words words{command, "case.yaml", "-o", "out"};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  }

  template <class Value>
  void expect_as_written(const Raster<Value>& found, const std::string& name) {
    const Raster<double> written = read_raster(scratch / "out" / (name + ".tif"));
    int different = 0;
    for_each_cell(found.box(), [&](Cell cell) { different += found[cell] != written[cell] ? 1 : 0; });
    EXPECT_GT(found.box().area(), 0) << name;
    EXPECT_EQ(different, 0) << name;
  }

  /// Returns the warnings that opening the case gives, one to a line.
  std::string warnings_on(const Words& settings, Purpose purpose = Purpose::run) {
    observer = {};
    open_inputs(context, load(settings, purpose));
    return warnings();
  }
  [[nodiscard]] std::string warnings() const { return joined(observer.warnings(), "\n"); }

  [[nodiscard]] std::ptrdiff_t count_files() const {
    return std::distance(std::filesystem::recursive_directory_iterator(scratch / ""), {});
  }

  Scratch scratch;
  MpiWorld world;
  RecordingObserver observer;
  Context context{world, {Backend(2)}, observer};
};

TEST_F(Library, ASampleOfTheLandscapeSizesTheWholeJob) {
  scratch.write_raster("patch.tif", utm_grid(60, 40),
                       {[](Cell cell) { return cell.column % 5 == 0 ? 99 : 102; }});
  scratch.translate(
      "patch.tif", "wide.vrt",
      {"-of", "VRT", "-outsize", "6144", "4096", "-a_ullr", "500000", "5122880", "684320", "5000000"});
  const auto with = [&](const std::string& ignitions) {
    return load({"landscape={elevation: 0, fuel: wide.vrt}", "wind={model: uniform}",
                 "weather.duration=10min", "ignitions=" + ignitions});
  };
  for (const auto& [ignitions, fires] : {std::pair("{every: 64}", 96 * 64),
                                         {"{random: 3000000}", 3'000'000},
                                         {"{seasons: 1000, fires_per_season: 50}", 50'000}}) {
    const JobNeeds needs = measure_sample(context, with(ignitions), 4).value_or(JobNeeds{});
    EXPECT_EQ(needs.size.cells, 6144 * 4096) << ignitions;
    EXPECT_NEAR(static_cast<double>(needs.size.fires) / fires, 1, 0.03) << ignitions;
    EXPECT_GT(needs.size.cells_per_fire, 1) << ignitions;
  }
  EXPECT_FALSE(measure_sample(context, with("{every: 64}"), 12)) << "half the landscape";
  EXPECT_FALSE(measure_sample(context, with("{every: 1000}"), 4)) << "too few fires";
  EXPECT_EQ(warnings(), "");
}

TEST_F(Library, RunsTwiceInMemoryAndAgreesWithTheProgram) {
  // The target error burns the fires in several stages, each of which reorders the plan's list.
  const Words settings{"ignitions={random: 600}", "output.flame_length=true", "output.target_error=40%"};
  const std::ptrdiff_t files = count_files();
  const Inputs inputs = open_inputs(context, load(settings));
  MemoryWindCache solves;
  const RunResult first = run(context, inputs, {{.wind_cache = &solves}});
  const RunResult second = run(context, inputs, {{.wind_cache = &solves}});
  EXPECT_EQ(count_files(), files);
  int has_mpi = 1;
  MPI_Initialized(&has_mpi);
  EXPECT_EQ(has_mpi, 0);
  EXPECT_EQ(first.summary["wind"]["solves"], 1);
  EXPECT_EQ(second.summary["wind"]["solves"], 0);

  run_program("run", settings);
  const nlohmann::json summary = read_summary(scratch / "out");
  const auto listed = parse_csv(read_file(scratch / "out/fires.csv"));
  for (const RunResult* result : {&first, &second}) {
    EXPECT_GT(result->totals.spread, 0);
    EXPECT_EQ(result->totals.burned_cells, summary["burned_cells"].get<std::int64_t>());
    EXPECT_EQ(result->relative_error, summary["relative_error"].get<double>());
    for (const char* name : {"burn_probability", "standard_error", "conditional_flame_length"})
      expect_as_written(result->read_map(name, inputs.grid().box()), name);
    expect_as_written(result->read_counts({100, 90, 290, 270}), "burn_count");
    std::vector<double> cells;
    for (const FireRecord& fire : result->tally->records({0, 600}).fires)
      cells.push_back(static_cast<double>(fire.cells));
    EXPECT_EQ(cells, listed.at("cells"));
  }
  EXPECT_THAT(refusal_of([&] { std::ignore = first.read_map("heat", {0, 0, 1, 1}); }),
              ::testing::HasSubstr("no map named heat"));
  EXPECT_THAT(refusal_of([&] { std::ignore = first.read_counts({0, 0, 301, 1}); }),
              ::testing::HasSubstr("beyond the map"));
}

TEST_F(Library, WritesAFolderOnceAndReadsItsMaps) {
  const Words settings{"ignitions.every=30", "wind={model: uniform}"};
  run_program("run", settings);
  const Inputs inputs = open_inputs(context, load(settings));
  EXPECT_FALSE(run(context, inputs, {{scratch / "own"}}).was_done);
  EXPECT_TRUE(same_answer(scratch / "own", scratch / "out"));
  const RunResult result = run(context, inputs, {{scratch / "own"}});
  EXPECT_TRUE(result.was_done);
  expect_as_written(result.read_map("burn_probability", {10, 20, 280, 260}), "burn_probability");
  expect_as_written(result.read_counts(result.grid.box()), "burn_count");
}

TEST_F(Library, MapsBehaviourAndWindInMemory) {
  const Maps maps = behavior(context, open_inputs(context, load({}, Purpose::behavior)));
  run_program("behavior", {});
  EXPECT_EQ(maps.size(), 6U);
  for (const auto& [name, map] : maps) expect_as_written(map, name);

  const WindResult solved = wind(context, open_inputs(context, load({}, Purpose::wind)));
  run_program("wind", {});
  const Raster<double> written = read_raster(scratch / "out/wind_speed.tif");
  ASSERT_EQ(solved.field.velocity_ms.box(), written.box());
  for_each_cell(written.box(), [&](Cell column) {
    if (solved.field.mapped[column] == 0) return;
    EXPECT_NEAR(length(widen(solved.field.velocity_ms[column])), written[column], 1e-5);
  });
  EXPECT_NEAR(solved.fastest_ms, std::ranges::max(written.values()), 1e-5);
}

TEST_F(Library, RefusesTheWrongPurposeAndSeveralRanksWithNoFolder) {
  const Inputs for_wind = open_inputs(context, load({}, Purpose::wind));
  EXPECT_THAT(refusal_of([&] { run(context, for_wind); }), ::testing::HasSubstr("another operation"));
  EXPECT_THAT(refusal_of([&] { wind(context, for_wind, {.cross_check = true}); }),
              ::testing::HasSubstr("PETSc needs MPI"));
  const LoadedCase loaded = load({});
  run_as_thread_ranks(2, [&](Communicator& comm) {
    RecordingObserver own;
    Context rank{comm, {}, own};
    const Inputs inputs = open_inputs(rank, loaded);
    EXPECT_THAT(refusal_of([&] { run(rank, inputs); }), ::testing::HasSubstr("need an output folder"));
  });
}

TEST_F(Library, WarnsOfKeysThatDoNotAct) {
  using ::testing::HasSubstr;
  const std::string formula = "{rate: 5, length_to_breadth: 2}";
  EXPECT_EQ(warnings_on({"landscape={file: land.tif, fuel: 102}", "fire.rate_factors={102: 2}",
                         "wind.output_height=6.096 m", "output.target_error=5%"}),
            "");
  EXPECT_EQ(warnings_on({"wind.output_height=10m"}, Purpose::wind), "");
  EXPECT_THAT(warnings_on({"wind.output_height=10m"}), HasSubstr("wind.output_height acts only in"));
  EXPECT_THAT(warnings_on({"output.target_error=5%", "ignitions={random: 5, only: 3}"}),
              HasSubstr("output.target_error does not act with ignitions.only"));
  // Only the open landscape shows that there is no canopy.
  scratch.write_raster("flat.tif", utm_grid(300, 270, 650000), {constant(100)});
  EXPECT_THAT(warnings_on({"landscape={file: flat.tif, fuel: 102}", "weather.foliar_moisture=80"}),
              HasSubstr("weather.foliar_moisture acts only on crown fire"));
  const std::string absent =
      warnings_on({"landscape={file: land.tif, fuel: 102}", "fire.rate_factors={1: 2, 2: 2}",
                   "fire.formulas={102: " + formula + ", 300: " + formula + "}"});
  EXPECT_THAT(absent, HasSubstr("fire.rate_factors does not act for 1, 2, which"));
  EXPECT_THAT(absent, HasSubstr("fire.formulas does not act for 300, which"));
}

TEST_F(Library, CalibratesInMemoryAndWarnsThatOutputDoesNotAct) {
  scratch.write("sizes.csv", "area_ha\n2\n5\n11\n12\n20\n");
  Words settings{"ignitions={random: 100}", "wind={model: uniform}"};
  const CalibrationResult fit = calibrate(context, load(settings), scratch / "sizes.csv");
  EXPECT_DOUBLE_EQ(fit.historical_mean_ha, 10);
  double weight = 0;
  for (const auto& [duration_s, share] : fit.weight_by_duration_s) weight += share;
  EXPECT_NEAR(weight, 1, 1e-3);
  EXPECT_THAT(warnings(), ::testing::Not(::testing::HasSubstr("does not act")));
  settings.emplace_back("output.flame_length=true");
  EXPECT_EQ(calibrate(context, load(settings), scratch / "sizes.csv").weight_by_duration_s,
            fit.weight_by_duration_s);
  EXPECT_THAT(warnings(), ::testing::HasSubstr("output does not act in a calibration"));
}

}  // namespace
}  // namespace burnscape::test
