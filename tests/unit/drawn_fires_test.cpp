#include <gtest/gtest.h>

#include <mutex>
#include <random>
#include <set>

#include "base/hash.hpp"
#include "plan/load_balancer.hpp"
#include "run/drawn_fires.hpp"
#include "run/fire_draw.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape::test {
namespace {

constexpr Box drawn_grid{0, 0, 5000, 3000};

/// Returns a rank's part of the same fires, whatever the ranks.
FireSlices scattered_fires(Communicator& comm, int count) {
  std::mt19937 random(6);
  FireSlices fires{count};
  for (int number = 0; number < count; ++number) {
    if (number % FireSlices::fires_in_slice == 0) fires.slices.emplace_back();
    const DrawnFire fire{drawn_grid.cell_at(static_cast<std::int64_t>(random() % drawn_grid.area())), number,
                         static_cast<int>(random() % 3)};
    if (FireSlices::keeper_of(std::ssize(fires.slices) - 1, comm) == comm.rank())
      fires.slices.back().push_back(fire);
  }
  return fires;
}

DrawnFires plan_of_scattered(Communicator& comm, int count) {
  const Weather weather{.scenarios = {{1, 5}, {1, 6}, {1, 7}}};
  return {comm,        scattered_fires(comm, count), drawn_grid, {}, ScenarioTable(weather),
          batch_lanes, [](std::size_t /*bytes*/) {}};
}

TEST(DrawnFires, AnyStagesHoldEachFireOnceAndTheFirstPassesTheFirstFires) {
  run_as_thread_ranks(1, [](Communicator& comm) {
    std::mt19937 random(6);
    const std::vector<DrawnFire> fires = scattered_fires(comm, 5000).slices.front();
    DrawnFires plan = plan_of_scattered(comm, 5000);
    std::set<std::int64_t> burned;
    for (Range stage; stage.end < plan.passes();) {
      stage = {stage.end,
               std::min<std::int64_t>(plan.passes(), stage.end + 1 + static_cast<int>(random() % 5))};
      for (std::int64_t task = plan.open_stage(comm, stage); task-- > 0;) {
        const FireBatch batch = plan.batch_at(task);
        for (const Ignition& fire : batch) {
          ASSERT_TRUE(burned.insert(fire.number).second);
          ASSERT_EQ(fire.origin(), fires[fire.number].cell);
          ASSERT_EQ(fire.scenario, batch.front().scenario);
        }
      }
      EXPECT_EQ(*burned.rbegin() + 1, std::ssize(burned));
      EXPECT_DOUBLE_EQ(plan.share(static_cast<int>(stage.end)) * 5000, static_cast<double>(burned.size()));
    }
  });
}

/// Returns the ids in each task of a late stage. Each rank asks for every so many runs of tasks, from the
/// last to the first, and fetches only a few at a time.
std::map<std::int64_t, std::set<std::int64_t>> tasks_on(int ranks) {
  std::map<std::int64_t, std::set<std::int64_t>> ids;
  std::mutex adding;
  run_as_thread_ranks(ranks, [&](Communicator& comm) {
    constexpr std::int64_t run = 70;
    DrawnFires plan = plan_of_scattered(comm, 150'000);
    const std::int64_t tasks = plan.open_stage(comm, {3, plan.passes()});
    std::deque<Range> queue;
    for (std::int64_t first = run * comm.rank(); first < tasks; first += run * ranks)
      queue.push_front({first, std::min(first + run, tasks)});
    while (max_over_ranks(comm, std::ssize(queue)) > 0) {
      for (const Range ready : plan.fetch(comm, queue, 100)) {
        const std::scoped_lock lock(adding);
        for (std::int64_t task = ready.begin; task < ready.end; ++task) {
          EXPECT_EQ(take_front(queue, 1).begin, task);
          for (const Ignition& fire : plan.batch_at(task)) ids[task].insert(fire.number);
        }
      }
    }
    EXPECT_EQ(plan.find_fire(comm, 149'999).value_or(Ignition{}).number, 149'999);
    EXPECT_FALSE(plan.find_fire(comm, 150'000));
  });
  return ids;
}

TEST(DrawnFires, TasksAreTheSameWhicheverRankKeepsOrBurnsThem) {
  const auto alone = tasks_on(1);
  EXPECT_GT(alone.size(), 4000U);
  for (const int ranks : {2, 5, 19}) EXPECT_TRUE(tasks_on(ranks) == alone) << ranks;
}

/// Returns the digest of some fires that are drawn where a third of the ground can burn, and the most that a
/// rank holds.
std::pair<std::uint64_t, std::int64_t> drawn_on(int ranks, std::size_t cache_bytes, std::int64_t count) {
  const ComputedLandscape land(Grid{.columns = 700, .rows = 300, .cell_m = 30}, [](Cell cell) {
    return LandCell{Ground::mapped, cell.column % 3 == 0 ? 1 : 99};
  });
  DataMask mask(land.grid().box());
  for (TileFacts& tile : mask.tiles().values()) tile.any_mapped = true;
  const Weather weather{.scenarios = {{1, 5}, {1, 6}}};
  const ScenarioTable scenarios(weather);
  const StopCondition never_stop;
  std::pair<std::uint64_t, std::int64_t> found;
  run_as_thread_ranks(ranks, [&](Communicator& comm) {
    const FireSlices fires =
        draw_fires(comm, {land, mask, {}, {}, scenarios, 7, cache_bytes, never_stop}, count);
    Digest digest;
    fires.for_each(comm, [&, next = 0](const DrawnFire& fire) mutable {
      ASSERT_TRUE(fire.number == next++ && fire.cell.column % 3 == 0);
      digest.add(fire.cell).add(fire.scenario);
    });
    std::int64_t held = 0;
    for (const std::vector<DrawnFire>& slice : fires.slices) held += std::ssize(slice);
    held = max_over_ranks(comm, held);
    if (comm.is_root()) found = {digest.value(), held};
  });
  return found;
}

TEST(DrawnFires, RanksShareTheSameDrawsInAnyMemory) {
  constexpr std::int64_t many = 3 * FireSlices::fires_in_slice;
  const auto [digest, held] = drawn_on(1, 100'000'000, many);
  EXPECT_EQ(drawn_on(1, 0, many), std::pair(digest, held));
  EXPECT_EQ(drawn_on(3, 0, many), std::pair(digest, held / 3));
  EXPECT_EQ(drawn_on(2, 0, 5000), drawn_on(1, 100'000'000, 5000));
}

TEST(SeasonCalendar, HasPoissonsMeanAndVariance) {
  constexpr int seasons = 40000;
  const SeasonCalendar calendar(seasons, 3.5, 9);
  double squares = 0;
  for (int season = 0; season < seasons; ++season)
    squares += std::pow(
        static_cast<double>(calendar.fires_in_first(season + 1) - calendar.fires_in_first(season)) - 3.5, 2);
  EXPECT_NEAR(static_cast<double>(calendar.fires_in_first(seasons)) / seasons, 3.5, 0.04);
  EXPECT_NEAR(squares / seasons, 3.5, 0.1);
}

}  // namespace
}  // namespace burnscape::test
