#include "analysis/duration_fit.hpp"
#include "analysis/size_threshold.hpp"
#include "api/burnscape.hpp"
#include "api/run_driver.hpp"
#include "api/summary.hpp"
#include "comm/collectives.hpp"
#include "io/report/chart.hpp"
#include "io/tables/fire_sizes.hpp"
#include "io/tables/text_output.hpp"
#include "io/weather/scenario_file.hpp"
#include "io/weather/timetable.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// Each duration that is tried is this multiple of the one before.
constexpr double step_ratio = 1.25;
/// A fit is reported as poor above this Kolmogorov-Smirnov distance.
constexpr double good_distance = 0.1;

/// Makes every scenario burn for the longest duration, and merges those that then are the same.
void burn_longest(Case& settings) {
  Weather& weather = settings.weather;
  for (const Scenario& row : weather.scenarios)
    weather.duration_s = std::max(weather.duration_s, row.duration_s);
  std::vector<Scenario> merged;
  const auto key_of = [](const Scenario& row) {
    return std::tie(row.zone, row.wind_speed_ms, row.wind_from_deg, row.moisture, row.start_s);
  };
  for (const Scenario& row : weather.scenarios) {
    const auto alike = std::ranges::find(merged, key_of(row), key_of);
    if (alike != merged.end()) {
      alike->weight += row.weight;
    } else {
      merged.emplace_back(row).duration_s = weather.duration_s;
    }
  }
  weather.scenarios = std::move(merged);
  if (weather.ensemble)
    throw InputError(settings.ignitions.setting +
                     " is one incident under weather.ensemble; remove that for a calibration");
  for (const Scenario& row : weather.scenarios) {
    if (weather.stream) require_cover(*weather.stream, row.start_s.value_or(0), row.duration_s);
    if (weather.wind_series) require_cover(*weather.wind_series, row.start_s.value_or(0), row.duration_s);
  }
  if (settings.fire.method != FireMethod::travel_time)
    throw InputError(settings.fire.setting + ".method must be travel-time for a calibration");
}

/// Returns durations in rising order. All but the longest are whole minutes.
std::vector<double> durations_to_try(double longest_s) {
  std::vector<double> seconds{longest_s};
  while (seconds.size() < max_area_steps && seconds.back() >= 2 * units::minute)
    seconds.push_back(std::floor(seconds.back() / step_ratio / units::minute) * units::minute);
  std::ranges::reverse(seconds);
  return seconds;
}

/// A Calibration collects each fire's size at each duration, and fits the durations' weights, on the root.
class Calibration {
 public:
  /// No fire is smaller than a cell, so smaller historical ones are taken to be one.
  Calibration(const Inputs& inputs, const std::vector<double>& durations_s, std::vector<double> sizes_ha,
              double min_ha)
      : inputs_(inputs),
        durations_s_(durations_s),
        min_ha_(min_ha),
        historical_fires_(std::ssize(sizes_ha)),
        fit_({}, 0) {
    for (double& size_ha : sizes_ha) {
      raised_ += size_ha < cell_ha_ ? 1 : 0;
      size_ha = std::max(size_ha, cell_ha_);
      historical_mean_ha_ += size_ha / static_cast<double>(historical_fires_);
    }
    fit_ = DurationFit(sizes_ha, static_cast<int>(durations_s_.size()));
  }

  void add(const Records& records) {
    for (const FireRecord& fire : records.fires) {
      if (fire.cells == 0) continue;
      ++fires_;
      const double weight =
          inputs_.fires.is_weighted() ? static_cast<double>(inputs_.scenarios.weight(fire.scenario())) : 1;
      for (const AreaRecord& area :
           std::ranges::equal_range(records.areas, fire.ignition, {}, &AreaRecord::ignition)) {
        const double size_ha = static_cast<double>(area.cells) * cell_ha_;
        if (size_ha < min_ha_) continue;
        fit_.add(static_cast<int>(area.step), size_ha, weight);
        sums_[area.step] = sums_[area.step] + weight * Vec2{1, size_ha};
      }
    }
  }

