#include "api/run_driver.hpp"

#include <malloc.h>

#include "api/memory_stores.hpp"
#include "comm/collectives.hpp"
#include "io/results/map_fields.hpp"
#include "run/fire_phase.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// The time kept back for writing is this multiple of its estimate, in case the disk or processor is slower.
constexpr double write_allowance = 1.6;
/// Starting and ending the process take about this long, and no stopwatch here sees them.
constexpr double launch_s = 0.4;
/// The error is next measured when it is predicted to be this multiple of its target. A small sample
/// underestimates the error, so the prediction also errs on the early side.
constexpr double error_margin = 1.1;
/// Never stop on `target_error` with fewer fires: a tiny sample can have no variance by chance.
constexpr double min_fires_for_error = 100;

/// A RunDriver alternates wind solves and fires until the case is complete or must stop.
struct RunDriver {
  Context& context;
  const Inputs& inputs;
  const RunOptions& options;
  const Products& products;
  CheckpointLog& checkpoint_log;
  std::function<std::shared_ptr<StoredTally>(int passes)> open_tally;
  const EngineChooser& choose_engine;
  const std::filesystem::path& folder = options.output.folder;
  WindDriver winds{context, inputs, {options.output}, folder.empty() ? folder : checkpoint_folder(folder)};
  FirePlan& plan = *inputs.fires.plan;
  WriteCost write_cost = context.stop.deadline_s() ? write_cost_of(inputs) : WriteCost{};
  int reach = first_wind_reach;
  Stopwatch phase;
  Burned burned{.seconds = {.read = context.since_start.seconds()}};

  Burned& burn() {
    FireEnd end = options.late_map ? without_deadline(context, true, [this] { return burn_up_to(1); })
                                   : FireEnd::complete;
    if (end == FireEnd::complete) end = burn_to_target();
    burned.passes = checkpoint_log.state().whole_passes;
    const bool signalled = end == FireEnd::signalled || end == FireEnd::interrupted;
    if (signalled || burned.passes == 0) StopCondition::throw_stopped(signalled);
    burned.complete = end == FireEnd::complete;
    if (!burned.complete)
      context.observer.warn(
          fmt::format("the deadline left time for {} of {} passes, which hold {:.3g}% of the fires; run "
                      "again to extend them",
                      burned.passes, plan.passes(), 100 * plan.share(burned.passes)));
    // Writing may use the whole budget, so the fires' memory must go back to the system.
    if (!folder.empty()) malloc_trim(0);
    agree_on_errors(context.comm, [&] { burned.tally = open_tally(burned.passes); });
    return burned;
  }

  /// The case alone decides when the error is measured, so a resumed run stops where a whole one would.
  FireEnd burn_to_target() {
    const std::optional<double> target =
        inputs.fires.estimator(1).has_errors() ? inputs.settings.output.target_error : std::nullopt;
    if (!target) return burn_up_to(plan.passes());
    for (int goal = 1;;) {
      if (const FireEnd end = burn_up_to(goal); end != FireEnd::complete) return end;
      const Estimator estimator = inputs.fires.estimator(goal);
      std::shared_ptr<StoredTally> tally;
      agree_on_errors(context.comm, [&] { tally = open_tally(goal); });
      const double error = relative_error(context.comm, *tally, inputs.scan.data_mask, estimator);
      burned.seconds.fire += phase.lap();
      if (std::isfinite(error)) burned.error_checks.push_back({estimator.share, error});
      context.observer.note(
          fmt::format("the error is {:.3g}% with {:.3g}% of the fires", 100 * error, 100 * estimator.share));
      if (error <= *target &&
          estimator.share * static_cast<double>(inputs.fires.count) >= min_fires_for_error)
        return FireEnd::complete;
      if (goal == plan.passes()) {
        if (error > *target)
          context.observer.warn(fmt::format(
              "all the fires leave an error of {:.3g}%, above output.target_error; use more", 100 * error));
        return FireEnd::complete;
      }
      goal = passes_within(plan, goal, plan.passes(),
                           std::isfinite(error) ? estimator.share_for(error / (error_margin * *target)) : 0);
    }
  }

