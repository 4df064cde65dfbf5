#include "api/wind_driver.hpp"

#include <malloc.h>

#include "api/memory_stores.hpp"
#include "base/hash.hpp"
#include "base/memo.hpp"
#include "comm/collectives.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/checkpoint/wind_folder_cache.hpp"
#include "run/speedup.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {
namespace {

constexpr std::size_t kept_wind_recipes = 256;

/// Returns one weather's wind from each class of speed-up.
std::vector<WeatherWind> sample_winds(const Inputs& inputs) {
  const CaseWind& wind = inputs.wind;
  std::map<int, bool> seen;
  std::vector<WeatherWind> winds;
  inputs.for_each_weather([&](const Conditions& now) {
    if (wind.speed_of(now) != 0 && !std::exchange(seen[wind.speedup_class_of(now)], true))
      winds.push_back({wind.terms_of(now), wind.speed_of(now)});
  });
  return winds;
}

}  // namespace

MemoryPlan memory_beside_wind(const Inputs& inputs) {
  if (!inputs.wind.has_mesh()) return inputs.memory;
  const MemoryPlan memory = inputs.memory.holding(inputs.wind.reading_bytes());
  memory.require(&MemoryPlan::room, min_room_bytes / 2, "reading the wind", "a smaller wind.patch");
  return memory;
}

WindDriver::WindDriver(Context& context, const Inputs& inputs, WindOptions options,
                       const std::filesystem::path& folder, const Inputs* ground)
    : context_(context),
      inputs_(inputs),
      ground_(ground != nullptr ? *ground : inputs),
      options_(std::move(options)) {
  const bool solves = inputs.settings.wind.model == WindModel::terrain;
  if (!solves && (options_.cross_check || options_.solver != WindSolver::multigrid))
    throw InputError(inputs.settings.wind.setting +
                     ".model solves nothing, so --solver and --cross-check cannot act; use `model: terrain`");
  if (!patches_ && folder.empty()) {
    patches_ = std::make_unique<MemoryWindCache>();
  } else if (!patches_) {
    patches_ = std::make_unique<WindFolderCache>(folder / "wind");
    if (inputs.wind.has_mesh()) on_root(context.comm, [&] { make_folder(folder / "wind"); });
  }
  WindCache*& cache = options_.output.wind_cache;
  if (cache != nullptr && (!solves || options_.uses_petsc())) {
    context.observer.warn("--wind-cache acts only on our own solves, under wind.model: terrain");
    cache = nullptr;
  }
  if (cache != nullptr) on_root(context.comm, [&] { cache->prepare(); });
}

MeshWind WindDriver::solve(double height_m, std::optional<int> reach) {
  const Case& settings = inputs_.settings;
  const CaseWind& source = inputs_.wind;
  const LandscapeScan& scan = ground_.scan;
  const bool solves = settings.wind.model == WindModel::terrain;
  if (solves) context_.observer.begin(Phase::wind, "solving the wind");
  const WindInputs mesh{source.mesh};
  const KeptWind& kept = inputs_.kept_wind;
  WindJob whole{kept.ground ? *kept.ground : *ground_.landscape, settings.weather, settings.wind, mesh,
                height_m};
  whole.choice = {options_.solver, options_.cross_check,
                  [](MeshPart& part, const Vdspm& matrix) { return make_petsc_solver(part, matrix); }};
  whole.cache = options_.output.wind_cache;
  const PatchStore store(
      *patches_,
      kept.patches ? 0 : Digest().add(case_id_of(context_.comm, inputs_)).add(numerics_version).value(),
      source.patches);
  PatchedWindJob job{whole,         source.sample_given,     scan.data_mask,
                     store,         ground_.memory,          context_.stop,
                     source.fields, source.cached_patches(), &scan.tile_elevations};
  for (const auto& [number, stations] : source.stations) job.stations.push_back(stations);
  job.before_store = [&] { ground_.watch.require_unchanged(); };
  // Each phase may use the whole budget, so the memory that one has freed must go back to the system.
  if (!kept.is_solved) malloc_trim(0);
  MeshWind wind = solve_patches(context_.comm, context_.resources.backend, job, reach, context_.observer);
  if (!kept.is_solved) malloc_trim(0);
  if (kept.is_solved) {
    wind.statistics.reused += std::exchange(wind.statistics.solves, 0);
    wind.statistics.iterations = 0;
  }
  if (!solves || !source.speed_of) return wind;
  const Speedup speedup = wind.speedup.emplace(
      measure_speedup(context_.comm, store, wanted_patches(source.patches, whole, scan.data_mask, reach),
                      sample_winds(inputs_)));
  if (speedup.suspect_share > 0 && !settings.wind.max_speedup && !settings.wind.lee)
    context_.observer.warn(fmt::format(
        "the terrain speeds the wind up by as much as {0:.1f} times, and by over {1:g} times on {2:.2g}% of "
        "the cells; measured speed-ups are less, so consider a cap, as in `wind.max_speedup: {1:g}`",
        speedup.largest, Speedup::suspect, 100 * speedup.suspect_share));
  return wind;
}

MeshWind WindDriver::under(MeshWind wind, const Conditions& weather) const {
  const CaseWind& source = inputs_.wind;
  wind.recipe = {source.terms_of(weather), source.exposure_field, open_wind_ms(weather)};
  if (const std::optional<double> cap = inputs_.settings.wind.max_speedup)
    wind.recipe.max_speed_ms = *cap * source.speed_of(weather);
  if (source.slope_terms_of) wind.recipe.slope_terms = source.slope_terms_of(weather);
  return wind;
}

MeshWind WindDriver::everywhere() {
  return under(solve(inputs_.settings.wind.output_height_m, std::nullopt), inputs_.first_weather());
}

FireWind WindDriver::for_fires(std::optional<int> reach) {
  if (!inputs_.wind.has_mesh()) return {inputs_.wind.unsolved};
  // A budget that cannot hold the solved wind is refused before the solve.
  memory_beside_wind(inputs_);
  const MeshWind wind = solve(inputs_.settings.fire_wind_height_m(), reach);
  // Weighing the fields of slope winds takes longer than reading a tile, so each weather's recipe is kept.
  const auto known = std::make_shared<Memo<Conditions, MeshWind>>(kept_wind_recipes);
  const auto on_mesh = [this, wind](const Conditions& now) { return under(wind, now); };
  return {[this, known, on_mesh](Box cells, const Conditions& now) {
            return known->find(now, [&] { return on_mesh(now); })->over(cells, inputs_.grid());
          },
          on_mesh, wind.statistics, wind.speedup};
}

}  // namespace burnscape
