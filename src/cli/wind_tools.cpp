#include "cli/wind_tools.hpp"

#include "comm/collectives.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {

WindTools::WindTools(const Invocation& call, const OpenedCase& opened)
    : call_(call),
      cache_(call.options.wind_cache),
      job_{*opened.landscape,
           opened.settings.weather,
           opened.settings.wind,
           opened.wind_inputs,
           opened.settings.wind.output_height_m,
           {call.options.solver, call.options.cross_check,
            [](MeshPart& part, const Vdspm& matrix) { return make_petsc_solver(part, matrix); }}} {
  const Options& options = call.options;
  const bool solves = opened.settings.wind.model == WindModel::terrain;
  if (!solves && (options.cross_check || options.solver != WindSolver::multigrid)) {
    refuse(opened.settings.wind.setting,
           ".model solves nothing, so --solver and --cross-check cannot act; use `model: terrain`");
  }
  if (solves) call.console.begin("solving the wind");
  if (options.wind_cache.empty()) return;
  if (!solves || options.cross_check || options.solver == WindSolver::petsc) {
    call.console.warn("--wind-cache acts only on our own solves, under wind.model: terrain");
    return;
  }
  on_root(call.world, [&] { cache_.prepare(); });
  job_.cache = &cache_;
}

WindField WindTools::field() const { return wind_on_mesh(call_.world, call_.backend, job_, call_.console); }

FireWind WindTools::for_fires() const {
  return wind_for_fires(call_.world, call_.backend, job_, call_.console);
}

}  // namespace burnscape
