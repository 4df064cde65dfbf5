#include <mpi.h>

#include "api/burnscape.hpp"
#include "api/map_furniture.hpp"
#include "api/summary.hpp"
#include "api/wind_driver.hpp"
#include "comm/collectives.hpp"
#include "io/report/wind_outputs.hpp"

namespace burnscape {

WindResult wind(Context& context, const Inputs& inputs, const WindOptions& options) {
  constexpr std::size_t atm_bytes_per_column = 30;
  inputs.require_purpose(Purpose::wind);
  int has_mpi = 0;
  MPI_Initialized(&has_mpi);
  if (options.uses_petsc() && has_mpi == 0) throw InputError("PETSc needs MPI; start it first");
  const WindSettings& settings = inputs.settings.wind;
  std::vector<std::string> names{"wind_speed.tif", "wind_from.tif", "wind.png", "summary.json"};
  const std::optional<AtmUnits> atm = options.atm ? atm_units_at(settings.output_height_m) : std::nullopt;
  if (options.atm && !atm)
    throw InputError(fmt::format("{}.output_height is {:.10g} m; for --atm use 20 ft or 10 m",
                                 settings.setting, settings.output_height_m));
  if (atm) std::ranges::copy(atm_file_names(inputs.grid()), std::back_inserter(names));
  const MemoryPlan memory = inputs.memory.holding(inputs.wind.reading_bytes());
  memory.require(&MemoryPlan::room,
                 min_room_bytes + (atm ? atm_bytes_per_column * inputs.wind.mesh.box().area() : 0),
                 atm ? "writing the wind with --atm" : "writing the wind", "a larger wind.mesh");
  OutputTransaction transaction(context.comm, inputs, options.output, "wind", names);

  PhaseSeconds seconds{.read = context.since_start.seconds()};
  Stopwatch phase;
  const std::filesystem::path folder = transaction.begin_writing();
  WindDriver driver(context, inputs, options, folder);
  const MeshWind solved = driver.everywhere();
  seconds.wind = phase.lap();
  WindResult result{solved.mesh, solved.statistics, solved.speedup};
  if (folder.empty()) {
    result.field = solved.read(solved.mesh.box());
    for (const Vec2f velocity : result.field.velocity_ms.values())
      result.fastest_ms = std::max(result.fastest_ms, length(widen(velocity)));
    return result;
  }

  context.observer.begin(Phase::write, "writing the wind");
  result.fastest_ms = write_wind_rasters(context.comm, context.resources.backend.threads(), folder, solved);
  on_root(context.comm, [&] {
    const MapFurniture furniture = furniture_of(inputs);
    const std::string caption = furniture.units.length()(settings.output_height_m) + " above the vegetation";
    draw_wind(solved, inputs.grid(), inputs.scan.hillshade, furniture, caption).save_png(folder / "wind.png");
    if (atm) write_atm(folder, solved, inputs.grid(), *atm);
  });
  seconds.write = phase.lap();
  const Json own = summary_of(context, seconds, solved.statistics, solved.speedup);
  const bool beside_run = transaction.holds("run");
  on_root(context.comm, [&] {
    // A run in the same folder keeps its summary, apart from the figures of the wind.
    Json summary = beside_run ? read_json(options.output.folder / "summary.json") : own;
    summary["wind"] = own["wind"];
    write_json(folder / "summary.json", summary);
  });
  transaction.publish();
  return result;
}

}  // namespace burnscape
