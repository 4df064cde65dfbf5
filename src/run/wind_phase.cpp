#include "run/wind_phase.hpp"

#include "comm/collectives.hpp"
#include "plan/cost_model.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// Without a profile the only heights are 20 ft and 10 m, whose winds differ by a conventional 15%.
double speed_over_20ft_speed(double height_m) { return height_m > 8 ? 1.15 : 1; }

Vec2 uniform_velocity_ms(const Weather& weather, double height_m) {
  return speed_over_20ft_speed(height_m) / speed_over_20ft_speed(weather.wind_height_m) *
         wind_velocity_ms(weather);
}

}  // namespace

WindField wind_on_mesh(Communicator& comm, const Backend& backend, const WindJob& job, Progress& progress) {
  const Grid mesh = wind_mesh_for(job.landscape.grid(), job.settings);
  const RowPartition partition(broadcast(comm, split_rows(mesh.rows, comm.size())));
  if (job.settings.model == WindModel::terrain) {
    const int rows = partition.end_row(comm.rank()) - partition.first_row(comm.rank()) + 2;
    const std::size_t bytes = wind_bytes_per_column * mesh.columns * rows;
    return solve_terrain_wind(comm, partition, backend.processor_for(comm, bytes, "the wind", progress), job,
                              progress);
  }

  WindField field{
      mesh, sample_terrain(comm, partition, job.landscape, mesh, job.settings, backend.threads()), {}, {}};
  const Vec2 velocity_ms = uniform_velocity_ms(job.weather, job.output_height_m);
  field.velocity_ms = tabulate(mesh.box(), [&](Cell column) {
    return narrow(turn_to_grid(velocity_ms, widen(field.ground[column].north)));
  });
  return field;
}

SurfaceWind uniform_wind_20ft(const Weather& weather) {
  return SurfaceWind(uniform_velocity_ms(weather, units::standard_wind_height));
}

FireWind wind_for_fires(Communicator& comm, const Backend& backend, const Case& settings,
                        const LandscapeSource& landscape, Progress& progress) {
  if (settings.wind.model == WindModel::uniform) return {uniform_wind_20ft(settings.weather), {}};
  const WindJob job{landscape, settings.weather, settings.wind, units::standard_wind_height,
                    WindSolver::column};
  WindField field = wind_on_mesh(comm, backend, job, progress);
  return {SurfaceWind(std::move(field.velocity_ms), field.mesh, landscape.grid()), field.statistics};
}

}  // namespace burnscape
