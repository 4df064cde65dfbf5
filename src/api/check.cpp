#include <ctime>

#include "api/burnscape.hpp"
#include "api/run_driver.hpp"
#include "comm/collectives.hpp"
#include "comm/mpi_world.hpp"
#include "io/case/resolved_case.hpp"
#include "io/report/map_picture.hpp"
#include "run/pilot.hpp"

namespace burnscape {
namespace {

/// A further solve takes this share of the first one's time, since it reuses the terrain and the matrix.
constexpr double further_solve_share = 0.5;

void size_wind(const Inputs& inputs, JobSize& size) {
  const WindInputs mesh{inputs.wind.mesh};
  const WindJob job{*inputs.landscape, inputs.settings.weather, inputs.settings.wind, mesh};
  MpiCommunicator alone;
  const double seconds_per_column = pilot_wind(alone, job, inputs.scan.data_mask);
  const auto reach = inputs.purpose == Purpose::run ? std::optional(first_wind_reach) : std::nullopt;
  const Raster<PatchState> patches = wanted_patches(inputs.wind.patches, job, inputs.scan.data_mask, reach);
  size.widest_patch = inputs.wind.patches.widest();
  size.wind_patches = std::ranges::count(patches.values(), PatchState::solved);
  size.wind_s = seconds_per_column * static_cast<double>(size.wind_patches * size.widest_patch.area()) *
                (1 + further_solve_share * (inputs.wind.field_count() - 1));
}

SpreadProblems problems_in_open_wind(const Inputs& inputs) {
  return make_spread_problems(inputs.settings, inputs.scenarios, inputs.fires.is_weighted(),
                              *inputs.landscape, inputs.wind.unsolved, inputs.local);
}

void choose_devices(const Inputs& inputs, int ranks, int threads, CheckResult& result) {
  const double solves = static_cast<double>(result.size.wind_patches * inputs.wind.field_count()) / ranks;
  if (solves > 0)
    result.wind_device = choose_for_wind(solves * static_cast<double>(result.size.widest_patch.area()),
                                         solves, threads, false);
  if (!inputs.fires.plan) return;
  FireLoad load =
      fire_load_of(problems_in_open_wind(inputs),
                   {.keep_arrivals = inputs.settings.keeps_arrivals(), .products = inputs.fires.products},
                   inputs.fires.count);
  load.fires /= ranks;
  result.fire_device = choose_for_fires(load, threads, result.wind_device && result.wind_device->takes_gpu);
}

/// Collective. Returns no batches outside a run.
BatchSample sample_of(Communicator& comm, const Inputs& inputs) {
  if (!inputs.fires.plan) return {};
  // Listed fires that draw their days are as slow to look at as those of a history.
  return sample_batches(comm, *inputs.fires.plan,
                        inputs.settings.has_courses() ? Sampling::history : inputs.fires.sampling);
}

JobNeeds run_pilots(const Resources& resources, const Inputs& inputs, const BatchSample& sample,
                    bool is_brief) {
  const Case& settings = inputs.settings;
  const CaseFires& fires = inputs.fires;
  const MemoryPlan memory = inputs.memory.holding(inputs.wind.reading_bytes());
  JobSize size{.cells = inputs.scan.tiled_cells(),
               .read_s = inputs.scan.core_seconds,
               .fires = fires.count,
               .link_sets = inputs.scenarios.distinct_conditions(),
               .write = fires.plan ? write_cost_of(inputs) : WriteCost{2, measure_pack_seconds()}};
  if (settings.wind.model == WindModel::terrain) size_wind(inputs, size);
  if (fires.plan) pilot_fires(problems_in_open_wind(inputs), sample, fires.products, memory, size, is_brief);
  return {size, memory.overhead() - resources.memory.overhead() + fires.drawing_bytes,
          [size, patches = inputs.wind.patches](const MemoryPlan& plan, int max_ranks) {
            return size.wind_patches > 0 ? ranks_for_patch(patches, WindModel::terrain, plan, max_ranks) : 1;
          }};
}

}  // namespace

JobNeeds measure_job(Context& context, const Inputs& inputs) {
  return run_pilots(context.resources, inputs, sample_of(context.comm, inputs), false);
}

CheckResult check(Context& context, const Inputs& inputs, const CheckOptions& options) {
  const int ranks = context.comm.size();
  const int threads = context.resources.backend.threads();
  try {
    if (inputs.wind.has_mesh())
      ranks_for_patch(inputs.wind.patches, inputs.settings.wind.model, inputs.memory, ranks);
    memory_beside_wind(inputs);
  } catch (const ExpectedError& too_small) {
    if (options.enforce_budget) throw;
    context.observer.warn(too_small.what());
  }
  const BatchSample sample = sample_of(context.comm, inputs);
  CheckResult result;
  on_root(context.comm, [&] {
    const Stopwatch watch;
    const std::clock_t start = std::clock();
    const JobSize size = run_pilots(context.resources, inputs, sample, options.is_brief).size;
    const double busy_share = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / watch.seconds();
    const std::size_t solve_bytes = size.wind_patches > 0 ? wind_solve_bytes(size.widest_patch, 1) : 0;
    result = {resolved_case(inputs.settings),
              inputs.grid().crs_wkt.empty() ? "no CRS" : crs_of(inputs.grid()).GetName(),
              size,
              estimate_seconds(size, ranks, threads),
              estimate_memory_bytes(size, inputs.memory, ranks, threads),
              estimate_disk_bytes(size),
              inputs.memory.budget_for(&MemoryPlan::room, std::max(min_room_bytes, solve_bytes)),
              std::min(1.0, busy_share)};
    choose_devices(inputs, ranks, threads, result);
    if (!options.ground_picture.empty()) draw_ground(inputs.scan.hillshade).save_png(options.ground_picture);
  });
  return result;
}

}  // namespace burnscape
