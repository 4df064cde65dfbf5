#include "solvers/wind/terrain_wind.hpp"

#include "comm/collectives.hpp"
#include "kernels/wind/velocity_kernel.hpp"

namespace burnscape {
namespace {

constexpr int mesh_levels = 20;
constexpr double level_growth = 1.3;
constexpr double least_headroom_m = 1000;

/// A low lid pins the flow over summits to the first guess, so it clears them by the relief, or by 1 km.
Air air_over(const Raster<MeshGround>& ground, double spacing_m, double highest_instrument_m) {
  Air air{tabulate(ground.box(), [&](Cell column) { return ground[column].elevation_m; }),
          stretched_levels(mesh_levels, level_growth), spacing_m};
  const auto [lowest, highest] = std::ranges::minmax(air.ground_m.values());
  float tallest_m = 0;
  for (const MeshGround& column : ground.values()) tallest_m = std::max(tallest_m, column.roughness.height_m);
  air.lid_m = highest +
              std::max({least_headroom_m, double{highest - lowest}, 3 * (highest_instrument_m + tallest_m)});
  return air;
}

Raster<Inflow> first_guess(const Raster<MeshGround>& ground, Box columns, const WindJob& job) {
  const double coriolis_per_s =
      std::max(1.4544e-4 * std::fabs(math::toward(job.landscape.latitude_deg()).x), 1e-8);
  const Vec2 velocity_ms = wind_velocity_ms(job.weather);
  return tabulate(columns, [&](Cell column) {
    const MeshGround& here = ground[column];
    return Inflow{
        narrow(turn_to_grid(velocity_ms, widen(here.north))),
        make_profile(here.roughness, job.weather.wind_height_m, job.weather.wind_speed_ms, coriolis_per_s)};
  });
}

Raster<Vec2f> gather_velocity(const MeshPart& part, const SolvedAir& solved, const Raster<MeshGround>& ground,
                              double output_height_m) {
  const Processor& processor = part.processor();
  const Box own = part.layout().own();
  const Raster<float> heights_m = tabulate(own, [&](Cell column) {
    return static_cast<float>(ground[column].roughness.height_m + output_height_m);
  });
  const Buffer<float> heights = processor.upload(heights_m.values());
  Buffer<Vec2f> velocity = processor.allocate<Vec2f>(own.area());
  processor.run(own, 1, SampleVelocity{solved, {heights.data(), own}, {velocity.data(), own}});
  Raster<Vec2f> whole(ground.box());
  std::ranges::copy(all_gather(part.comm(), velocity.read()), whole.values().begin());
  return whole;
}

}  // namespace

Vec2 wind_velocity_ms(const Weather& weather) {
  return -weather.wind_speed_ms * math::toward(weather.wind_from_deg);
}

WindField solve_terrain_wind(Communicator& comm, const RowPartition& partition, const Processor& processor,
                             const WindJob& job, Progress& progress) {
  WindField field;
  field.mesh = wind_mesh_for(job.landscape.grid(), job.settings);
  field.ground =
      sample_terrain(comm, partition, job.landscape, field.mesh, job.settings, processor.threads());
  if (job.weather.wind_speed_ms == 0) {
    field.velocity_ms = Raster<Vec2f>(field.mesh.box());
    return field;
  }

  MeshPart part(comm, processor, partition, field.mesh.columns, mesh_levels);
  const WindSystem system(part, air_over(field.ground, field.mesh.cell_m,
                                         std::max(job.weather.wind_height_m, job.output_height_m)));
  const Raster<Inflow> guess = first_guess(field.ground, part.layout().own(1, 1), job);
  const Buffer<Inflow> guess_buffer = processor.upload(guess.values());
  const View<const Inflow> inflow{guess_buffer.data(), guess.box()};

  Solution solution =
      conjugate_gradients(part, system.matrix().view(), *make_preconditioner(job.solver, part, system),
                          system.load(inflow), {job.settings.tolerance}, progress);
  part.fill_halo(solution.potential);
  field.velocity_ms = gather_velocity(part, {part.layout(), system.air(), inflow, solution.potential.data()},
                                      field.ground, job.output_height_m);
  field.statistics = {1, solution.convergence.iterations, solution.convergence.residual};
  return field;
}

}  // namespace burnscape
