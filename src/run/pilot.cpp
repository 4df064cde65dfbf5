#include "run/pilot.hpp"

#include <numbers>

#include "comm/collectives.hpp"
#include "run/fire_phase.hpp"
#include "solvers/spread/engine_choice.hpp"
#include "solvers/spread/link_store.hpp"

namespace burnscape {
namespace {

/// Listed ignitions may lie mostly off the land, so many of their batches are looked at.
constexpr int max_listed_candidates = 100'000;
/// Under `history`, each candidate costs the drawing of its zone's seasons.
constexpr int max_history_candidates = 24;
constexpr int max_samples = 96;
/// Batches of large fires are slow and vary most, so a longer job gets a longer pilot.
constexpr double shortest_pilot_s = 1.5;
constexpr double longest_pilot_s = 8;
constexpr double brief_pilot_s = 0.1;
constexpr double pilot_share = 0.15;
constexpr int pilot_side_columns = 80;
/// Matching stations takes about this many solves.
constexpr double solves_for_stations = 4;

double link_seconds_per_cell(const SpreadProblems& problems, const Products& products,
                             const FireBatch& batch) {
  // Built side by side, tiles share the reading and the behaviour of their margins, as they do in a run.
  const Box tiles = intersection(Box::of(link_tiling.tile_of(batch.front().origin())).grown(1),
                                 link_tiling.tiles_over(problems.front().landscape->grid().box()));
  LandTiles land(*problems.front().landscape, 10'000'000);
  LinkStore<std::uint32_t> links(problems, land, 40'000'000, products.has_flames());
  const Stopwatch watch;
  for_each_cell(tiles, [&](Cell tile) { links.tile(tile, batch.front().scenario); });
  return 0.6 * watch.seconds() / static_cast<double>(link_tiling.cells_of(tiles).area());
}

}  // namespace

BatchSample sample_batches(Communicator& comm, FirePlan& plan, Sampling sampling) {
  const std::int64_t count = plan.open_stage(comm, {0, plan.passes()});
  const std::int64_t candidates =
      std::min<std::int64_t>(count, sampling == Sampling::listed    ? max_listed_candidates
                                    : sampling == Sampling::history ? max_history_candidates
                                                                    : max_samples);
  std::deque<Range> tasks;
  for (std::int64_t candidate = 0; comm.is_root() && candidate < candidates; ++candidate)
    tasks.push_back({candidate * count / candidates, candidate * count / candidates + 1});
  tasks = plan.fetch(comm, std::move(tasks), candidates);
  BatchSample samples;
  on_root(comm, [&] {
    const auto tried = static_cast<double>(tasks.size());
    std::erase_if(tasks, [&](Range task) { return plan.batch_at(task.begin).empty(); });
    const auto found = static_cast<double>(tasks.size());
    samples.batches_on_land = found * static_cast<double>(count) / tried;
    for (std::size_t sample = 0; sample < std::min<std::size_t>(max_samples, tasks.size()); ++sample) {
      const double place = std::fmod(0.5 + static_cast<double>(sample) * std::numbers::phi, 1);
      samples.batches.push_back(plan.batch_at(tasks[static_cast<std::size_t>(place * found)].begin));
    }
  });
  return samples;
}

void pilot_fires(const SpreadProblems& problems, const BatchSample& samples, const Products& products,
                 const MemoryPlan& memory, JobSize& size, bool is_brief) {
  BurnOptions options = options_within(memory, 1);
  options.tally_bytes = SIZE_MAX;
  options.products = products;
  const std::unique_ptr<SpreadEngine> engine = make_engine(problems, options);
  const auto seconds_for = [&](const FireBatch& batch) {
    const Stopwatch watch;
    burn_within(memory, [&] { burn_each(*engine, {&batch, 1}); });
    return watch.seconds();
  };
  double taken = 0;
  double fires = 0;
  double linked = 0;
  const Stopwatch watch;
  for (const FireBatch& batch : samples.batches) {
    const SpreadProblem& problem = problems.of(batch);
    const double cold_s = seconds_for(batch);
    // A second time, the landscape has been read, and any links that the engine keeps have been made.
    const bool is_travel_time = problem.method == FireMethod::travel_time;
    const double warm_s = is_travel_time ? std::min(cold_s, seconds_for(batch)) : cold_s;
    double cells = 0;
    for (const FireRecord& fire : engine->take_tally().fires) {
      cells += static_cast<double>(fire.cells) / static_cast<double>(batch.size()) / (is_travel_time ? 2 : 1);
      size.cells_per_fire += (static_cast<double>(fire.cells) - size.cells_per_fire) / ++fires;
    }
    size.sweep_s += warm_s;
    size.slowest_cluster_s = std::max(size.slowest_cluster_s, cold_s);
    // A lone fire makes its links each time, so its first time is longer only by the reading, which fires
    // share.
    if (is_travel_time && !problem.varies() &&
        choose_engine(batch, !problem.changes, std::max(cells, 1.0)) != EngineChoice::lone_front) {
      size.unshared_link_s += cold_s - warm_s;
      const auto periods = static_cast<double>(problem.periods_to_end(0).size());
      if (linked < 8)
        size.link_s_per_cell +=
            (periods * link_seconds_per_cell(problems, products, batch) - size.link_s_per_cell) / ++linked;
    }
    ++taken;
    const double whole_s = size.sweep_s * samples.batches_on_land / taken;
    if (watch.seconds() >
        (is_brief ? brief_pilot_s : std::clamp(pilot_share * whole_s, shortest_pilot_s, longest_pilot_s)))
      break;
  }
  size.sweep_s *= samples.batches_on_land / std::max(taken, 1.0);
  size.unshared_link_s *= samples.batches_on_land / std::max(taken, 1.0);
}

double pilot_wind(Communicator& alone, const WindJob& whole, const DataMask& data_mask) {
  const std::span<const TileFacts> tiles = data_mask.tiles().values();
  const auto middle = tiles.begin() + std::ssize(tiles) / 2;
  const auto is_land = [](TileFacts tile) { return tile.any_mapped; };
  const auto found = std::any_of(middle, tiles.end(), is_land) ? std::find_if(middle, tiles.end(), is_land)
                                                               : std::ranges::find_if(tiles, is_land);
  const Grid& mesh = whole.inputs.mesh;
  const Box tile = storage_tiling.cells_of(data_mask.tiles().box().cell_at(found - tiles.begin()));
  const Box under = columns_under(tile, mesh, whole.landscape.grid());
  const int west = std::max(0, std::min(under.west, mesh.columns - pilot_side_columns));
  const int north = std::max(0, std::min(under.north, mesh.rows - pilot_side_columns));
  const WindInputs inputs{mesh.part(
      intersection({west, north, west + pilot_side_columns, north + pilot_side_columns}, mesh.box()))};

  const Weather breeze{.wind_speed_ms = 5};
  Observer quiet;
  const Stopwatch watch;
  find_wind(alone, RowPartition({0, inputs.mesh.rows}), Executor(),
            {whole.landscape, breeze, whole.settings, inputs}, quiet);
  return watch.seconds() / static_cast<double>(inputs.mesh.box().area()) *
         (whole.inputs.stations.empty() ? 1 : solves_for_stations);
}

}  // namespace burnscape
