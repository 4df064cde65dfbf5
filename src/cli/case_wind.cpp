#include "cli/case_wind.hpp"

#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "io/output/durable_files.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {

WindBasis wind_basis_of(const OpenedCase& opened) {
  std::vector<Vec2> winds_ms;
  for (const Scenario& row : opened.scenarios.rows())
    winds_ms.push_back(wind_velocity_ms(row.wind_speed_ms, row.wind_from_deg));
  return WindBasis(winds_ms);
}

CaseWind::CaseWind(const Invocation& call, const OpenedCase& opened,
                   const std::filesystem::path& patch_folder, std::uint64_t case_id)
    : call_(call), opened_(opened), basis_(wind_basis_of(opened)), case_id_(case_id), patches_(patch_folder) {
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
      whole,          {},           survey.footprint, PatchStore(patches_, case_id_, opened_.patches),
      opened_.memory, call_.curfew, basis_.solves()};
  if (opened_.wind_grids)
    job.sample_given = [&](const Grid& mesh) { return opened_.wind_grids->sample(mesh); };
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
  const MemoryPlan memory =
      opened_.memory.holding(blend_bytes(opened_.patches, static_cast<int>(basis_.solves().size())));
  memory.require(&MemoryPlan::room, least_room_bytes / 2, "reading the wind", "a smaller wind.patch");
  const MeshWind wind = solve(units::standard_wind_height, reach);
  const auto on_mesh = [this, wind](const Scenario& scenario) {
    MeshWind own = wind;
    own.terms = basis_.terms_of(wind_velocity_ms(scenario.wind_speed_ms, scenario.wind_from_deg));
    return own;
  };
  return {[this, on_mesh](const Scenario& scenario) { return on_mesh(scenario).over(opened_.grid()); },
          on_mesh, wind.statistics, memory};
}

}  // namespace burnscape
