#include <gtest/gtest.h>

#include <queue>

#include "kernels/fire/automaton_kernels.hpp"
#include "plan/ignition_lattice.hpp"
#include "solvers/fire/automaton_burner.hpp"
#include "solvers/fire/pace_store.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

FireModel as_automaton(FireModel model, const AutomatonSettings& settings = {}) {
  model.method = FireMethod::automaton;
  model.automaton = settings;
  return model;
}

TEST(Automaton, ShapesRankAsInThePaper) {
  const ComputedLandscape plain({181, 181, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 102}; });
  const Cell origin{90, 90};
  for (const double from_deg : {13, 102, 233, 325}) {
    FireModel model = dry_model(plain, 45, from_deg, 0);
    model.duration_s = duration_of_run(model, origin, 80);
    const ExactEllipse exact(model, origin);
    const double moore =
        exact.overlap(burn_from(as_automaton(model, {.neighbours = 8, .jitter = 0}), origin));
    const double extended = exact.overlap(burn_from(as_automaton(model, {.jitter = 0}), origin));
    const double randomised = exact.overlap(burn_from(as_automaton(model), origin));
    EXPECT_LT(moore, extended) << from_deg;
    EXPECT_LT(extended, randomised) << from_deg;
    EXPECT_LT(randomised, exact.overlap(burn_from(model, origin))) << from_deg;
  }
}

/// Dijkstra's algorithm over the automaton's sources and neighbourhood.
Raster<double> shortest_ticks(const FireModel& model, Cell origin) {
  const Box grid = model.landscape->grid().box();
  const Raster<Pace> paces = PaceStore(model, 1 << 26).read(grid.grown(automaton_reach));
  const auto source = [&](Cell cell) {
    return Vec2f{static_cast<float>(cell.column), static_cast<float>(cell.row)} +
           local_source(model.seed, cell, model.automaton.jitter);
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
      if (step == Cell{} || !is_open(&paces[cell], paces.box().width(), step)) return;
      const Cell target{cell.column + step.column, cell.row + step.row};
      const Vec2f way = source(target) - source(cell);
      earliest.emplace(-now - paces[cell].ticks(way.x, way.y), grid.index_of(target));
    });
  }
  return ticks;
}

TEST(Automaton, ConvergesToShortestPathsOverItsSources) {
  const auto landscape = synthetic::patchy_landscape({220, 160, 30, 9});
  const Cell origin{50, 80};
  FireModel model = as_automaton(dry_model(*landscape, 30, 265, 9 * units::hour));
  const Raster<double> exact = shortest_ticks(model, origin);
  std::vector<double> mismatches;
  for (const double step : {1.0, 0.25, 0.0625, 0.015625}) {
    model.automaton.step = step;
    const Raster<float> arrival = burn_from(model, origin);
    double burned = 0;
    double wrong = 0;
    for_each_cell(arrival.box(), [&](Cell cell) {
      const bool expected = exact[cell] <= model.duration_ticks();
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
  // Long enough for fires to outgrow their first window.
  const auto landscape = synthetic::patchy_landscape({330, 30, 30, 4, 300, true});
  const Box grid = landscape->grid().box();
  FireModel model = as_automaton(dry_model(*landscape, 50, 270, 8 * units::hour), {.step = 1});
  const IgnitionLattice ignitions(grid, IgnitionGrid{4, 20}, 40);
  const auto burn = [&](int threads) {
    return burn_all(*make_automaton_burner(nullptr, 0, model, {threads, true}), ignitions);
  };
  const Tally expected = burn(1);
  EXPECT_GT(std::ranges::max(expected.arrivals, {},
                             [](const ArrivalTimes& fire) { return fire.minutes.box().width(); })
                .minutes.box()
                .width(),
            100);
  for (const AutomatonMapping mapping :
       {AutomatonMapping::grid, AutomatonMapping::box, AutomatonMapping::front}) {
    model.automaton.mapping = mapping;
    EXPECT_EQ(difference(burn(2), expected, grid), "");
  }
  model.seed = 2;
  EXPECT_NE(difference(burn(2), expected, grid), "");
}

}  // namespace
}  // namespace burnscape::test
