#include <fmt/format.h>

#include "api/case_wind.hpp"
#include "api/output_transaction.hpp"
#include "api/summary.hpp"
#include "comm/collectives.hpp"
#include "io/report/wind_outputs.hpp"

namespace burnscape {
namespace {

constexpr std::size_t atm_bytes_per_column = 30;

std::string describe(const MeshWind& field, float fastest_ms) {
  const WindStatistics& done = field.statistics;
  std::string text =
      fmt::format("{} x {} columns of {:g} m, {} in {}{}; the fastest wind is {:.1f} m/s.\n",
                  field.mesh.columns, field.mesh.rows, field.mesh.cell_m, counted(done.solves, "solve"),
                  counted(done.iterations, "iteration"),
                  done.reused > 0 ? fmt::format(", and {} from the cache", done.reused) : "", fastest_ms);
  if (field.speedup)
    text +=
        fmt::format("The terrain speeds the wind up by as much as {:.1f} times.\n", field.speedup->largest);
  if (done.station_misfit_ms)
    text += fmt::format("Stations are matched to {:.2f} m/s.\n", *done.station_misfit_ms);
  if (done.cross_check) {
    text += fmt::format("PETSc differs by {:.1e} in the product and {:.1e} in the solution.\n",
                        done.cross_check->product, done.cross_check->solution);
  }
  return text;
}

}  // namespace

void wind_command(const Invocation& call) {
  Stopwatch phase;
  PhaseSeconds seconds;
  const OpenedCase opened = open_case(call, Purpose::wind);
  const WindSettings& settings = opened.settings.wind;
  std::vector<std::string> names{"wind_speed.tif", "wind_from.tif", "wind.png", "summary.json"};
  const std::optional<AtmUnits> atm =
      call.options.atm ? atm_units_at(settings.output_height_m) : std::nullopt;
  if (call.options.atm && !atm)
    refuse(settings.setting, ".output_height is ", settings.output_height_m,
           " m; for --atm use 20 ft or 10 m");
  if (atm) std::ranges::copy(atm_file_names(opened.grid()), std::back_inserter(names));
  const MemoryPlan memory = opened.memory.holding(blend_bytes(opened.patches));
  memory.require(&MemoryPlan::room,
                 min_room_bytes + (atm ? atm_bytes_per_column * opened.wind_inputs.mesh.box().area() : 0),
                 atm ? "writing the wind with --atm" : "writing the wind", "a larger wind.mesh");
  OutputTransaction transaction(call, opened, "wind", names);
  seconds.read = phase.lap();

  const std::filesystem::path folder = transaction.begin_writing();
  CaseWind winds(call, opened, folder / "wind", transaction.case_id());
  const MeshWind field = winds.everywhere();
  seconds.wind = phase.lap();

  call.console.begin(Phase::write, "writing the wind");
  float fastest_ms = 0;
  on_root(call.world, [&] {
    fastest_ms = write_wind_rasters(folder, field);
    draw_wind(field, opened.grid(), opened.scan.hillshade,
              fmt::format("{:.3g} m above the vegetation", settings.output_height_m))
        .save_png(folder / "wind.png");
    if (atm) write_atm(folder, field, opened.grid(), *atm);
  });
  seconds.write = phase.lap();
  const Json own = summary_of(call, seconds, field.statistics, field.speedup);
  const bool beside_run = transaction.holds("run");
  on_root(call.world, [&] {
    // A run's summary stays its own, apart from the figures of the wind.
    Json summary =
        beside_run ? read_json(std::filesystem::path(call.options.output_folder) / "summary.json") : own;
    summary["wind"] = own["wind"];
    write_json(folder / "summary.json", summary);
  });
  transaction.publish();
  call.console.report(fmt::format("{}{} in all. The wind is in {}", describe(field, fastest_ms),
                                  format_duration(call.since_start.seconds()), call.options.output_folder));
}

}  // namespace burnscape
