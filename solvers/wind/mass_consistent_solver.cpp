#include "solvers/wind/mass_consistent_solver.hpp"

#include <bit>

#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "kernels/wind/velocity_kernel.hpp"

namespace burnscape {
namespace {

constexpr int mesh_levels = 20;
constexpr double level_growth = 1.3;
constexpr double min_headroom_m = 1000;
/// WindNinja's lid clears the summit by this many mesh spacings: (1.3^20 - 1) / (1.3 - 1) / 400.
constexpr double windninja_headroom = 1.575413648;

}  // namespace

Air air_over(const MeshTerrain& terrain, const WindJob& job) {
  Air air{tabulate(terrain.ground.box(), [&](Cell column) { return terrain.ground[column].elevation_m; }),
          stretched_levels(mesh_levels, level_growth), job.inputs.mesh.cell_m};
  air.stability = job.settings.stability;
  const auto own = std::ranges::minmax(air.ground_m.values());
  const auto [lowest, highest] = job.surroundings.value_or(ElevationRange{own.min, own.max});
  const double over_instruments_m =
      3 * (std::max(job.input_height_m(), job.output_height_m) + terrain.tallest_m);
  if (job.settings.conventions == WindConventions::windninja) {
    air.gauss_offset = 0;
    air.lid_m = std::max(highest, terrain.summit_m) +
                std::max(windninja_headroom * air.spacing_m, over_instruments_m);
  } else {
    air.lid_m =
        std::max(highest, own.max) + std::max({min_headroom_m, double{highest - lowest}, over_instruments_m});
  }
  return air;
}

Raster<Inflow> inflow_over(Box columns, const Raster<MeshGround>& ground, const FirstGuess& guess,
                           const WindJob& job) {
  const double height_m = job.input_height_m();
  const double coriolis = job.coriolis_per_s();
  return tabulate(columns, [&](Cell column) -> Inflow {
    const Vec2f wind_ms = guess.wind_ms[column];
    const Roughness roughness = ground[column].roughness;
    if (guess.thermal.box().empty())
      return {wind_ms, make_profile(roughness, height_m, length(wind_ms), coriolis)};
    return {wind_ms, make_profile(roughness, height_m, guess.thermal[column].stability),
            guess.thermal[column].flow};
  });
}

double WindJob::coriolis_per_s() const {
  const Vec2 middle = (surroundings ? inputs.mesh : landscape.grid()).centre();
  return std::max(1.4544e-4 * std::fabs(math::toward(landscape.latitude_at(middle)).x), 1e-8);
}

double WindJob::input_height_m() const {
  if (!inputs.stations.empty()) return std::ranges::max(inputs.stations, {}, &Station::height_m).height_m;
  return inputs.given ? inputs.given->height_m : weather.wind_height_m;
}

Raster<Vec2f> first_guess(const Raster<MeshGround>& ground, const WindJob& job, Vec2 open_wind_ms) {
  return tabulate(ground.box(), [&](Cell column) {
    const Vec2 wind_ms = job.inputs.given ? widen(job.inputs.given->velocity_ms[column]) : open_wind_ms;
    return narrow(turn_to_grid(wind_ms, widen(ground[column].north)));
  });
}

MassConsistentSolver::MassConsistentSolver(Communicator& comm, const RowPartition& partition,
                                           const Executor& executor, const WindJob& job,
                                           const MeshTerrain& terrain, Observer& observer)
    : job_(job),
      terrain_(terrain),
      observer_(observer),
      air_(air_over(terrain, job)),
      part_(comm, executor, partition, job.inputs.mesh.columns, mesh_levels) {}

std::vector<Raster<Vec2f>> MassConsistentSolver::solve(const FirstGuess& guess,
                                                       std::span<const double> heights_m) {
  std::vector<Raster<Vec2f>> fields(heights_m.size(), Raster<Vec2f>(guess.wind_ms.box()));
  if (std::ranges::all_of(guess.wind_ms.values(), [](Vec2f wind) { return wind == Vec2f{}; }) &&
      std::ranges::all_of(guess.thermal.values(),
                          [](const ThermalColumn& column) { return column.flow.rise_ms == 0; }))
    return fields;
  const Answer answer = recall_or_compute(guess, heights_m);
  statistics_.residual = std::max(statistics_.residual, answer.residual);
  const Vec2f* next = answer.velocities_ms.data();
  for (Raster<Vec2f>& field : fields) {
    std::copy_n(next, field.values().size(), field.values().begin());
    next += field.values().size();
  }
  return fields;
}

std::uint64_t MassConsistentSolver::key_of(const FirstGuess& guess, std::span<const double> heights_m) const {
  Digest digest;
  digest.add(numerics_version).add(job_.choice.solver);
  digest.add(job_.settings.conventions).add(job_.settings.tolerance);
  digest.add(air_.spacing_m).add(air_.lid_m).add(air_.stability);
  digest.add(job_.input_height_m()).add(job_.coriolis_per_s());
  digest.add(guess.wind_ms.box().width()).add(heights_m.size());
  for (const double height_m : heights_m) digest.add(height_m);
  for_each_cell(guess.wind_ms.box(), [&](Cell column) {
    const MeshGround& here = ground()[column];
    digest.add(guess.wind_ms[column]).add(Vec2f{here.elevation_m, here.roughness.height_m});
    digest.add(Vec2f{here.roughness.displacement_m, here.roughness.length_m});
  });
  return digest.add_bytes(std::as_bytes(guess.thermal.values())).value();
}

MassConsistentSolver::Answer MassConsistentSolver::recall_or_compute(const FirstGuess& guess,
                                                                     std::span<const double> heights_m) {
  // PETSc's answer depends on its options and on the ranks, and a cross-check must really solve.
  if (job_.cache == nullptr || job_.choice.cross_check || job_.choice.solver == WindSolver::petsc)
    return compute(guess, heights_m);
  Communicator& comm = part_.comm();
  const std::uint64_t key = key_of(guess, heights_m);
  // A cache entry holds the velocities and then the residual, whose 8 bytes are stored as one more Vec2f.
  std::vector<Vec2f> entry;
  on_root(comm, [&] { entry = from_bytes<Vec2f>(job_.cache->find(key)); });
  entry = broadcast(comm, entry);
  if (entry.size() == heights_m.size() * guess.wind_ms.values().size() + 1) {
    ++statistics_.reused;
    const auto residual = std::bit_cast<double>(entry.back());
    entry.pop_back();
    return {residual, std::move(entry)};
  }
  Answer answer = compute(guess, heights_m);
  on_root(comm, [&] {
    entry = answer.velocities_ms;
    entry.push_back(std::bit_cast<Vec2f>(answer.residual));
    job_.cache->store(key, std::as_bytes(std::span(entry)));
  });
  return answer;
}

MassConsistentSolver::Answer MassConsistentSolver::compute(const FirstGuess& guess,
                                                           std::span<const double> heights_m) {
  agree_on_errors(part_.comm(), job_.before_solve);
  if (!system_) {
    system_ = std::make_unique<WindSystem>(part_, air_);
    linear_ = std::make_unique<LinearSolve>(part_, *system_, job_.choice);
  }
  const Executor& executor = part_.executor();
  const Raster<Inflow> host_inflow = inflow_over(part_.layout().own(1, 1), ground(), guess, job_);
  const Buffer<Inflow> inflow_buffer = executor.upload(host_inflow.values());
  const View<const Inflow> inflow{inflow_buffer.data(), host_inflow.box()};
  Solution solution = linear_->solve(system_->load(inflow, !guess.thermal.box().empty()),
                                     job_.settings.tolerance, statistics_, observer_);
  part_.fill_halo(solution.potential);

  const SolvedAir solved{part_.layout(), system_->air(), inflow, solution.potential.data(),
                         job_.settings.conventions == WindConventions::windninja};
  const Box own = part_.layout().own();
  Answer answer{solution.residual, {}};
  for (const double height_m : heights_m) {
    const Raster<float> above_ground_m = tabulate(
        own, [&](Cell column) { return static_cast<float>(ground()[column].roughness.height_m + height_m); });
    const Buffer<float> heights = executor.upload(above_ground_m.values());
    Buffer<Vec2f> velocity = executor.allocate<Vec2f>(own.area());
    executor.run(own, 1, SampleVelocity{solved, {heights.data(), own}, {velocity.data(), own}});
    std::ranges::copy(all_gather(part_.comm(), velocity.read()), std::back_inserter(answer.velocities_ms));
  }
  return answer;
}

}  // namespace burnscape
