#include "api/job_sizing.hpp"

#include "api/case_wind.hpp"
#include "io/results/map_fields.hpp"
#include "run/pilot.hpp"

namespace burnscape {
namespace {

/// Of the first solve's time, which also reads the terrain and assembles the matrix.
constexpr double further_solve_share = 0.5;

/// A wind of about the right strength that needs no solve.
WindSource unsolved_wind(const OpenedCase& opened) {
  const WindInputs& inputs = opened.wind_inputs;
  if (!inputs.stations.empty())
    return [wind = SurfaceWind(inputs.stations.front().velocity_ms)](
               Box /*cells*/, const Conditions& /*now*/) { return wind; };
  if (!opened.settings.wind.grids) return uniform_wind_20ft(opened.settings.weather);
  // A pilot runs on one thread, so the grids that it opened last need no lock.
  return [&opened, &mesh = inputs.mesh, number = -1, grids = std::shared_ptr<WindGrids>()](
             Box cells, const Conditions& now) mutable {
    if (std::exchange(number, now.wind_grid) != now.wind_grid)
      grids = std::make_shared<WindGrids>(opened.open_wind_grids(number));
    const Box inside = intersection(cells, opened.grid().box());
    const Grid part = mesh.part(columns_under(inside, mesh, opened.grid()));
    try {
      return SurfaceWind(grids->sample(part).velocity_ms, part, opened.grid());
    } catch (const ExpectedError&) {
      // These cells lie within a gap, which a whole patch fills.
      return SurfaceWind();
    }
  };
}

}  // namespace

JobSize size_job(const OpenedCase& opened) {
  const Case& settings = opened.settings;
  const DataMask& data_mask = opened.scan.data_mask;
  JobSize size{.cells = opened.scan.tiled_cells(),
               .read_s = opened.scan.core_seconds,
               .fires = opened.fires.count,
               .link_sets = opened.scenarios.distinct_conditions()};
  if (settings.wind.model == WindModel::terrain) {
    const WindJob job{*opened.landscape, settings.weather, settings.wind, opened.wind_inputs};
    const double seconds_per_column = pilot_wind(job, data_mask);
    const std::optional<int> reach =
        opened.purpose == Purpose::run ? std::optional(first_wind_reach) : std::nullopt;
    const Raster<PatchState> patches = wanted_patches(opened.patches, job, data_mask, reach);
    size.widest_patch = opened.patches.widest();
    size.wind_patches = std::ranges::count(patches.values(), PatchState::solved);
    size.wind_s = seconds_per_column * static_cast<double>(size.wind_patches * size.widest_patch.area()) *
                  (1 + further_solve_share * (WindFields(opened).count() - 1));
  }
  size.write = {2, measure_pack_seconds()};
  if (opened.purpose != Purpose::run) return size;
  const CaseFires& fires = opened.fires;
  size.write = write_cost_of(opened);
  pilot_fires(make_spread_problems(settings, opened.scenarios, fires.is_weighted(), *opened.landscape,
                                   unsolved_wind(opened), opened.local),
              *fires.plan, fires.products,
              opened.has_mesh()
                  ? opened.memory.holding(blend_bytes(opened.patches, WindFields(opened).count()))
                  : opened.memory,
              size);
  return size;
}

WriteCost write_cost_of(const OpenedCase& opened) {
  const std::size_t fields = map_fields(opened.settings.output, opened.fires.estimator(1)).size();
  return {static_cast<int>(fields) + (opened.fires.is_weighted() ? 2 : 1), measure_pack_seconds()};
}

}  // namespace burnscape