  /// Burns the first `goal` passes. Whenever a fire outruns the solved wind, the wind's reach is doubled.
  FireEnd burn_up_to(int goal) {
    for (;; reach *= 2, burned.wind = {}) {
      if (!burned.wind.at_20ft) burned.wind = winds.for_fires(reach);
      burned.seconds.wind += phase.lap();
      const CaseFires& fires = inputs.fires;
      context.observer.begin(
          Phase::fire,
          "burning " + counted(std::llround(plan.share(goal) * static_cast<double>(fires.count)), "fire"));
      const SpreadProblems problems =
          make_spread_problems(inputs.settings, inputs.scenarios, fires.is_weighted(), *inputs.landscape,
                               burned.wind.at_20ft, inputs.local, burned.wind.on_mesh);
      const FireEnd end = burn_passes(
          context.comm, context.resources.backend,
          {problems, plan, goal, products, inputs.settings.keeps_arrivals() && !choose_engine,
           memory_beside_wind(inputs), context.stop, options.checkpoint_every_s,
           [this](int passes) { return seconds_to_write(passes); },
           [this] { inputs.watch.require_unchanged(); },
           choose_engine ? choose_engine(problems, burned.wind, reach) : EngineMaker(), fires.count},
          checkpoint_log, context.observer);
      burned.seconds.fire += phase.lap();
      if (end != FireEnd::wind_unsolved) return end;
    }
  }

  [[nodiscard]] double seconds_to_write(int passes) const {
    const double fires = static_cast<double>(inputs.fires.count) * plan.share(passes);
    return launch_s + write_allowance * estimate_write_seconds(write_cost, inputs.scan.tiled_cells(), fires,
                                                               context.comm.size());
  }
};

}  // namespace

bool burn_and_publish(Context& context, const Inputs& inputs, const RunOptions& options,
                      const Products& products, OutputTransaction& transaction,
                      const std::function<void(Burned&)>& finish, const EngineChooser& choose_engine) {
  const std::filesystem::path& folder = options.output.folder;
  if (folder.empty()) {
    auto log = std::make_shared<MemoryCheckpointLog>();
    RunDriver driver{context,      inputs, options, products, *log, [&](int /*passes*/) { return log; },
                     choose_engine};
    finish(driver.burn());
    return true;
  }
  FolderCheckpointLog* log = transaction.begin_run();
  if (log == nullptr) return false;
  try {
    const auto open_tally = [&](int passes) { return log->open_tally(passes); };
    RunDriver driver{context, inputs, options, products, *log, open_tally, choose_engine};
    if (log->holds_work()) context.observer.note("resuming from the checkpoint in " + folder.string());
    Burned& burned = driver.burn();
    burned.checkpoint_s = max_over_ranks(context.comm, log->seconds_spent());
    burned.numerics = log->numerics();
    burned.folder = transaction.begin_writing();
    finish(burned);
    transaction.publish(burned.complete);
  } catch (const ExpectedError& error) {
    // If a later attempt has removed this one's files, the call below throws that cause instead.
    if (error.status() != ExitStatus::stopped) transaction.drop_run_without_work();
    throw;
  }
  return true;
}

std::shared_ptr<ValueChanges> value_changes_of(const Inputs& inputs, const Estimator& estimator) {
  if (inputs.settings.output.values.empty()) return nullptr;
  return std::make_shared<ValueChanges>(*inputs.exposure, estimator);
}

WriteCost write_cost_of(const Inputs& inputs) {
  const Estimator estimator = inputs.fires.estimator(1);
  const std::size_t fields =
      map_fields(inputs.settings.output, estimator, value_changes_of(inputs, estimator)).size();
  return {static_cast<int>(fields) + (inputs.fires.is_weighted() ? 2 : 1), measure_pack_seconds()};
}

}  // namespace burnscape
