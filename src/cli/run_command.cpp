#include <fmt/format.h>

#include "cli/case_wind.hpp"
#include "cli/process.hpp"
#include "cli/publication.hpp"
#include "cli/run_results.hpp"
#include "cli/summary.hpp"
#include "comm/collectives.hpp"
#include "run/fire_phase.hpp"

namespace burnscape {
namespace {

/// Against a slower disk or processor, and for the start and the end of the process, which no stopwatch here
/// sees.
constexpr double write_allowance = 1.6;
constexpr double launch_s = 0.4;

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

class Run {
 public:
  Run(const Invocation& call, const OpenedCase& opened, Publication& publication, FolderJournal& journal)
      : call_(call), opened_(opened), publication_(publication), journal_(journal) {
    seconds_.read = call.since_start.seconds();
  }

  void carry_out() {
    if (journal_.holds_work())
      call_.console.note("resuming from the checkpoint in " + call_.options.output_folder);
    const FireEnd end = burn();
    if (end == FireEnd::signalled || journal_.state().whole_passes == 0)
      Curfew::stop(end == FireEnd::signalled);
    write();
  }

 private:
  FireEnd burn() {
    CaseWind winds(call_, opened_, checkpoint_folder(publication_.folder()) / "wind", publication_.case_id());
    FireEnd end = FireEnd::wind_unsolved;
    for (int reach = first_wind_reach; end == FireEnd::wind_unsolved; reach *= 2) {
      const FireWind wind = winds.for_fires(reach);
      wind_statistics_ = wind.statistics;
      seconds_.wind += phase_.lap();

      call_.console.begin("burning " + counted(opened_.survey.fires, "fire"));
      const FireModel model = make_fire_model(opened_.settings, *opened_.landscape, wind.at_20ft);
      end = burn_passes(
          call_.world, call_.backend,
          {model, *opened_.ignitions, opened_.survey.footprint, passes_, opened_.settings.output.arrival_time,
           wind.memory, call_.curfew, call_.options.checkpoint_every_s,
           [this](int passes) { return seconds_to_write(passes); }},
          journal_, call_.console);
      seconds_.fire += phase_.lap();
    }
    return end;
  }

  [[nodiscard]] double seconds_to_write(int passes) const {
    const double fires = static_cast<double>(opened_.survey.fires) * passes / passes_.passes();
    return launch_s +
           write_allowance * estimate_write_seconds(opened_.survey.tiled_cells(), fires, call_.world.size());
  }

  void write() {
    return_freed_memory();
    call_.console.begin("writing the map");
    const std::filesystem::path folder = publication_.begin_writing();
    std::unique_ptr<StoredTally> tally;
    agree_on_errors(call_.world, [&] { tally = journal_.open_tally(); });
    const FireTotals totals = write_run_results(call_, opened_, *tally, folder);
    if (totals.fires == 0) Curfew::stop(false);
    seconds_.write = phase_.lap();

    const int passes = journal_.state().whole_passes;
    const bool complete = passes == passes_.passes();
    Json summary{{"fires", totals.fires},
                 {"fires_in_case", opened_.survey.fires},
                 {"burned_cells", totals.burned_cells},
                 {"reached_edge", totals.reached_edge},
                 {"complete", complete},
                 {"passes", passes},
                 {"passes_in_case", passes_.passes()}};
    summary.update(summary_of(call_, seconds_, wind_statistics_));
    summary["seconds"]["checkpoint"] = max_over_ranks(call_.world, journal_.seconds_spent());
    on_root(call_.world, [&] { write_json(folder / "summary.json", summary); });
    publication_.publish(complete);
    if (!complete) {
      call_.console.warn(concat("the deadline left time for ", passes, " of ", passes_.passes(),
                                " passes, so the map holds ", with_thousands(totals.fires), " of ",
                                counted(opened_.survey.fires, "fire"), "; run again to extend it"));
    }
    close_with_summary(call_, opened_, totals, seconds_);
  }

  const Invocation& call_;
  const OpenedCase& opened_;
  Publication& publication_;
  FolderJournal& journal_;
  PassPlan passes_{opened_.ignitions->cluster_count(), opened_.settings.seed};
  Stopwatch phase_;
  PhaseSeconds seconds_;
  WindStatistics wind_statistics_;
};

}  // namespace

void run_command(const Invocation& call) {
  const OpenedCase opened = open_case(call, Purpose::run);
  Publication publication(call, opened, "run", run_output_names(opened.settings));
  FolderJournal* journal = publication.begin_run();
  if (journal == nullptr) {
    call.console.report(call.options.output_folder +
                        " already holds this case, done; --overwrite runs it again");
    return;
  }
  try {
    Run(call, opened, publication, *journal).carry_out();
  } catch (const ExpectedError& error) {
    // If a later attempt has taken the files away, this says so instead.
    if (error.status() != ExitStatus::stopped) publication.drop_run_without_work();
    throw;
  }
}

}  // namespace burnscape
