#include "analysis/containment_fit.hpp"
#include "analysis/rate_fit.hpp"
#include "analysis/size_threshold.hpp"
#include "api/burnscape.hpp"
#include "api/summary.hpp"
#include "api/wind_driver.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/report/chart.hpp"
#include "io/tables/fire_sizes.hpp"
#include "io/tables/text_output.hpp"
#include "run/fire_phase.hpp"

namespace burnscape {
namespace {

/// The rate factor is sought with few fires, and the containment is then fitted with many. Fires of one
/// season share their weather, so a sample also needs enough seasons.
struct SampleSize {
  std::int64_t fires;
  std::int64_t seasons;
};
constexpr SampleSize rough_sample{800, 800};
constexpr SampleSize fine_sample{4000, 3000};
/// The search multiplies or divides the factor by each of these in turn, for as long as that helps.
constexpr std::array factor_steps{2.0, 1.41};
/// A factor must lower the misfit by more than this to count as better, which is about the noise of a rough
/// sample.
constexpr double least_gain = 0.005;
/// A trial's fires are contained at this share of the rate that a smaller factor needed, as longer ones would
/// hardly count.
constexpr double trial_containment = 0.75;
/// It starts low, because small fires are quick to burn, and unsuppressed ones are mostly too large.
constexpr double first_factor = 0.25;
/// A fit is reported as poor beyond either of these.
constexpr double good_size_distance = 0.15;
constexpr double good_area_error = 0.25;

Json containment_of(const SizeMatch& match) {
  return {{"probability", match.probability}, {"after_spread", match.after_spread}};
}

/// SizeTrials burn a sample of a case's fires under any rate factor. Every call is collective.
struct SizeTrials {
  Context& context;
  const Inputs& inputs;
  const FireWind& wind;
  const SizeSample& record;
  double min_ha;
  Communicator& comm = context.comm;
  const Climate& climate = inputs.seasons->climate;
  int threads = context.resources.backend.threads();

  [[nodiscard]] SizeMatch match(double factor, double after_spread, SampleSize size) const {
    Case settings = inputs.settings;
    settings.fire.all_rates_factor = factor;
    settings.fire.containment.probability = 0;
    settings.fire.containment.after_spread = after_spread;
    const double case_rate =
        static_cast<double>(inputs.fires.count) / static_cast<double>(inputs.fires.seasons);
    const std::int64_t seasons = std::clamp<std::int64_t>(
        std::llround(static_cast<double>(size.fires) / case_rate), size.seasons, 1'000'000);
    const std::vector<std::int64_t> counts =
        count_season_fires(comm, climate, seasons, threads, context.stop);
    const auto count = static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
    SeasonFires plan(inputs.seasons, seasons, counts, settings.fire.containment);
    const std::vector<FireGrowth> fires =
        growth_of(burn(settings, plan, static_cast<double>(size.fires) / count));
    return fit_containment(fires, after_spread, count / static_cast<double>(seasons), record, min_ha);
  }

  /// Burns a random share of a plan's fires, and returns their sizes day by day.
  [[nodiscard]] Records burn(const Case& settings, FirePlan& plan, double share) const {
    const MemoryPlan memory = memory_beside_wind(inputs);
    Records own;
    std::mutex keeping;
    BurnOptions options = options_within(memory, threads);
    options.products.daily_areas = true;
    options.heartbeat = [&](std::int64_t /*cells*/) { context.stop.throw_if_met(); };
    options.spill = [&](const Tally& tally) {
      const std::scoped_lock lock(keeping);
      own.areas.insert(own.areas.end(), tally.areas.begin(), tally.areas.end());
    };
    const SpreadProblems problems = make_spread_problems(settings, inputs.scenarios, false, *inputs.landscape,
                                                         wind.at_20ft, inputs.local);
    const std::unique_ptr<SpreadEngine> engine = make_engine(problems, options);
    // Ranks take turns at runs of tasks, which share their ground and their draws.
    constexpr std::int64_t tasks_in_turn = 16;
    const std::int64_t tasks = plan.open_stage(comm, {0, plan.passes()});
    std::atomic<std::int64_t> next = 0;
    const auto next_batch = [&]() -> std::optional<FireBatch> {
      for (std::int64_t task = next++; task < tasks; task = next++) {
        if (task / tasks_in_turn % comm.size() != comm.rank()) continue;
        context.stop.throw_if_met();
        FireBatch batch = plan.batch_at(task);
        std::erase_if(batch, [&](const Ignition& fire) {
          return CounterRng().add_text("sample").add(fire.number).fraction() >= share;
        });
        if (!batch.empty()) return batch;
      }
      return std::nullopt;
    };
    agree_on_errors(comm, [&] { burn_within(memory, [&] { engine->burn(next_batch); }); });
    options.spill(engine->take_tally());
    Records all{.areas = all_gather(comm, own.areas)};
    all.sort();
    return all;
  }

