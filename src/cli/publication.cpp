#include "cli/publication.hpp"

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "core/hash.hpp"
#include "io/case/resolved_case.hpp"

namespace burnscape {
namespace {

constexpr int summary_format_version = 1;

std::string case_id(const OpenedCase& opened) {
  const Grid& grid = opened.grid();
  Digest digest;
  digest.add(settings_digest(opened.settings))
      .add(opened.survey.landscape_digest)
      .add(Cell{grid.columns, grid.rows});
  digest.add(grid.cell_m).add(grid.north_west.x).add(grid.north_west.y).add_text(grid.crs_wkt);
  for (const Station& station : opened.wind_inputs.stations) {
    digest.add(station.place.x)
        .add(station.place.y)
        .add(station.height_m)
        .add(narrow(station.velocity_ms))
        .add(station.radius_m);
  }
  if (const std::optional<GivenWind>& given = opened.wind_inputs.given) {
    const Grid& mesh = opened.wind_inputs.mesh;
    digest.add(given->height_m).add(mesh.cell_m).add(mesh.north_west.x).add(mesh.north_west.y);
    for (const Vec2f velocity : given->velocity_ms.values()) digest.add(velocity);
  }
  return fmt::format("{:016x}", digest.value());
}

Json summary_of(const WindStatistics& wind) {
  Json summary{{"solves", wind.solves},
               {"reused", wind.reused},
               {"iterations", wind.iterations},
               {"residual", wind.residual}};
  if (wind.station_misfit_ms) summary["station_misfit_ms"] = *wind.station_misfit_ms;
  if (wind.cross_check) {
    summary["petsc_difference"] = wind.cross_check->solution;
    summary["petsc_product_difference"] = wind.cross_check->product;
  }
  return summary;
}

}  // namespace

Publication::Publication(const Invocation& call, const OpenedCase& opened, const std::string& command,
                         std::vector<std::string> files)
    : call_(call) {
  on_root(call.world, [&] {
    const std::string ignition_id =
        opened.ignitions ? fmt::format("{:016x}", opened.survey.ignition_digest) : "";
    folder_ = std::make_unique<OutputFolder>(call.options.output_folder,
                                             Work{command, case_id(opened), ignition_id, std::move(files)},
                                             call.options.overwrite);
  });
}

bool Publication::holds_finished(const std::string& command) const {
  return broadcast_one(call_.world, folder_ && folder_->holds_finished(command) ? 1 : 0) != 0;
}

std::filesystem::path Publication::begin_writing() {
  std::string place;
  on_root(call_.world, [&] { place = std::filesystem::absolute(folder_->begin_writing()).string(); });
  return broadcast(call_.world, place);
}

void Publication::publish() {
  on_root(call_.world, [&] { folder_->publish(); });
}

Json summary_of(const Invocation& call, const PhaseSeconds& seconds, const WindStatistics& wind) {
  return {{"format_version", summary_format_version},
          {"version", BURNSCAPE_VERSION},
          {"backend", call.backend.name()},
          {"simd", simd_target()},
          {"ranks", call.world.size()},
          {"threads", call.backend.threads()},
          {"seconds",
           {{"read", seconds.read},
            {"wind", seconds.wind},
            {"fire", seconds.fire},
            {"write", seconds.write},
            {"total", call.since_start.seconds()}}},
          {"wind", summary_of(wind)}};
}

}  // namespace burnscape
