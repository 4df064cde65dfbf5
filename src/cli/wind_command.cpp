#include <fmt/format.h>

#include "cli/publication.hpp"
#include "comm/collectives.hpp"
#include "io/output/geotiff.hpp"
#include "run/wind_phase.hpp"

namespace burnscape {
namespace {

template <class ValueOf>
void write_wind_raster(const std::filesystem::path& path, const WindField& field, const char* name,
                       const char* unit, ValueOf value_of) {
  GeoTiff<float> file(path, field.mesh);
  file.describe(name, unit);
  file.write(tabulate(field.mesh.box(), [&](Cell column) {
    const MeshGround& ground = field.ground[column];
    return ground.mapped ? value_of(turn_from_grid(widen(field.velocity_ms[column]), widen(ground.north)))
                         : no_data_value;
  }));
  file.close();
}

std::string describe(const WindField& field) {
  float fastest_ms = 0;
  for_each_cell(field.mesh.box(), [&](Cell column) {
    if (field.ground[column].mapped) fastest_ms = std::max(fastest_ms, length(field.velocity_ms[column]));
  });
  return fmt::format("{} x {} columns of {:g} m, {}; the fastest wind is {:.1f} m/s.", field.mesh.columns,
                     field.mesh.rows, field.mesh.cell_m, counted(field.statistics.iterations, "iteration"),
                     fastest_ms);
}

}  // namespace

void wind_command(const Invocation& call) {
  Stopwatch phase;
  PhaseSeconds seconds;
  const OpenedCase opened = open_case(call, Purpose::wind);
  const Case& settings = opened.settings;
  Publication publication(call, opened, "wind", {"wind_speed.tif", "wind_from.tif", "summary.json"});
  seconds.read = phase.lap();

  call.console.begin("solving the wind");
  const WindJob job{*opened.landscape, settings.weather, settings.wind, settings.wind.output_height_m,
                    call.options.solver};
  const WindField field = wind_on_mesh(call.world, call.backend, job, call.console);
  seconds.wind = phase.lap();

  call.console.begin("writing the wind");
  const std::filesystem::path folder = publication.begin_writing();
  const bool beside_run = publication.holds_finished("run");
  on_root(call.world, [&] {
    write_wind_raster(folder / "wind_speed.tif", field, "wind speed", "m/s",
                      [](Vec2 wind) { return static_cast<float>(length(wind)); });
    write_wind_raster(folder / "wind_from.tif", field, "direction that the wind blows from", "degree",
                      [](Vec2 wind) { return math::bearing_deg(-1.0 * wind); });
    seconds.write = phase.lap();
    const Json own = summary_of(call, seconds, field.statistics);
    // A finished run's summary stays its own, apart from the figures of the wind.
    Json summary =
        beside_run ? read_json(std::filesystem::path(call.options.output_folder) / "summary.json") : own;
    summary["wind"] = own["wind"];
    write_json(folder / "summary.json", summary);
  });
  publication.publish();
  call.console.report(fmt::format("{}\n{} in all. The wind is in {}", describe(field),
                                  spoken_time(call.since_start.seconds()), call.options.output_folder));
}

}  // namespace burnscape