  [[nodiscard]] std::vector<FireGrowth> growth_of(const Records& records) const {
    std::vector<FireGrowth> fires;
    for (std::int64_t last = -1; const AreaRecord& area : records.areas) {
      if (std::exchange(last, area.ignition) != area.ignition)
        fires.emplace_back().large_ha =
            climate.zones()[area.ignition % climate.ids_per_season() / climate.ids_per_zone()].large_fire_m2 /
            units::hectare;
      std::vector<FireGrowth::Day>& days = fires.back().days;
      days.push_back({static_cast<int>(area.step - std::ssize(days)),
                      static_cast<double>(area.cells) * inputs.grid().cell_area_ha()});
    }
    return fires;
  }

  /// Returns the best rate factor and its match over many fires, and lists the trials.
  std::pair<double, SizeMatch> seek_factor(Json& trials) const {
    std::map<double, SizeMatch> matches;
    const auto misfit_at = [&](double factor) {
      const auto above = matches.lower_bound(factor);
      if (above != matches.end() && above->first == factor) return above->second.misfit();
      const double after_spread =
          above != matches.begin() ? trial_containment * std::prev(above)->second.after_spread : 0;
      const SizeMatch& found = matches[factor] = match(factor, after_spread, rough_sample);
      context.observer.note(
          fmt::format("a rate factor of {:g} gives a distance of {:.3f}, and {:.2f} times the record's area",
                      factor, found.distance, found.area_ratio));
      trials.push_back({{"rate_factor", factor},
                        {"containment", containment_of(found)},
                        {"ks_distance", found.distance},
                        {"area_ratio", found.area_ratio}});
      return found.misfit();
    };
    const auto rounded = [](double factor) {
      return std::clamp(std::round(200 * factor) / 200, lowest_fitted_factor, highest_fitted_factor);
    };
    double best = first_factor;
    // While no fire is large enough to count, every factor fits equally badly.
    while (misfit_at(best) == SizeMatch().misfit() && best < highest_fitted_factor) best = rounded(2 * best);
    for (const double step : factor_steps) {
      for (const double ratio : {step, 1 / step}) {
        const double start = best;
        while (matches.at(best).misfit() - least_gain > misfit_at(rounded(best * ratio)))
          best = rounded(best * ratio);
        if (best != start) break;
      }
    }
    return {best, match(best, trial_containment * matches.at(best).after_spread, fine_sample)};
  }
};

SizeSample sizes_to_match(Communicator& comm, const PastSeasons& past, const SizeOptions& options) {
  if (options.sizes_path.empty()) return past.sizes;
  std::vector<double> sizes_ha;
  agree_on_errors(comm, [&] { sizes_ha = read_fire_sizes({options.sizes_path, ""}); });
  std::ranges::sort(sizes_ha);
  // The list has no dates, so its large fires are taken to be as frequent as the record's.
  const auto large = std::ranges::count_if(
      sizes_ha, [&](double size_ha) { return size_ha >= least_size_for(past.large_fire_ha); });
  SizeSample sample;
  for (const double size_ha : sizes_ha)
    sample.push_back(
        {size_ha, past.fires_per_season / static_cast<double>(std::max<std::int64_t>(large, 1))});
  return sample;
}

}  // namespace

SeasonCalibration calibrate_seasons(Context& context, LoadedCase loaded, const SizeOptions& sizes,
                                    const OutputOptions& output) {
  if (!loaded.settings.history.is_on) throw InputError(loaded.path + " has no history to calibrate to");
  if (loaded.settings.ignitions.only)
    throw InputError(loaded.settings.ignitions.setting +
                     " must be all the case's fires for a calibration; remove ignitions.only");
  // The calibrated case keeps the products, which the trials do not make.
  const OutputSettings products = std::exchange(loaded.settings.output, {});
  const Inputs inputs = open_inputs(context, std::move(loaded));
  inputs.require_purpose(Purpose::run);
  const PastSeasons past = past_seasons_of(inputs.seasons->climate, inputs.settings.history);
  const SizeSample record = sizes_to_match(context.comm, past, sizes);
  double min_ha = sizes.min_size_m2.value_or(past.large_fire_ha * units::hectare) / units::hectare;
  if (min_ha < least_size_for(past.large_fire_ha) && sizes.sizes_path.empty()) {
    context.observer.warn(fmt::format(
        "--min-size is raised to history.large_fire, {:.4g} ha, below which the record's fires are left out",
        past.large_fire_ha));
    min_ha = past.large_fire_ha;
  }
  min_ha = std::max(min_ha, inputs.grid().cell_area_ha());
  const std::vector<Vec2> historical = size_curve_above(record, min_ha);
  if (historical.empty())
    throw InputError(fmt::format("no past fire is as large as {:.4g} ha; lower --min-size", min_ha));

  OutputTransaction transaction(context.comm, inputs, output, "calibrate",
                                {"calibrated.yaml", "calibration.png", "calibration.json"});
  PhaseSeconds seconds{.read = context.since_start.seconds()};
  Stopwatch phase;
  const std::filesystem::path folder = transaction.begin_writing();
  WindDriver winds(context, inputs, {output}, folder);
  const FireWind wind = winds.for_fires(std::nullopt);
  seconds.wind = phase.lap();

  context.observer.begin(Phase::fit, "fitting the rate factor and the containment");
  const SizeTrials trials{context, inputs, wind, record, min_ha};
  Json tried;
  double factor = 1;
  SizeMatch fit;
  std::tie(factor, fit) = trials.seek_factor(tried);
  seconds.fire = phase.lap();
  if (fit.curve.empty())
    throw InputError(
        fmt::format("no simulated fire reaches {:.4g} ha at any rate factor; check the fuels, the moistures "
                    "and the winds",
                    min_ha));
  if (fit.distance > good_size_distance || std::fabs(fit.area_ratio - 1) > good_area_error)
    context.observer.warn(
        "the fit is poor; see calibration.png, and try other history.classes or fire.containment.quiet_days");
  const SeasonCalibration result{factor,
                                 fit.probability,
                                 fit.after_spread,
                                 fit.distance,
                                 min_ha,
                                 fit.hectares_per_season,
                                 fit.hectares_per_season / fit.area_ratio};

  Json summary = summary_of(context, seconds, wind.statistics, wind.speedup);
  on_root(context.comm, [&] {
    if (folder.empty()) return;
    Case calibrated = inputs.settings;
    calibrated.output = products;
    calibrated.fire.all_rates_factor = factor;
    calibrated.fire.containment.probability = fit.probability;
    calibrated.fire.containment.after_spread = fit.after_spread;
    write_text(folder / "calibrated.yaml", resolved_case(calibrated));
    summary.update({{"rate_factor", factor},
                    {"containment", containment_of(fit)},
                    {"min_size_ha", min_ha},
                    {"ks_distance", fit.distance},
                    {"fires_per_season", fit.fires_per_season},
                    {"area_ha_per_season", fit.hectares_per_season},
                    {"historical_area_ha_per_season", result.historical_hectares_per_season},
                    {"trials", tried}});
    write_json(folder / "calibration.json", summary);
    size_chart(fit.distance, historical, fit.curve).save_png(folder / "calibration.png");
  });
  transaction.publish();
  return result;
}

}  // namespace burnscape
