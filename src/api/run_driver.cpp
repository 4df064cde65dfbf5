#include "api/run_driver.hpp"

#include <fmt/format.h>
#include "api/job_sizing.hpp"
#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "run/fire_phase.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// Against a slower disk or processor, and for the start and the end of the process, which no stopwatch here
/// sees.
constexpr double write_allowance = 1.6;
constexpr double launch_s = 0.4;
/// An error is next measured when it is predicted to be this much above its target. A thin sample's is too
/// low, so the prediction errs on the early side too.
constexpr double error_margin = 1.1;

class RunDriver {
 public:
  RunDriver(const Invocation& call, const OpenedCase& opened, OutputTransaction& transaction,
            FolderCheckpointLog& checkpoint_log)
      : call_(call), opened_(opened), transaction_(transaction), checkpoint_log_(checkpoint_log) {}

  void carry_out(const std::function<void(Burned&)>& write) {
    if (checkpoint_log_.holds_work())
      call_.console.note("resuming from the checkpoint in " + call_.options.output_folder);
    const FireEnd end = burn_to_target();
    burned_.passes = checkpoint_log_.state().whole_passes;
    const bool signalled = end == FireEnd::signalled || end == FireEnd::interrupted;
    if (signalled || burned_.passes == 0) StopCondition::throw_stopped(signalled);
    burned_.complete = end == FireEnd::complete;
    burned_.checkpoint_s = max_over_ranks(call_.world, checkpoint_log_.seconds_spent());
    if (!burned_.complete) {
      call_.console.warn(
          fmt::format("the deadline left time for {} of {} passes, which hold {:.3g}% of the fires; run "
                      "again to extend them",
                      burned_.passes, plan_.passes(), 100 * plan_.share(burned_.passes)));
    }
    return_freed_memory();
    burned_.folder = transaction_.begin_writing();
    agree_on_errors(call_.world, [&] { burned_.tally = checkpoint_log_.open_tally(burned_.passes); });
    write(burned_);
    transaction_.publish(burned_.complete);
  }

 private:
  /// Where the error is measured depends on the case alone, so a resumed run stops where a whole one would.
  FireEnd burn_to_target() {
    const std::optional<double> target =
        opened_.fires.estimator(1).has_errors() ? opened_.settings.output.target_error : std::nullopt;
    if (!target) return burn_up_to(plan_.passes());
    for (int goal = 1;;) {
      if (const FireEnd end = burn_up_to(goal); end != FireEnd::complete) return end;
      const Estimator estimator = opened_.fires.estimator(goal);
      std::unique_ptr<StoredTally> tally;
      agree_on_errors(call_.world, [&] { tally = checkpoint_log_.open_tally(goal); });
      const double error = relative_error(call_.world, *tally, opened_.scan.data_mask, estimator);
      burned_.seconds.fire += phase_.lap();
      if (std::isfinite(error)) burned_.error_checks.push_back({estimator.share, error});
      call_.console.note(
          fmt::format("the error is {:.3g}% with {:.3g}% of the fires", 100 * error, 100 * estimator.share));
      if (error <= *target &&
          estimator.share * static_cast<double>(opened_.fires.count) >= min_fires_for_error)
        return FireEnd::complete;
      if (goal == plan_.passes()) {
        if (error > *target)
          call_.console.warn(fmt::format(
              "all the fires leave an error of {:.3g}%, above output.target_error; use more", 100 * error));
        return FireEnd::complete;
      }
      goal = passes_within(plan_, goal, plan_.passes(),
                           std::isfinite(error) ? estimator.share_for(error / (error_margin * *target)) : 0);
    }
  }

  FireEnd burn_up_to(int goal) {
    for (;; reach_ *= 2, has_wind_ = false) {
      if (!std::exchange(has_wind_, true)) burned_.wind = winds_.for_fires(reach_);
      burned_.seconds.wind += phase_.lap();
      const CaseFires& fires = opened_.fires;
      call_.console.begin(
          Phase::fire,
          "burning " + counted(std::llround(plan_.share(goal) * static_cast<double>(fires.count)), "fire"));
      const std::vector<SpreadProblem> problems =
          make_spread_problems(opened_.settings, opened_.scenarios, fires.is_weighted(), *opened_.landscape,
                               burned_.wind.at_20ft, opened_.local);
      const FireEnd end =
          burn_passes(call_.world, call_.backend,
                      {problems, plan_, goal, fires.products, opened_.settings.keeps_arrivals(),
                       burned_.wind.memory, call_.stop_condition, call_.options.checkpoint_every_s,
                       [this](int passes) { return seconds_to_write(passes); },
                       [this] { opened_.inputs.require_unchanged(); }},
                      checkpoint_log_, call_.console);
      burned_.seconds.fire += phase_.lap();
      if (end != FireEnd::wind_unsolved) return end;
    }
  }

  [[nodiscard]] double seconds_to_write(int passes) const {
    const double fires = static_cast<double>(opened_.fires.count) * plan_.share(passes);
    return launch_s + write_allowance * estimate_write_seconds(write_cost_, opened_.scan.tiled_cells(), fires,
                                                               call_.world.size());
  }

  /// Fewer may all have burned the same cells, and so show no error.
  static constexpr double min_fires_for_error = 100;

  const Invocation& call_;
  const OpenedCase& opened_;
  OutputTransaction& transaction_;
  FolderCheckpointLog& checkpoint_log_;
  FirePlan& plan_ = *opened_.fires.plan;
  WriteCost write_cost_ = call_.stop_condition.deadline_s() ? write_cost_of(opened_) : WriteCost{};
  CaseWind winds_{call_, opened_, checkpoint_folder(transaction_.folder()) / "wind", transaction_.case_id()};
  int reach_ = first_wind_reach;
  bool has_wind_ = false;
  Stopwatch phase_;
  Burned burned_{.wind = {.memory = opened_.memory}, .seconds = {.read = call_.since_start.seconds()}};
};

}  // namespace

bool burn_and_publish(const Invocation& call, const OpenedCase& opened, OutputTransaction& transaction,
                      const std::function<void(Burned&)>& write) {
  FolderCheckpointLog* checkpoint_log = transaction.begin_run();
  if (checkpoint_log == nullptr) return false;
  try {
    RunDriver(call, opened, transaction, *checkpoint_log).carry_out(write);
  } catch (const ExpectedError& error) {
    // If a later attempt has taken the files away, this says so instead.
    if (error.status() != ExitStatus::stopped) transaction.drop_run_without_work();
    throw;
  }
  return true;
}

}  // namespace burnscape
