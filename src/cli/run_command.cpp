#include <fmt/format.h>

#include "cli/publication.hpp"
#include "cli/wind_tools.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/output/fire_list.hpp"
#include "io/output/geotiff.hpp"
#include "io/output/map_outputs.hpp"
#include "plan/decomposition.hpp"
#include "run/fire_phase.hpp"

namespace burnscape {
namespace {

struct FireTotals {
  std::int64_t fires = 0;
  std::int64_t burned_cells = 0;
  std::int64_t spread = 0;  ///< Fires that burned more than one cell.
  std::int64_t reached_edge = 0;
};

/// Collective.
FireTotals total_of(Communicator& comm, const std::vector<FireRecord>& own) {
  FireTotals sums;
  for (const FireRecord& fire : own) {
    sums.burned_cells += fire.cells;
    sums.spread += fire.cells > 1 ? 1 : 0;
    sums.reached_edge += fire.reached_edge ? 1 : 0;
  }
  return {sum_over_ranks<std::int64_t>(comm, std::ssize(own)), sum_over_ranks(comm, sums.burned_cells),
          sum_over_ranks(comm, sums.spread), sum_over_ranks(comm, sums.reached_edge)};
}

std::vector<std::string> output_names(const Case& settings) {
  std::vector<std::string> names{
      "result.h5", "result.nc",   "burn_probability.tif", "burn_count.tif", "burn_probability.png",
      "fires.csv", "summary.json"};
  if (settings.output.arrival_time) names.emplace_back("arrival_time.tif");
  return names;
}

std::string caption_of(const Case& settings, std::int64_t fires) {
  const Weather& weather = settings.weather;
  const std::string text =
      fmt::format("given one of {} of {:.4g} h", counted(fires, "fire"), weather.duration_s / units::hour);
  if (settings.wind.stations || settings.wind.grids) return text;
  return fmt::format("{}, in a wind of {:.3g} km/h from {:.0f} deg", text,
                     weather.wind_speed_ms / units::km_per_hour, weather.wind_from_deg);
}

/// Collective.
void write_results(MpiWorld& world, const OpenedCase& opened, const Tally& owned, std::int64_t fires,
                   const std::filesystem::path& folder) {
  const TileOwners owners(opened.grid().box(), world.size());
  ResultWriter result(world, folder / "result.h5", opened.grid(), fires,
                      broadcast(world, resolved_case(opened.settings)));
  for (std::int64_t turn = 0; turn < owners.turns(); ++turn) {
    ResultTile tile;
    agree_on_errors(world, [&] {
      tile = make_result_tile(*opened.landscape, owned.counts, fires, owners.tile(world.rank(), turn));
    });
    result.write(tile);
  }
  result.close();
  write_fire_list(world, folder / "fires.csv", owned.fires, opened.grid(),
                  opened.settings.weather.duration_s);
  on_root(world, [&] {
    export_maps(folder, *opened.landscape, caption_of(opened.settings, fires));
    if (opened.settings.output.arrival_time)
      write_arrival_times(folder / "arrival_time.tif", opened.grid(), owned.arrivals);
  });
}

void close_with_summary(const Invocation& call, const OpenedCase& opened, const FireTotals& totals,
                        const PhaseSeconds& seconds) {
  if (totals.spread == 0) {
    call.console.warn(opened.survey.burnable_fires == 0
                          ? "nothing burned: every ignition is on non-burnable ground; check the fuel layer "
                            "and the ignitions"
                          : "no fire left its first cell: the fuel is too moist, or the duration too short, "
                            "for cells of this size");
  }
  const double mean_ha = static_cast<double>(totals.burned_cells) / static_cast<double>(totals.fires) *
                         opened.grid().cell_area_ha();
  call.console.report(fmt::format(
      "{} burned {}, {:.1f} ha each on average; {} reached the edge.\n{} in all: read {}, wind {}, fire {}, "
      "write {}.\nThe map is {}",
      counted(totals.fires, "fire"), counted(totals.burned_cells, "cell"), mean_ha,
      with_thousands(totals.reached_edge), spoken_time(call.since_start.seconds()), spoken_time(seconds.read),
      spoken_time(seconds.wind), spoken_time(seconds.fire), spoken_time(seconds.write),
      (std::filesystem::path(call.options.output_folder) / "burn_probability.png").string()));
}

}  // namespace

void run_command(const Invocation& call) {
  Stopwatch phase;
  PhaseSeconds seconds;
  const OpenedCase opened = open_case(call, Purpose::run);
  const Case& settings = opened.settings;
  Publication publication(call, opened, "run", output_names(settings));
  if (!call.options.overwrite && publication.holds_finished("run")) {
    call.console.report(call.options.output_folder +
                        " already holds this case, done; --overwrite runs it again");
    return;
  }
  seconds.read = phase.lap();

  FireWind wind = WindTools(call, opened).for_fires();
  seconds.wind = phase.lap();

  call.console.begin("burning " + counted(opened.survey.fires, "fire"));
  const FireModel model = make_fire_model(settings, *opened.landscape, std::move(wind.at_20ft));
  const Tally owned = burn_over_ranks(
      call.world, *call.backend.make_burner(model, settings.output.arrival_time, call.console),
      *opened.ignitions, opened.grid().box(), call.console);
  const FireTotals totals = total_of(call.world, owned.fires);
  seconds.fire = phase.lap();

  call.console.begin("writing the map");
  const std::filesystem::path folder = publication.begin_writing();
  write_results(call.world, opened, owned, totals.fires, folder);
  seconds.write = phase.lap();
  on_root(call.world, [&] {
    Json summary{{"fires", totals.fires},
                 {"burned_cells", totals.burned_cells},
                 {"reached_edge", totals.reached_edge},
                 {"complete", true},
                 {"passes", 1}};
    summary.update(summary_of(call, seconds, wind.statistics));
    write_json(folder / "summary.json", summary);
  });
  publication.publish();
  close_with_summary(call, opened, totals, seconds);
}

}  // namespace burnscape
