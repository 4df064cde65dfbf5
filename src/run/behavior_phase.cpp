#include "run/behavior_phase.hpp"

#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "model/fires.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr int senders_at_once = 8;

BehaviorCell behavior_of(const HeadFire& fire, const LandCell& land) {
  if (land.ground == Ground::no_data) {
    return {no_data_value, no_data_value, no_data_value, no_data_value, no_data_value, no_data_value};
  }
  const auto if_known = [&](double value) {
    return fire.intensity_w_m == unknown_intensity ? no_data_value : static_cast<float>(value);
  };
  const float direction_deg = type_of(fire) == FireType::none
                                  ? 0
                                  : math::bearing_deg(turn_from_grid(widen(fire.heading), widen(land.north)));
  return {static_cast<float>(fire.rate_ms * units::minute),
          direction_deg,
          fire.length_to_breadth,
          if_known(fire.intensity_w_m / 1000),
          if_known(flame_length_m(fire.intensity_w_m, fire.crowns)),
          static_cast<float>(type_of(fire))};
}

void add_moistures(const DeadMoistures& conditioned, const Raster<LandCell>& land, Box part,
                   View<BehaviorCell> cells) {
  for_each_run(land, part, [&](Cell first, const LandRun& run, int count) {
    const MoistureRun dead = conditioned(run);
    for (int lane = 0; lane < count; ++lane) {
      if (run.has_data()[lane] == 0) continue;
      BehaviorCell& cell = cells[{first.column + lane, first.row}];
      cell.dead_1h_pct = 100 * dead.dead_1h[lane];
      cell.dead_10h_pct = 100 * dead.dead_10h[lane];
      cell.dead_100h_pct = 100 * dead.dead_100h[lane];
    }
  });
}

std::vector<BehaviorCell> behavior_over(const SpreadProblem& problem, const DeadMoistures& conditioned,
                                        Box box, int threads) {
  if (box.empty()) return {};
  const Raster<LandCell> land = problem.landscape->read(box);
  std::vector<BehaviorCell> cells(box.area());
  constexpr Tiling parts{64};
  const Box places = parts.tiles_over(box);
  parallel_for(threads, places.area(), [&](std::int64_t index) {
    const Box part = intersection(parts.cells_of(places.cell_at(index)), box);
    problem.for_each_head_fire(land, part, [&](const CellSite& site, const HeadFire& fire) {
      cells[box.index_of(site.cell)] = behavior_of(fire, site.land);
    });
    if (conditioned) add_moistures(conditioned, land, part, {cells.data(), box});
  });
  return cells;
}

}  // namespace

void map_behavior(Communicator& comm, const SpreadProblem& problem, const DeadMoistures& conditioned,
                  const DataMask& data_mask, int threads,
                  const std::function<void(View<const BehaviorCell>)>& write, Observer& observer) {
  const TileOwners owners(problem.landscape->grid().box(), comm.size());
  const auto tile_of = [&](int rank, std::int64_t round) {
    const Box tile = owners.tile(rank, round);
    return data_mask.any_mapped(tile) ? tile : Box{};
  };
  for (std::int64_t round = 0; round < owners.rounds(); ++round) {
    std::vector<BehaviorCell> cells;
    agree_on_errors(
        comm, [&] { cells = behavior_over(problem, conditioned, tile_of(comm.rank(), round), threads); });
    // Ranks send a few at a time, so that the root holds no more than a few tiles.
    for (int first = 0; first < comm.size(); first += senders_at_once) {
      const Range senders{first, std::min(first + senders_at_once, comm.size())};
      const std::vector<BehaviorCell> arrived =
          gather_to_root(comm, senders.contains(comm.rank()) ? cells : std::vector<BehaviorCell>());
      on_root(comm, [&] {
        const BehaviorCell* next = arrived.data();
        for (int rank = first; rank < senders.end; ++rank) {
          const Box box = tile_of(rank, round);
          if (!box.empty()) write({next, box});
          next += box.area();
        }
      });
    }
    observer.advance(static_cast<double>(round + 1) / static_cast<double>(owners.rounds()));
  }
}

}  // namespace burnscape
