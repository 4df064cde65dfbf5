#include "solvers/wind/terrain_wind.hpp"

#include "solvers/wind/station_wind.hpp"

namespace burnscape {
namespace {

/// Returns the field that `shelter` reads.
Raster<Vec2f> exposure_of(const Raster<MeshGround>& ground, const WindJob& job) {
  constexpr double usual_wind_ms = 8;
  const double coriolis = job.coriolis_per_s();
  return tabulate(ground.box(), [&](Cell column) {
    const Roughness roughness = ground[column].roughness;
    return Vec2f{ground[column].elevation_m,
                 make_profile(roughness, job.input_height_m(), usual_wind_ms, coriolis)
                     .at(roughness.height_m + job.output_height_m)};
  });
}

Raster<Vec2f> follow_recipe(const FieldRecipe& recipe, MassConsistentSolver& solver, const WindJob& job,
                            int threads) {
  if (recipe.kind == FieldRecipe::Kind::exposure) return exposure_of(solver.ground(), job);
  Raster<ThermalColumn> thermal;
  if (recipe.surface)
    thermal = thermal_columns(solver.ground(), job.inputs.mesh.cell_m, *recipe.surface, job.coriolis_per_s(),
                              threads);
  if (recipe.kind == FieldRecipe::Kind::wind) {
    for (ThermalColumn& column : thermal.values()) column.flow = {};
  }
  return solver.solve(first_guess(solver.ground(), job, recipe.open_wind_ms), std::move(thermal));
}

}  // namespace

WindField find_wind(Communicator& comm, const RowPartition& partition, const Executor& executor,
                    const WindJob& job, Observer& observer) {
  const FieldRecipe recipe{wind_velocity_ms(job.weather.wind_speed_ms, job.weather.wind_from_deg)};
  WindField found;
  find_winds(
      comm, partition, executor, job, {&recipe, 1}, [&](const WindField& field) { found = field; }, observer);
  return found;
}

void find_winds(Communicator& comm, const RowPartition& partition, const Executor& executor,
                const WindJob& job, std::span<const FieldRecipe> recipes,
                const std::function<void(const WindField&)>& take, Observer& observer) {
  const MeshTerrain terrain =
      sample_terrain(comm, partition, job.landscape, job.inputs.mesh, job.settings, executor.threads());
  const Raster<MeshGround>& ground = terrain.ground;
  WindField field{.north = tabulate(ground.box(), [&](Cell column) { return ground[column].north; }),
                  .mapped = tabulate(ground.box(), [&](Cell column) -> std::uint8_t {
                    return ground[column].mapped ? 1 : 0;
                  })};
  std::optional<MassConsistentSolver> solver;
  if (job.settings.model == WindModel::terrain)
    solver.emplace(comm, partition, executor, job, terrain, observer);
  for (const FieldRecipe& recipe : recipes) {
    if (!solver) {
      field.velocity_ms = first_guess(ground, job, recipe.open_wind_ms);
      const double ratio = speed_ratio(job.input_height_m(), job.output_height_m);
      for (Vec2f& velocity : field.velocity_ms.values()) velocity = narrow(ratio * widen(velocity));
    } else if (job.inputs.stations.empty()) {
      field.velocity_ms = follow_recipe(recipe, *solver, job, executor.threads());
      field.statistics = solver->statistics();
    } else {
      match_stations(*solver, job, field);
    }
    take(field);
  }
}

}  // namespace burnscape
