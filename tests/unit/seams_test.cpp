#include <gtest/gtest.h>

#include <random>

#include "kernels/device/simd_target.hpp"
#include "model/cell_index.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/backend.hpp"
#include "run/wind_phase.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

/// Returns a dry, windy case with crown fire and embers, whose stream has a row every 20 minutes.
Case streamed_case(const std::vector<double>& wind_from_deg) {
  Case settings{.weather = {.moisture = {{0, {0.03, 0.04, 0.05, 0.4, 0.6}}}, .stream = WeatherStream{}},
                .fire = {.crown = CrownMethod::finney, .spot_probability = 0.2}};
  for (int row = 0; row < std::ssize(wind_from_deg); ++row) {
    settings.weather.stream->timestamps_s.push_back(1200.0 * row);
    settings.weather.stream->rows.push_back(
        {.wind_speed_ms = 12, .wind_from_deg = wind_from_deg[row], .air = {row}});
  }
  return settings;
}

/// Burns every batch once in each scenario, with the scenarios interleaved, and with every product.
Tally burn_interleaved(const SpreadProblems& problems, int threads) {
  const Box grid = problems.front().landscape->grid().box();
  const CellIndex assets(IgnitionLattice(grid, IgnitionsEvery{7}).cells_within(grid));
  const BurnOptions options{.threads = threads,
                            .keep_arrivals = true,
                            .products = {{.weight = 0, .squares = 1, .flames = 3, .sources = 2, .count = 6},
                                         {2, {60, 300}},
                                         &assets,
                                         {300, 900, 1800}}};
  const IgnitionLattice ignitions(grid, IgnitionsEvery{9}, 8);
  const std::unique_ptr<SpreadEngine> engine = make_engine(problems, options);
  std::atomic<std::int64_t> next = 0;
  engine->burn([&]() -> std::optional<FireBatch> {
    const auto [index, scenario] = std::div(next++, std::int64_t{problems.size()});
    if (index >= ignitions.batch_count()) return std::nullopt;
    FireBatch batch = ignitions.batch(index);
    for (Ignition& fire : batch)
      fire = {fire.number * std::int64_t{problems.size()} + scenario, fire.cells, static_cast<int>(scenario)};
    return batch;
  });
  Tally tally = engine->take_tally();
  tally.sort_by_ignition();
  return tally;
}

TEST(EngineChoice, IsMadeForEachScenarioAndChangesNoProduct) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto landscape = synthetic::patchy_landscape({110, 80, 30, seed, 400, true});
    // The wind holds for an hour, in which only the temperature changes, and then turns.
    const double from_deg = 40 + 85.0 * static_cast<double>(seed);
    Case settings = streamed_case({from_deg, from_deg, from_deg, 10, 100});
    settings.weather.scenarios = {{.weight = 1, .duration_s = 3600, .start_s = 0},
                                  {.weight = 2, .duration_s = 6000, .start_s = 0},
                                  {.weight = 4, .duration_s = 1800, .start_s = 0}};
    const SpreadProblems problems = make_spread_problems(settings, ScenarioTable(settings.weather), true,
                                                         *landscape, uniform_wind(settings.weather));
    ASSERT_FALSE(problems[0].changes || problems[2].changes);
    ASSERT_TRUE(problems[1].changes);
    ASSERT_EQ(problems[1].periods_to_end(0).size(), 3);
    EXPECT_EQ(problems[2].links_from, problems[0].links_from);
    const Tally mixed = burn_interleaved(problems, 1 + static_cast<int>(seed));
    EXPECT_GT(mixed.embers.size(), 20);
    EXPECT_GT(mixed.hits.size(), 100);
    const auto as_changing = [&](int scenario) {
      SpreadProblem problem = problems[scenario];
      problem.changes = true;
      return problem;
    };
    const Tally by_periods = burn_interleaved({3, 1800, 6000, as_changing}, 1);
    EXPECT_EQ(difference(mixed, by_periods, landscape->grid().box()), "") << "seed " << seed;
    EXPECT_TRUE(mixed.embers == by_periods.embers) << "seed " << seed;
  }
}

