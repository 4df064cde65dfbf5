#include "run/wind_phase.hpp"

#include "comm/collectives.hpp"
#include "plan/cost_model.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {

WindField wind_on_mesh(Communicator& comm, const Backend& backend, const WindJob& job, Progress& progress) {
  const Grid& mesh = job.inputs.mesh;
  const RowPartition partition(broadcast(comm, split_rows(mesh.rows, comm.size())));
  const int rows = partition.end_row(comm.rank()) - partition.first_row(comm.rank()) + 2;
  const std::size_t bytes =
      job.settings.model == WindModel::terrain ? wind_bytes_per_column * mesh.columns * rows : 0;
  return find_wind(comm, partition, backend.processor_for(comm, bytes, "the wind", progress), job, progress);
}

SurfaceWind uniform_wind_20ft(const Weather& weather) {
  return SurfaceWind(speed_ratio(weather.wind_height_m, units::standard_wind_height) *
                     wind_velocity_ms(weather.wind_speed_ms, weather.wind_from_deg));
}

FireWind wind_for_fires(Communicator& comm, const Backend& backend, WindJob job, Progress& progress) {
  if (job.settings.model == WindModel::uniform) return {uniform_wind_20ft(job.weather), {}};
  job.output_height_m = units::standard_wind_height;
  WindField field = wind_on_mesh(comm, backend, job, progress);
  return {SurfaceWind(std::move(field.velocity_ms), field.mesh, job.landscape.grid()), field.statistics};
}

}  // namespace burnscape
