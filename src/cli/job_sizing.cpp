#include "cli/job_sizing.hpp"

#include "run/pilot.hpp"

namespace burnscape {
namespace {

/// A wind of about the right strength that needs no solve.
WindSource unsolved_wind(const OpenedCase& opened) {
  const WindInputs& inputs = opened.wind_inputs;
  if (!inputs.stations.empty()) return everywhere(SurfaceWind(inputs.stations.front().velocity_ms));
  if (!opened.wind_grids) return uniform_wind_20ft(opened.settings.weather);
  return [&opened, &mesh = inputs.mesh](Box cells) {
    const Box inside = intersection(cells, opened.grid().box());
    const Grid part = mesh.part(columns_under(inside, mesh, opened.grid()));
    try {
      return SurfaceWind(opened.wind_grids->sample(part).velocity_ms, part, opened.grid());
    } catch (const ExpectedError&) {
      // These cells lie within a gap, which a whole patch fills.
      return SurfaceWind();
    }
  };
}

}  // namespace

JobSize size_job(const OpenedCase& opened) {
  const Case& settings = opened.settings;
  const Footprint& footprint = opened.survey.footprint;
  JobSize size{.cells = opened.survey.tiled_cells(),
               .read_s = opened.survey.core_seconds,
               .fires = opened.survey.fires};
  if (settings.wind.model == WindModel::terrain) {
    const WindJob job{*opened.landscape, settings.weather, settings.wind, opened.wind_inputs};
    const double seconds_per_column = pilot_wind(job, footprint);
    const std::optional<int> reach =
        opened.purpose == Purpose::run ? std::optional(first_wind_reach) : std::nullopt;
    const Raster<PatchState> patches = wanted_patches(opened.patches, job, footprint, reach);
    size.widest_patch = opened.patches.widest();
    size.wind_patches = std::ranges::count(patches.values(), PatchState::solved);
    size.wind_s = seconds_per_column * static_cast<double>(size.wind_patches * size.widest_patch.area());
  }
  if (opened.purpose == Purpose::run)
    pilot_fires(make_fire_model(settings, *opened.landscape, unsolved_wind(opened)), *opened.ignitions,
                footprint, opened.memory, size);
  return size;
}

}  // namespace burnscape
