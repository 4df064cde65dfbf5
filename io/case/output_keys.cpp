#include "base/calendar.hpp"
#include "io/case/case_keys.hpp"
#include "model/fires.hpp"

namespace burnscape {
namespace {

void require_intensities(const Setting& setting, const FireSettings& fire) {
  for (const SpreadFormula& formula : fire.formulas) {
    if (!formula.intensity)
      setting.reject(fmt::format("the formula for {} gives no intensity; add one", formula.code));
  }
}

std::vector<double> read_flame_breaks(const Setting& setting, const FireSettings& fire) {
  std::vector<double> breaks_m;
  if (!setting.is_list()) return setting.flag() ? usual_flame_breaks(setting, fire) : breaks_m;
  for (const Setting& item : setting.items()) {
    const double length_m = item.quantity(Dimension::length, "5 cm", "200 m");
    if (!breaks_m.empty() && length_m < breaks_m.back() + 0.02)
      item.reject("list the breaks in rising order");
    breaks_m.push_back(length_m);
  }
  if (breaks_m.empty() || breaks_m.size() > max_flame_breaks)
    setting.reject(fmt::format("give 1 to {} breaks, as in [1 m, 2.5 m]", max_flame_breaks));
  require_intensities(setting, fire);
  return breaks_m;
}

double read_target_error(const Setting& setting) {
  if (!setting.text().ends_with('%')) setting.reject("write a percentage, as in 5%");
  return setting.percentage(0.01, 100);
}

double read_isochrone_s(const Setting& setting, const Case& settings) {
  constexpr int max_isochrones = 1000;
  const double longest_s = settings.weather.longest_duration_s();
  if (setting.text().find_first_of("0123456789") == std::string::npos)
    return setting.flag() ? settings.usual_isochrone_s() : 0;
  const double interval_s = setting.quantity(Dimension::time, "1 min", "366 d");
  if (interval_s < longest_s / max_isochrones)
    setting.reject("the limit is " + counted(max_isochrones, "isochrone") + " a fire; use a longer interval");
  return interval_s;
}

/// Binds a list, or a single value. The list is sorted, and repeats are dropped.
Binding bind_sorted_list(std::vector<double>& member, auto read_item, as::Unit unit, const char* range) {
  const auto read = [read_item](const Setting& setting) {
    constexpr std::size_t max_bands = 100;
    std::set<double> values;
    for (const Setting& item : setting.is_list() ? setting.items() : std::vector{setting})
      values.insert(read_item(item));
    if (values.empty() || values.size() > max_bands)
      setting.reject(fmt::format("give 1 to {} values", max_bands));
    return std::vector<double>(values.begin(), values.end());
  };
  return as::custom(member, read, as::list_printer(unit), {range}, Binding::Type::any);
}

}  // namespace

std::vector<double> usual_flame_breaks(const Setting& setting, const FireSettings& fire) {
  require_intensities(setting, fire);
  return {2 * units::foot, 4 * units::foot, 6 * units::foot, 8 * units::foot, 12 * units::foot};
}

void output_keys(KeyList& key, KeyContext context) {
  constexpr Binding::Type any = Binding::Type::any;
  OutputSettings& output = context.settings.output;
  const Weather& weather = context.settings.weather;
  const FireSettings& fire = context.settings.fire;
  const bool is_travel_time = fire.method == FireMethod::travel_time;
  const char* if_travel_time = "under fire.method: travel-time";
  key("arrival_time", as::flag(output.arrival_time), "Writes `arrival_time.tif`, for up to 256 fires.");
  key("fires", as::flag(output.lists_fires), "Writes `fires.csv`, which `--replay` reads.")
      .printed_if(!output.lists_fires);
  const auto read_breaks = [&fire](const Setting& setting) { return read_flame_breaks(setting, fire); };
  key("flame_length",
      as::custom(output.flame_breaks_m, read_breaks, as::list_printer(as::metres), {"flag or list"}, any),
      "Maps [flame length classes](hazard.md#flame-lengths). It is off by default.")
      .allowed_if(is_travel_time || output.flame_breaks_m.empty(), if_travel_time);
  risk_keys(key, context);
  intensity_key(key, context.settings);
  key("observed", as::dataset(output.observed),
      "A real fire's perimeters or raster, to [score one fire](hindcast.md#scoring-against-a-real-fire) "
      "against.");
  key("target_error", as::custom(output.target_error, read_target_error, as::percent, {"0.01%", "100%"}),
      "The error at which the run [stops early](hazard.md#errors).")
      .allowed_if(is_travel_time, if_travel_time);
  const auto read_interval = [context](const Setting& setting) {
    return read_isochrone_s(setting, context.settings);
  };
  const auto print_interval = [](double time_s) { return time_s > 0 ? as::minutes(time_s) : "false"; };
  key("isochrones", as::custom(output.isochrone_s, read_interval, print_interval, {"flag or interval"}, any),
      "[Outlines of each fire](forecast.md#outputs). On by default with `arrival_time` or an ensemble.");
  const auto read_time = [&weather](const Setting& item) {
    const double time_s = item.quantity(Dimension::time, "1 s", "366 d");
    if (weather.duration_s > 0 && time_s > weather.duration_s) item.reject("that is after weather.duration");
    return time_s;
  };
  key("times", bind_sorted_list(output.times_s, read_time, as::minutes, "as in `[6 h, 24 h]`"),
      "The times by which burn probability is mapped. By default there are up to 12.")
      .allowed_if(weather.ensemble.has_value(), "with weather.ensemble");
  const auto read_percentile = [](const Setting& item) { return 100 * item.percentage(0.1, 100); };
  key("percentiles", bind_sorted_list(output.percentiles, read_percentile, {1, ""}, "list of 0.1 to 100"),
      "The percentiles of arrival time that are mapped. By default they are `[10, 50, 90]`.")
      .allowed_if(weather.ensemble.has_value(), "with weather.ensemble");
  key("units", as::choice(output.us_units, {{"metric", false}, {"us", true}}),
      "The units of the report and the pictures.")
      .by_default("`metric`")
      .printed_if(output.us_units);
  key("title", as::custom(output.title, &Setting::text, as::unless_empty, {"text"}),
      "The title of the report.")
      .by_default("the case file's name");
  key.after_reading = [&output, &weather](const Setting& section) {
    output.setting = section.where();
    if (weather.ensemble && output.percentiles.empty()) output.percentiles = {10, 50, 90};
    if (weather.ensemble && output.times_s.empty())
      output.times_s = times_within(weather.duration_s, round_interval_s(weather.duration_s, 12));
  };
}

}  // namespace burnscape
