#include "analysis/rate_fit.hpp"
#include "api/burnscape.hpp"
#include "api/observed_score.hpp"
#include "api/summary.hpp"
#include "api/wind_driver.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/report/chart.hpp"
#include "io/tables/text_output.hpp"
#include "run/fire_phase.hpp"

namespace burnscape {
namespace {

/// A fit is reported as poor below this overlap.
constexpr double good_overlap = 0.5;

/// Collective. Returns the batches of a plan that has few fires.
std::vector<FireBatch> batches_of(Communicator& comm, FirePlan& plan) {
  const std::int64_t tasks = plan.open_stage(comm, {0, plan.passes()});
  plan.fetch(comm, {{0, tasks}}, tasks);
  std::vector<FireBatch> batches;
  for (std::int64_t task = 0; task < tasks; ++task) {
    if (FireBatch batch = plan.batch_at(task); !batch.empty()) batches.push_back(std::move(batch));
  }
  return batches;
}

/// A Hindcast burns a case's one fire under any rate factor. Every call is collective, and the root burns.
struct Hindcast {
  Context& context;
  const Inputs& inputs;
  WindDriver winds;
  int reach = first_wind_reach;
  FireWind wind = winds.for_fires(reach);
  std::vector<FireBatch> batches = batches_of(context.comm, *inputs.fires.plan);

  /// Returns the fire's arrival times, on the root.
  Raster<float> burn(double factor) {
    Raster<float> minutes;
    while (true) {
      int is_unsolved = 0;
      on_root(context.comm, [&] {
        try {
          minutes = burn_alone(factor);
        } catch (const UnsolvedWind&) {
          is_unsolved = 1;
        }
      });
      if (broadcast_one(context.comm, is_unsolved) == 0) return minutes;
      wind = winds.for_fires(reach *= 2);
    }
  }

  [[nodiscard]] Raster<float> burn_alone(double factor) const {
    Case settings = inputs.settings;
    settings.fire.all_rates_factor = factor;
    const MemoryPlan memory = memory_beside_wind(inputs);
    BurnOptions options = options_within(memory, 1);
    options.tally_bytes = SIZE_MAX;
    options.keep_arrivals = true;
    options.heartbeat = [&](std::int64_t /*cells*/) { context.stop.throw_if_met(); };
    const SpreadProblems problems = make_spread_problems(settings, inputs.scenarios, false, *inputs.landscape,
                                                         wind.at_20ft, inputs.local);
    const std::unique_ptr<SpreadEngine> engine = make_engine(problems, options);
    burn_within(memory, [&] { burn_each(*engine, batches); });
    Tally tally = engine->take_tally();
    return tally.arrivals.empty() ? Raster<float>() : std::move(tally.arrivals.front().minutes);
  }

  [[nodiscard]] std::vector<Agreement> scores_of(const Raster<float>& minutes) const {
    return score(minutes, inputs.observed, inputs.scenarios[0].duration_s);
  }

  /// Returns the overlap, averaged over the times of the observations.
  double mean_overlap(double factor) {
    const std::vector<Agreement> scores = scores_of(burn(factor));
    double sum = 0;
    for (const Agreement& one : scores) sum += one.overlap();
    return broadcast_one(context.comm, sum / static_cast<double>(scores.size()));
  }
};

void draw_rate_fit(const RateFit& fit, const std::filesystem::path& path) {
  std::vector<Vec2> points;
  points.reserve(fit.scores.size());
  for (const auto& [factor, overlap] : fit.scores) points.push_back({factor, overlap});
  Chart{fmt::format("Overlap with the observed fire (best at a factor of {:g})", fit.factor),
        "factor on all spread rates",
        {{"overlap", ink, points}}}
      .save_png(path);
}

}  // namespace

RateCalibration calibrate_rate(Context& context, LoadedCase loaded, const OutputOptions& output) {
  Weather& weather = loaded.settings.weather;
  if (!loaded.settings.output.observed)
    throw InputError(loaded.path +
                     " has nothing to calibrate to; give past fires' sizes with --sizes, or one fire's "
                     "perimeters with output.observed");
  // The fit is for the forecast itself, and the calibrated case keeps the ensemble round it.
  const std::optional<Ensemble> ensemble = std::exchange(weather.ensemble, {});
  if (ensemble) weather.scenarios.clear();
  const Inputs inputs = open_inputs(context, std::move(loaded));
  inputs.require_purpose(Purpose::run);
  OutputTransaction transaction(context.comm, inputs, output, "calibrate",
                                {"calibrated.yaml", "calibration.png", "calibration.json", "agreement.png"});
  PhaseSeconds seconds{.read = context.since_start.seconds()};
  Stopwatch phase;
  const std::filesystem::path folder = transaction.begin_writing();
  Hindcast hindcast{context, inputs, {context, inputs, {output}, folder}};
  seconds.wind = phase.lap();

  context.observer.begin(Phase::fit, "fitting the rate factor");
  const double first = inputs.settings.fire.all_rates_factor.value_or(1);
  const RateFit fit = fit_rate_factor(first, [&](double factor) { return hindcast.mean_overlap(factor); });
  const Raster<float> minutes = hindcast.burn(fit.factor);
  const RateCalibration result{fit.factor, hindcast.scores_of(minutes),
                               hindcast.scores_of(hindcast.burn(first)).back()};
  seconds.fire = phase.lap();
  if (fit.factor <= lowest_fitted_factor || fit.factor >= highest_fitted_factor ||
      fit.scores.at(fit.factor) < good_overlap)
    context.observer.warn(
        "the fit is poor; see in agreement.png whether the wind, the fuels or suppression explain it");
  Json summary = summary_of(context, seconds, hindcast.wind.statistics, hindcast.wind.speedup);
  on_root(context.comm, [&] {
    if (folder.empty()) return;
    Case calibrated = inputs.settings;
    calibrated.fire.all_rates_factor = fit.factor;
    calibrated.weather.ensemble = ensemble;
    write_text(folder / "calibrated.yaml", resolved_case(calibrated));
    summary.update({{"rate_factor", fit.factor}, {"observed", summary_of(inputs, result.scores)}});
    for (const auto& [factor, overlap] : fit.scores)
      summary["trials"].push_back({{"rate_factor", factor}, {"overlap", overlap}});
    write_json(folder / "calibration.json", summary);
    draw_rate_fit(fit, folder / "calibration.png");
    draw_agreement(inputs, minutes, result.scores.back(), folder / "agreement.png");
  });
  transaction.publish();
  return result;
}

}  // namespace burnscape
