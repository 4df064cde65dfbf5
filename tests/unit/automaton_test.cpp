#include <gtest/gtest.h>

#include <queue>

#include "kernels/automaton/automaton_kernels.hpp"
#include "plan/ignition_lattice.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/spread/metric_store.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

SpreadProblem as_automaton(SpreadProblem problem, const AutomatonSettings& settings = {}) {
  problem.method = FireMethod::automaton;
  problem.automaton = settings;
  return problem;
}

TEST(Automaton, ShapesRankAsInThePaper) {
  const ComputedLandscape plain({181, 181, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 102}; });
  const Cell origin{90, 90};
  for (const double from_deg : {13, 102, 233, 325}) {
    SpreadProblem problem = dry_problem(plain, 45, from_deg, 0);
    problem.duration_s = duration_of_run(problem, origin, 80);
    const ExactEllipse exact(problem, origin);
    const double moore =
        exact.overlap(burn_from(as_automaton(problem, {.neighbours = 8, .jitter = 0}), origin));
    const double extended = exact.overlap(burn_from(as_automaton(problem, {.jitter = 0}), origin));
    const double randomised = exact.overlap(burn_from(as_automaton(problem), origin));
    EXPECT_LT(moore, extended) << from_deg;
    EXPECT_LT(extended, randomised) << from_deg;
    EXPECT_LT(randomised, exact.overlap(burn_from(problem, origin))) << from_deg;
  }
}

/// Returns arrival times in ticks by Dijkstra's algorithm, over the automaton's sources and neighbourhood.
Raster<double> shortest_ticks(const SpreadProblem& problem, Cell origin) {
  const Box grid = problem.landscape->grid().box();
  const Raster<TravelTimeMetric> metrics = MetricStore(problem, 1 << 26).read(grid.grown(automaton_reach));
  const auto source = [&](Cell cell) {
    return Vec2f{static_cast<float>(cell.column), static_cast<float>(cell.row)} +
           local_source(problem.seed, cell, problem.automaton.jitter);
  };
  Raster<double> ticks(grid, 1e30);
  std::priority_queue<std::pair<double, std::int64_t>> earliest;
  earliest.emplace(0, grid.index_of(origin));
  for (; !earliest.empty(); earliest.pop()) {
    const double now = -earliest.top().first;
    const Cell cell = grid.cell_at(earliest.top().second);
    if (ticks[cell] <= now) continue;
    ticks[cell] = now;
    for_each_cell(Box::of({0, 0}).grown(automaton_reach), [&](Cell step) {
      if (step == Cell{} || !is_open(&metrics[cell], metrics.box().width(), step)) return;
      const Cell target{cell.column + step.column, cell.row + step.row};
      const Vec2f way = source(target) - source(cell);
      earliest.emplace(-now - metrics[cell].ticks(way.x, way.y), grid.index_of(target));
    });
  }
  return ticks;
}

TEST(Automaton, ConvergesToShortestPathsOverItsSources) {
  const auto landscape = synthetic::patchy_landscape({220, 160, 30, 9});
  const Cell origin{50, 80};
  SpreadProblem problem = as_automaton(dry_problem(*landscape, 30, 265, 9 * units::hour));
  const Raster<double> exact = shortest_ticks(problem, origin);
  std::vector<double> mismatches;
  for (const double step : {1.0, 0.25, 0.0625, 0.015625}) {
    problem.automaton.step = step;
    const Raster<float> arrival = burn_from(problem, origin);
    double burned = 0;
    double wrong = 0;
    for_each_cell(arrival.box(), [&](Cell cell) {
      const bool expected = exact[cell] <= problem.duration_ticks();
      burned += expected ? 1 : 0;
      wrong += expected != (arrival[cell] >= 0) ? 1 : 0;
    });
    ASSERT_GT(burned, 3000);
    mismatches.push_back(wrong / burned);
    std::cout << "step " << step << ": " << wrong << " of " << burned << " cells differ\n";
  }
  EXPECT_TRUE(std::ranges::is_sorted(mismatches, std::greater<>()));
  EXPECT_LT(mismatches.back(), mismatches.front() / 10);
  EXPECT_LT(mismatches.back(), 0.002);
}

TEST(Automaton, MappingsAndThreadsGiveOneAnswerAndTheSeedAnother) {
  // The landscape is long enough for fires to outgrow their first window.
  const auto landscape = synthetic::patchy_landscape({330, 30, 30, 4, 300, true});
  const Box grid = landscape->grid().box();
  SpreadProblem problem = as_automaton(dry_problem(*landscape, 50, 270, 8 * units::hour), {.step = 1});
  const IgnitionLattice ignitions(grid, IgnitionGrid{4, 20}, 40);
  const auto burn = [&](int threads) {
    return burn_all(*make_automaton_engine(nullptr, 0, problem, {threads, true}), ignitions);
  };
  const Tally expected = burn(1);
  EXPECT_GT(std::ranges::max(expected.arrivals, {},
                             [](const ArrivalTimes& fire) { return fire.minutes.box().width(); })
                .minutes.box()
                .width(),
            100);
  for (const AutomatonMapping mapping :
       {AutomatonMapping::grid, AutomatonMapping::box, AutomatonMapping::front}) {
    problem.automaton.mapping = mapping;
    EXPECT_EQ(difference(burn(2), expected, grid), "");
  }
  problem.seed = 2;
  EXPECT_NE(difference(burn(2), expected, grid), "");
}

}  // namespace
}  // namespace burnscape::test
