#include "run/behavior_phase.hpp"

#include "model/fires.hpp"

namespace burnscape {
namespace {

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
          if_known(flame_length_m(fire.intensity_w_m, fire.crowns && !fire.byram_flames)),
          static_cast<float>(type_of(fire)),
          fire.crown_fraction,
          fire.rate_ms > 0 ? fire.intensity_w_m / (60'000 * fbp_heat * fire.rate_ms) : 0};
}

void add_moistures(const DeadMoistures& conditioned, const Raster<LandCell>& land,
                   Raster<BehaviorCell>& cells) {
  for_each_run(land, land.box(), [&](Cell first, const LandRun& run, int count) {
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

}  // namespace

Raster<BehaviorCell> behavior_over(const SpreadProblem& problem, const DeadMoistures& conditioned, Box box) {
  const Raster<LandCell> land = problem.landscape->read(box);
  Raster<BehaviorCell> cells(box);
  problem.for_each_head_fire(land, box, [&](const CellSite& site, const HeadFire& fire) {
    cells[site.cell] = behavior_of(fire, site.land);
  });
  if (conditioned) add_moistures(conditioned, land, cells);
  return cells;
}

}  // namespace burnscape
