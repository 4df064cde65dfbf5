#include <fmt/format.h>
#include "analysis/duration_fit.hpp"
#include "api/run_driver.hpp"
#include "api/summary.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/report/chart.hpp"
#include "io/tables/fire_sizes.hpp"
#include "io/tables/text_output.hpp"
#include "io/weather/scenario_file.hpp"
#include "io/weather/timetable.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

constexpr double step_ratio = 1.25;
constexpr double good_distance = 0.1;

/// Every scenario burns for the case's longest duration, so rows that differed only in theirs become one.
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
    refuse(settings.ignitions.setting,
           " is one incident under weather.ensemble; remove that for a calibration");
  for (const Scenario& row : weather.scenarios) {
    if (weather.stream) require_cover(*weather.stream, row.start_s.value_or(0), row.duration_s);
    if (weather.wind_series) require_cover(*weather.wind_series, row.start_s.value_or(0), row.duration_s);
  }
  settings.output = {};
  if (settings.fire.method != FireMethod::travel_time)
    refuse(settings.fire.setting, ".method must be travel-time for a calibration");
}

/// Rising, and in whole minutes below the longest.
std::vector<double> durations_to_try(double longest_s) {
  std::vector<double> seconds{longest_s};
  while (seconds.size() < max_area_steps && seconds.back() >= 2 * units::minute)
    seconds.push_back(std::floor(seconds.back() / step_ratio / units::minute) * units::minute);
  std::ranges::reverse(seconds);
  return seconds;
}

/// The root's part of a calibration.
class Calibration {
 public:
  /// No fire is smaller than a cell, so smaller historical ones are taken to be one.
  Calibration(const OpenedCase& opened, std::vector<double> sizes_ha)
      : opened_(opened), historical_fires_(std::ssize(sizes_ha)), fit_({}, 0) {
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
          opened_.fires.is_weighted() ? static_cast<double>(opened_.scenarios.weight(fire.scenario)) : 1;
      for (const AreaRecord& area :
           std::ranges::equal_range(records.areas, fire.ignition, {}, &AreaRecord::ignition)) {
        const double size_ha = static_cast<double>(area.cells) * cell_ha_;
        fit_.add(static_cast<int>(area.step), size_ha, weight);
        summed_ha_[area.step] += weight * size_ha;
      }
      weight_ += weight;
    }
  }

  /// Returns what to tell the user.
  std::string write(const std::filesystem::path& folder, Json summary, Observer& observer) const {
    if (fires_ == 0)
      refuse(opened_.settings.ignitions.setting,
             " starts no fire on burnable ground, so there is nothing to fit");
    const DurationMix mix = fit_.fit();
    std::vector<Scenario> rows;
    std::string told;
    double mean_ha = 0;
    for (std::size_t step = 0; step < durations_s_.size(); ++step) {
      if (mix.weights[step] == 0) continue;
      mean_ha += mix.weights[step] * summed_ha_[step] / weight_;
      for (const Scenario& base : opened_.scenarios.rows()) {
        rows.push_back(base);
        rows.back().weight *= mix.weights[step];
        rows.back().duration_s = durations_s_[step];
      }
      summary["durations"].push_back(
          {{"duration_min", durations_s_[step] / units::minute}, {"weight", mix.weights[step]}});
      told +=
          fmt::format("{:5.1f}%  {:g} min\n", 100 * mix.weights[step], durations_s_[step] / units::minute);
    }
    std::ofstream file(folder / "scenarios.csv");
    file << scenario_file_text(rows, opened_.settings.weather);
    finish_writing(file, folder / "scenarios.csv");
    summary.update({{"fires", fires_},
                    {"historical_fires", historical_fires_},
                    {"historical_fires_below_one_cell", raised_},
                    {"ks_distance", mix.distance},
                    {"mean_ha", mean_ha},
                    {"historical_mean_ha", historical_mean_ha_}});
    write_json(folder / "calibration.json", summary);
    draw(mix).save_png(folder / "calibration.png");

    if (raised_ > 0)
      observer.warn(concat(counted(raised_, "historical fire"),
                           " of less than a cell were taken to be one cell, of ", cell_ha_, " ha"));
    if (mix.distance > good_distance)
      observer.warn(
          "the fit is poor; try a longer weather.duration, or the weather in which those fires burned");
    if (std::ssize(rows) > max_scenarios)
      observer.warn(concat("scenarios.csv has more than the limit of ", counted(max_scenarios, "row"),
                           "; use fewer kinds of weather"));
    return fmt::format(
        "{}These durations size {} like the {} historical ones, to a Kolmogorov-Smirnov distance of {:.3f}.\n"
        "The mean is {:.1f} ha, for a historical {:.1f} ha.",
        told, counted(fires_, "fire"), with_thousands(historical_fires_), mix.distance, mean_ha,
        historical_mean_ha_);
  }

 private:
  [[nodiscard]] Canvas draw(const DurationMix& mix) const {
    constexpr Box frame{0, 0, 900, 560};
    Canvas canvas(frame.east, frame.south);
    Chart{fmt::format("Share of fires no larger (KS distance {:.3f})", mix.distance),
          "hectares",
          {{"historical", ink, fit_.historical_curve()},
           {"simulated", {208, 52, 48}, fit_.simulated_curve(mix.weights)}},
          true}
        .draw(canvas, frame);
    return canvas;
  }

  const OpenedCase& opened_;
  const std::vector<double>& durations_s_ = opened_.fires.products.area_times_s;
  double cell_ha_ = opened_.grid().cell_area_ha();
  std::int64_t historical_fires_;
  double historical_mean_ha_ = 0;
  std::array<double, max_area_steps> summed_ha_{};
  double weight_ = 0;
  std::int64_t raised_ = 0;
  std::int64_t fires_ = 0;
  DurationFit fit_;
};

}  // namespace

void calibrate_command(const Invocation& call) {
  std::vector<double> sizes_ha;
  on_root(call.world, [&] { sizes_ha = read_fire_sizes({call.options.sizes_path, ""}); });
  OpenedCase opened = open_case(call, Purpose::run, burn_longest);
  opened.fires.products.area_times_s = durations_to_try(opened.settings.weather.duration_s);
  opened.fires.digest = Digest().add(opened.fires.digest).add_text("calibrate").value();
  OutputTransaction transaction(call, opened, "calibrate",
                                {"scenarios.csv", "calibration.png", "calibration.json"});
  Calibration calibration(opened, std::move(sizes_ha));
  std::string told;
  burn_and_publish(call, opened, transaction, [&](Burned& burned) {
    call.console.begin(Phase::fit, "fitting the durations");
    stream_records(call.world, *burned.tally, [&](const Records& records) { calibration.add(records); });
    Json summary = summary_of(call, burned.seconds, burned.wind.statistics, burned.wind.speedup);
    summary["complete"] = burned.complete;
    on_root(call.world, [&] { told = calibration.write(burned.folder, summary, call.console); });
  });
  call.console.report(concat(told, "\nUse them with --set weather.scenarios=",
                             std::filesystem::absolute(transaction.folder() / "scenarios.csv").string()));
}

}  // namespace burnscape