TEST(EngineChoice, CountsTheAirAsAChangeOnlyForFormulas) {
  const auto landscape = synthetic::patchy_landscape({20, 20});
  Case settings = streamed_case({270, 270});
  settings.weather.duration_s = 2400;
  const auto changes = [&] {
    return make_spread_problems(settings, ScenarioTable(settings.weather), false, *landscape, {})
        .front()
        .changes;
  };
  EXPECT_FALSE(changes());
  settings.fire.formulas.emplace_back();
  EXPECT_TRUE(changes());
}

TEST(Accumulate, GivesTheSameSumsLaneByLaneAsAllAtOnce) {
  struct MapSums {
    std::map<std::pair<int, int>, std::uint64_t>& sums;
    int first_lane;
    void add_to_cell(Cell /*cell*/, int layer, std::uint64_t value) const { sums[{-1, layer}] += value; }
    void add_to_fire(int lane, int sum, std::uint64_t value) const {
      sums[{first_lane + lane, sum}] += value;
    }
  };
  const SumPlan plan{
      {.weight = 0, .squares = 1, .flames = 2, .count = 5}, {2, {100, 300}}, {3, {10, 50, 99}}};
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::array<std::uint16_t, batch_lanes> left{};
    std::array<std::uint16_t, batch_lanes> flames{};
    std::map<std::pair<int, int>, std::uint64_t> singly;
    std::uint32_t fires = 0;
    for (int lane = trial % 3; lane < batch_lanes; lane += 1 + static_cast<int>(random() % 6)) {
      left[lane] = 1 + random() % 100;
      flames[lane] = 1 + random() % 400;
      accumulate(CellBurn<std::uint16_t, 1>{{}, &left[lane], &flames[lane], 100, 1, fires++}, {3, 7}, plan,
                 MapSums{singly, lane});
    }
    std::map<std::pair<int, int>, std::uint64_t> together;
    accumulate(CellBurn<std::uint16_t, batch_lanes>{{}, left.data(), flames.data(), 100, fires}, {3, 7}, plan,
               MapSums{together, 0});
    EXPECT_EQ(singly, together);
    EXPECT_EQ((together[{-1, 1}]), 7 * fires * fires);
    EXPECT_EQ((together[{-1, 4}]), 3 * std::ranges::count_if(flames, [](int cm) { return cm >= 300; }));
  }
}

// The comparisons with Behave go through the table's double precision, and maps use single.
TEST(HeadFire, InSinglePrecisionIsThatInDouble) {
  std::mt19937 random(8);
  const auto uniform = [&](float high) { return std::uniform_real_distribution(0.0F, high)(random); };
  double worst = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const FireConventions conventions = trial % 2 == 0 ? FireConventions::flammap : FireConventions::behave;
    const std::span<const FuelModel> models = standard_fuel_models(conventions);
    const FuelModel& model = models[random() % models.size()];
    const Moisture moisture{0.02 + uniform(0.08F), 0.06, 0.08, 0.3 + uniform(1), 0.9};
    const Vec2f gradient = narrow(uniform(1) * math::toward(uniform(360)));
    const Vec2f wind_ms = narrow(uniform(20) * math::toward(uniform(360)));
    const Canopy trees{uniform(1), 20, uniform(6), uniform(0.3F)};
    const Rothermel rothermel{
        {}, {conventions, trial % 4 < 2 ? CrownMethod::finney : CrownMethod::scott_reinhardt}};
    const HeadFire single = rothermel.head_fire_in(
        Fuel{make_fuel_bed(model, moisture, conventions), make_crown_bed(moisture, conventions), true},
        gradient, trees, wind_ms);
    const HeadFireOf<double> exact = rothermel.head_fire_in<double>(
        {make_fuel_bed<double>(model, moisture, conventions), make_crown_bed<double>(moisture, conventions),
         true},
        widen(gradient), {trees.cover, trees.height_m, trees.base_height_m, trees.bulk_density_kg_m3},
        widen(wind_ms));
    ASSERT_EQ(single.active, exact.active);
    if (exact.rate_ms == 0) continue;
    worst = std::max({worst, std::fabs(single.rate_ms / exact.rate_ms - 1),
                      std::fabs(single.intensity_w_m / exact.intensity_w_m - 1),
                      std::fabs(single.length_to_breadth / exact.length_to_breadth - 1)});
  }
  std::cout << "worst difference " << worst << '\n';
  EXPECT_LT(worst, 1e-4);
}