  /// Returns the fit, and writes its files unless `folder` is empty.
  CalibrationResult finish(const std::filesystem::path& folder, Json summary, Observer& observer) const {
    if (fires_ == 0)
      throw InputError(inputs_.settings.ignitions.setting +
                       " starts no fire on burnable ground, so there is nothing to fit");
    if (sums_[durations_s_.size() - 1].x == 0)
      throw InputError("no simulated fire reaches --min-size; lower it, or use a longer weather.duration");
    const DurationMix mix = fit_.fit();
    CalibrationResult result{.fires = fires_,
                             .historical_fires = historical_fires_,
                             .ks_distance = mix.distance,
                             .historical_mean_ha = historical_mean_ha_};
    Vec2 mixed;
    for (std::size_t step = 0; step < durations_s_.size(); ++step) {
      if (mix.weights[step] == 0) continue;
      result.weight_by_duration_s[durations_s_[step]] = mix.weights[step];
      mixed = mixed + mix.weights[step] * sums_[step];
      result.mean_ha = mixed.y / mixed.x;
      for (Scenario row : inputs_.scenarios.rows()) {
        row.weight *= mix.weights[step];
        row.duration_s = durations_s_[step];
        result.scenarios.push_back(row);
      }
      summary["durations"].push_back(
          {{"duration_min", durations_s_[step] / units::minute}, {"weight", mix.weights[step]}});
    }
    if (raised_ > 0)
      observer.warn(fmt::format("{} of less than a cell were taken to be one cell, of {:.10g} ha",
                                counted(raised_, "historical fire"), cell_ha_));
    if (mix.distance > good_distance)
      observer.warn(
          "the fit is poor; try a longer weather.duration, or the weather in which those fires burned");
    if (std::ssize(result.scenarios) > max_scenarios)
      observer.warn("scenarios.csv has more than the limit of " + counted(max_scenarios, "row") +
                    "; use fewer kinds of weather");
    if (folder.empty()) return result;

    write_text(folder / "scenarios.csv", scenario_file_text(result.scenarios, inputs_.settings.weather));
    summary.update({{"fires", fires_},
                    {"historical_fires", historical_fires_},
                    {"historical_fires_below_one_cell", raised_},
                    {"ks_distance", mix.distance},
                    {"mean_ha", result.mean_ha},
                    {"historical_mean_ha", historical_mean_ha_}});
    write_json(folder / "calibration.json", summary);
    size_chart(mix.distance, fit_.historical_curve(), fit_.simulated_curve(mix.weights))
        .save_png(folder / "calibration.png");
    return result;
  }

 private:
  const Inputs& inputs_;
  const std::vector<double>& durations_s_;
  double min_ha_;  ///< Smaller fires are left out.
  double cell_ha_ = inputs_.grid().cell_area_ha();
  std::int64_t historical_fires_;
  double historical_mean_ha_ = 0;
  std::array<Vec2, max_area_steps>
      sums_{};  ///< At each step, the fires' weight, and their weighted hectares.
  std::int64_t raised_ = 0;
  std::int64_t fires_ = 0;
  DurationFit fit_;
};

}  // namespace

CalibrationResult calibrate(Context& context, LoadedCase loaded, const std::string& sizes_path,
                            const RunOptions& options, double min_size_m2) {
  if (loaded.settings.history.days)
    throw InputError(loaded.path + " draws its days from history.spread_days, and so has no duration to fit");
  if (loaded.settings.history.is_on)
    throw InputError(loaded.path + " has a history, whose fires have no one duration; use calibrate_seasons");
  const double min_ha = least_size_for(min_size_m2 / units::hectare);
  std::vector<double> sizes_ha;
  on_root(context.comm, [&] {
    sizes_ha = read_fire_sizes({sizes_path, ""});
    std::erase_if(sizes_ha, [&](double size_ha) { return size_ha < min_ha; });
    if (sizes_ha.empty()) throw InputError(sizes_path + " has no fire as large as --min-size; lower that");
  });
  burn_longest(loaded.settings);
  const OutputSettings idle = std::exchange(loaded.settings.output, {});
  if (idle.arrival_time || !idle.flame_breaks_m.empty() || idle.assets || idle.observed || idle.districts ||
      !idle.intensity_breaks_w_m.empty() || idle.perimeters || idle.target_error || idle.isochrone_s > 0)
    context.observer.warn(idle.setting + " does not act in a calibration, which makes no maps");
  const Inputs inputs = open_inputs(context, std::move(loaded));
  inputs.require_purpose(Purpose::run);
  Products products = inputs.fires.products;
  products.area_times_s = durations_to_try(inputs.settings.weather.duration_s);
  OutputTransaction transaction(context.comm, inputs, options.output, "calibrate",
                                {"scenarios.csv", "calibration.png", "calibration.json"});
  Calibration calibration(inputs, products.area_times_s, std::move(sizes_ha), min_ha);
  CalibrationResult result;
  burn_and_publish(context, inputs, options, products, transaction, [&](Burned& burned) {
    context.observer.begin(Phase::fit, "fitting the durations");
    stream_records(context.comm, *burned.tally, [&](const Records& records) { calibration.add(records); });
    Json summary = summary_of(context, burned.seconds, burned.wind.statistics, burned.wind.speedup);
    summary["complete"] = burned.complete;
    on_root(context.comm, [&] { result = calibration.finish(burned.folder, summary, context.observer); });
  });
  return result;
}

std::variant<CalibrationResult, SeasonCalibration, RateCalibration> calibrate_case(
    Context& context, LoadedCase loaded, const SizeOptions& sizes, const RunOptions& options) {
  if (loaded.settings.history.is_on)
    return calibrate_seasons(context, std::move(loaded), sizes, options.output);
  if (!sizes.sizes_path.empty())
    return calibrate(context, std::move(loaded), sizes.sizes_path, options, sizes.min_size_m2.value_or(0));
  if (sizes.min_size_m2)
    throw InputError("--min-size acts only with --sizes, or on a case that has a history");
  return calibrate_rate(context, std::move(loaded), options.output);
}

}  // namespace burnscape
