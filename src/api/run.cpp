#include <fmt/format.h>
#include "api/run_report.hpp"
#include "api/summary.hpp"
#include "comm/collectives.hpp"

namespace burnscape {
namespace {

void warn_if_nothing_spread(const OpenedCase& opened, const FireTotals& totals, Observer& observer) {
  if (totals.spread > 0) return;
  observer.warn(
      totals.burned_cells == 0 && (opened.scan.burnable_fires == 0 || opened.settings.ignitions.only)
          ? "nothing burned: every ignition is on non-burnable ground; check the fuel layer and the ignitions"
          : "no fire left its first cell: the fuel is too moist, or the duration too short, for cells of "
            "this size");
}

Json summary_of_run(const Invocation& call, const OpenedCase& opened, const Burned& burned,
                    const RunResults& results) {
  const Estimator& estimator = results.heading.estimator;
  Json summary{{"fires", results.totals.fires},
               {"fires_in_case", opened.fires.count},
               {"burned_cells", results.totals.burned_cells},
               {"reached_edge", results.totals.reached_edge},
               {"probability", estimator.kind()},
               {"scenarios", opened.scenarios.size()},
               {"complete", burned.complete},
               {"passes", burned.passes},
               {"passes_in_case", opened.fires.plan->passes()}};
  if (estimator.is_annual()) summary["seasons"] = std::llround(estimator.total);
  if (results.relative_error) summary["relative_error"] = *results.relative_error;
  if (opened.settings.fire.spot_probability > 0) summary["spot_fires"] = results.totals.spot_fires;
  summary.update(summary_of(call, burned.seconds, burned.wind.statistics, burned.wind.speedup));
  summary["seconds"]["checkpoint"] = burned.checkpoint_s;
  return summary;
}

/// Nothing if the folder held the run already.
std::optional<FireTotals> run_case(const Invocation& call, const std::function<void(Case&)>& adjust = {}) {
  const OpenedCase opened = open_case(call, Purpose::run, adjust);
  OutputTransaction transaction(call, opened, "run", run_output_names(opened));
  FireTotals totals;
  PhaseSeconds seconds;
  const bool ran = burn_and_publish(call, opened, transaction, [&](Burned& burned) {
    const Stopwatch writing;
    call.console.begin(Phase::write, "writing the map");
    const RunResults results = write_run_results(call, opened, burned);
    warn_if_nothing_spread(opened, totals = results.totals, call.console);
    burned.seconds.write = writing.seconds();
    on_root(call.world, [&] { write_run_report(call, opened, burned, results); });
    burned.seconds.write = writing.seconds();
    seconds = burned.seconds;
    const Json summary = summary_of_run(call, opened, burned, results);
    on_root(call.world, [&] { write_json(burned.folder / "summary.json", summary); });
  });
  if (!ran) {
    call.console.report(call.options.output_folder +
                        " already holds this case, done; --overwrite runs it again");
    return std::nullopt;
  }
  const double mean_ha = static_cast<double>(totals.burned_cells) / static_cast<double>(totals.fires) *
                         opened.grid().cell_area_ha();
  call.console.report(fmt::format(
      "{} burned {}, {:.1f} ha each on average; {} reached the edge.\n{} in all: read {}, wind {}, fire {}, "
      "write {}.\n"
      "The map of {} probability is {}, and report.html there describes the run.",
      counted(totals.fires, "fire"), counted(totals.burned_cells, "cell"), mean_ha,
      with_thousands(totals.reached_edge), format_duration(call.since_start.seconds()),
      format_duration(seconds.read), format_duration(seconds.wind), format_duration(seconds.fire),
      format_duration(seconds.write), opened.fires.estimator(1).kind(),
      (transaction.folder() / "burn_probability.png").string()));
  return totals;
}

void replay(const Invocation& call, std::int64_t fire) {
  const std::filesystem::path folder = call.options.output_folder;
  FireRecord listed;
  on_root(call.world, [&] { listed = find_listed_fire(folder / "fires.csv", fire); });
  listed = broadcast_one(call.world, listed);
  Options options = call.options;
  options.output_folder = folder / concat("fire-", fire);
  const std::optional<FireTotals> totals = run_case(
      {options, call.world, call.console, call.backend, call.since_start, call.stop_condition, call.memory,
       call.environment},
      [&](Case& settings) {
        if (settings.fire.method == FireMethod::automaton)
          refuse("--replay needs fire.method: travel-time, as the automaton's fires share their time steps");
        settings.ignitions.only = listed.ignition;
        settings.output.arrival_time = true;
        settings.output.target_error.reset();
      });
  if (totals && totals->burned_cells != listed.cells)
    call.console.warn(concat("fires.csv says ", counted(listed.cells, "cell"),
                             ", so it is from another case; give the same file and --set options"));
}

}  // namespace

void run_command(const Invocation& call) {
  if (call.options.replay) {
    replay(call, *call.options.replay);
  } else {
    run_case(call);
  }
}

}  // namespace burnscape