// A GPU computes behaviour a cell at a time, and the CPU a run at a time.
TEST(HeadFire, OfARunHasTheBitsOfEachCellAlone) {
  const auto landscape = synthetic::patchy_landscape({61, 40, 30, 3, 900, true});
  const Box grid = landscape->grid().box();
  for (const double mesh_m : {11, 120}) {
    const Grid mesh{static_cast<int>(1700 / mesh_m), static_cast<int>(1300 / mesh_m), mesh_m, {}, ""};
    SurfaceWind wind(
        tabulate(mesh.box(),
                 [](Cell column) { return narrow(column.row % 19 * math::toward(31.0 * column.column)); }),
        mesh, landscape->grid());
    for (const FireOptions options : {FireOptions{FireConventions::flammap, CrownMethod::finney},
                                      {FireConventions::behave, CrownMethod::scott_reinhardt}}) {
      SpreadProblem problem =
          dry_problem(*landscape, 0, 0, 1, options.crown, [&](Box, const Conditions&) { return wind; });
      auto& model = std::get<Rothermel>(problem.behavior.model);
      model.options = options;
      int crowning = 0;
      problem.for_each_head_fire(
          landscape->read(grid), grid, [&](const CellSite& site, const HeadFire& fire) {
            ASSERT_EQ(site.wind_20ft_ms, wind.view().at(site.cell, site.land));
            if (site.land.ground != Ground::mapped) return;
            const HeadFire alone = model.head_fire(site);
            pair_fire_members(fire, alone, [](auto in_run, auto single) { ASSERT_EQ(in_run, single); });
            crowning += fire.crowns ? 1 : 0;
          });
      EXPECT_GT(crowning, 100);
    }
  }
}

// A model may give its own back rate. Points on the exact ellipse of one tick must then lie one tick away,
// and have the flame of the rate at which that ellipse moves along its normal.
TEST(HeadFire, WithItsOwnBackRateGivesTheExactEllipseAndItsFlames) {
  std::mt19937 random(5);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Vec2 heading = math::toward(uniform(0, 360));
    HeadFire fire{
        true, static_cast<float>(uniform(0.1, 2)), narrow(heading), static_cast<float>(uniform(1, 5)), 5e6,
        5e6};
    fire.back_rate_ms = static_cast<float>(uniform(0.02, 0.8)) * fire.rate_ms;
    const Vec2 gradient = uniform(0, 0.8) * math::toward(uniform(0, 360));
    const TravelTimeMetric metric = make_metric(fire, narrow(gradient), true, 1);
    const double major = (fire.rate_ms + fire.back_rate_ms) / 2;
    const double minor = major / fire.length_to_breadth;
    const double centre = fire.rate_ms - major;
    const Vec2 angle = math::toward(uniform(0, 360));
    const Vec2 on_ground =
        (centre + major * angle.x) * heading + minor * angle.y * Vec2{-heading.y, heading.x};
    const Vec2 uphill = unit(gradient);
    const Vec2f on_map =
        narrow(on_ground - (1 - 1 / std::hypot(1, length(gradient))) * dot(on_ground, uphill) * uphill);
    EXPECT_NEAR(metric.ticks(on_map.x, -on_map.y), 1, 2e-5);

    const Vec2 normal = unit({angle.x / major, angle.y / minor});
    const double share = (centre * normal.x + std::hypot(major * normal.x, minor * normal.y)) / fire.rate_ms;
    EXPECT_NEAR(make_flame_shape(fire).flame_cm(metric, on_map.x, -on_map.y),
                100 * surface_flame_m(static_cast<float>(share) * fire.intensity_w_m), 0.6);
  }
}

}  // namespace
}  // namespace burnscape::test
