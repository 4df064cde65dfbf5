#include "cli/case_wind.hpp"

#include <set>
#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "io/output/durable_files.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {

WindFields::WindFields(const OpenedCase& opened) {
  if (opened.settings.wind.stations || opened.settings.wind.grids) {
    for (const auto& [number, rasters] : opened.wind_rasters) grids_.push_back(number);
    open_winds_ms_.resize(std::max<std::size_t>(grids_.size(), 1));
    return;
  }
  std::vector<Vec2> winds_ms;
  std::set<std::pair<double, double>> seen;
  opened.for_each_weather([&](const Scenario& weather) {
    const Vec2 wind_ms = open_wind_ms(weather);
    if (seen.emplace(wind_ms.x, wind_ms.y).second) winds_ms.push_back(wind_ms);
  });
  open_winds_ms_ = basis_.emplace(winds_ms).solves();
}

std::vector<WindTerm> WindFields::terms_of(const Scenario& weather) const {
  if (basis_) return basis_->terms_of(open_wind_ms(weather));
  return {{static_cast<int>(std::ranges::lower_bound(grids_, weather.wind_grid) - grids_.begin()),
           weather.departure.speed_factor, math::toward(weather.departure.turn_deg)}};
}

CaseWind::CaseWind(const Invocation& call, const OpenedCase& opened,
                   const std::filesystem::path& patch_folder, std::uint64_t case_id)
    : call_(call), opened_(opened), fields_(opened), case_id_(case_id), patches_(patch_folder) {
  const Options& options = call.options;
  const bool solves = opened.settings.wind.model == WindModel::terrain;
  if (!solves && (options.cross_check || options.solver != WindSolver::multigrid)) {
    refuse(opened.settings.wind.setting,
           ".model solves nothing, so --solver and --cross-check cannot act; use `model: terrain`");
  }
  if (opened.has_mesh()) on_root(call.world, [&] { make_folder(patch_folder); });
  if (options.wind_cache.empty()) return;
  if (!solves || options.cross_check || options.solver == WindSolver::petsc) {
    call.console.warn("--wind-cache acts only on our own solves, under wind.model: terrain");
    return;
  }
  WindFolderCache& cache = cache_.emplace(options.wind_cache);
  on_root(call.world, [&] { cache.prepare(); });
}

MeshWind CaseWind::solve(double height_m, std::optional<int> reach) {
  const Case& settings = opened_.settings;
  if (settings.wind.model == WindModel::terrain) call_.console.begin("solving the wind");
  const Survey& survey = opened_.survey;
  WindJob whole{*opened_.landscape, settings.weather, settings.wind, opened_.wind_inputs, height_m};
  whole.choice = {call_.options.solver, call_.options.cross_check,
                  [](MeshPart& part, const Vdspm& matrix) { return make_petsc_solver(part, matrix); }};
  if (cache_) whole.cache = &*cache_;
  if (opened_.patches.patches().area() > 1) whole.elevations_m = {survey.lowest_m, survey.highest_m};
  PatchedWindJob job{
      whole,          {},           survey.footprint,       PatchStore(patches_, case_id_, opened_.patches),
      opened_.memory, call_.curfew, fields_.open_winds_ms()};
  if (settings.wind.grids)
    job.sample_given = [&](const Grid& mesh, int field) {
      return opened_.open_wind_grids(fields_.grid_of(field)).sample(mesh);
    };
  return_freed_memory();
  MeshWind wind = solve_patches(call_.world, call_.backend, job, reach, call_.console);
  return_freed_memory();
  return wind;
}

MeshWind CaseWind::everywhere() { return solve(opened_.settings.wind.output_height_m, std::nullopt); }

FireWind CaseWind::for_fires(std::optional<int> reach) {
  if (opened_.settings.wind.model == WindModel::uniform)
    return {
        [this](const Scenario& scenario) { return uniform_wind_20ft(opened_.settings.weather, scenario); },
        {},
        {},
        opened_.memory};
  const MemoryPlan memory = opened_.memory.holding(blend_bytes(opened_.patches, fields_.count()));
  memory.require(&MemoryPlan::room, least_room_bytes / 2, "reading the wind", "a smaller wind.patch");
  const MeshWind wind = solve(units::standard_wind_height, reach);
  const auto on_mesh = [this, wind](const Scenario& scenario) {
    MeshWind own = wind;
    own.terms = fields_.terms_of(scenario);
    return own;
  };
  return {[this, on_mesh](const Scenario& scenario) { return on_mesh(scenario).over(opened_.grid()); },
          on_mesh, wind.statistics, memory};
}

}  // namespace burnscape
