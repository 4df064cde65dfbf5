#include "io/case/output_section.hpp"

#include <set>
#include "base/calendar.hpp"
#include "io/case/fire_section.hpp"
#include "tally/products.hpp"

namespace burnscape {
namespace {

std::vector<double> read_flame_breaks(const Setting& setting) {
  std::vector<double> breaks_m;
  if (!setting.is_list()) {
    if (!setting.flag()) return breaks_m;
    for (const double feet : {2, 4, 6, 8, 12}) breaks_m.push_back(feet * units::foot);
    return breaks_m;
  }
  for (const Setting& item : setting.items()) {
    const double length_m = item.quantity(Dimension::length, "5 cm", "200 m");
    if (!breaks_m.empty() && length_m < breaks_m.back() + 0.02)
      item.reject("list the breaks in rising order");
    breaks_m.push_back(length_m);
  }
  if (breaks_m.empty() || breaks_m.size() > max_flame_breaks)
    setting.reject(concat("give 1 to ", max_flame_breaks, " breaks, as in [1 m, 2.5 m]"));
  return breaks_m;
}

double read_isochrone_s(const Setting& setting, double longest_s) {
  constexpr int max_isochrones = 1000;
  if (setting.text().find_first_of("0123456789") == std::string::npos)
    return setting.flag() ? round_interval_s(longest_s, usual_isochrones) : 0;
  const double interval_s = setting.quantity(Dimension::time, "1 min", "366 d");
  if (interval_s < longest_s / max_isochrones)
    setting.reject(
        concat("the limit is ", counted(max_isochrones, "isochrone"), " a fire; use a longer interval"));
  return interval_s;
}

/// A list, or a single value, in rising order.
template <class Read>
std::vector<double> read_rising(const Setting& setting, Read read) {
  constexpr std::size_t max_bands = 100;
  std::set<double> values;
  for (const Setting& item : setting.is_list() ? setting.items() : std::vector{setting})
    values.insert(read(item));
  if (values.empty() || values.size() > max_bands) setting.reject(concat("give 1 to ", max_bands, " values"));
  return {values.begin(), values.end()};
}

void read_ensemble_outputs(const Section& section, const Weather& weather, OutputSettings& output) {
  const std::optional<Setting> times = section.find("times");
  const std::optional<Setting> percentiles = section.find("percentiles");
  if (!weather.ensemble) {
    for (const char* key : {"times", "percentiles"}) {
      if (const auto unused = section.find(key)) unused->reject("it acts only with weather.ensemble");
    }
    return;
  }
  output.percentiles =
      percentiles
          ? read_rising(*percentiles, [](const Setting& item) { return 100 * item.percentage(0.1, 100); })
          : std::vector<double>{10, 50, 90};
  if (times) {
    output.times_s = read_rising(*times, [&](const Setting& item) {
      const double time_s = item.quantity(Dimension::time, "1 s", "366 d");
      if (weather.duration_s > 0 && time_s > weather.duration_s)
        item.reject("that is after weather.duration");
      return time_s;
    });
  } else {
    output.times_s = times_within(weather.duration_s, round_interval_s(weather.duration_s, 12));
  }
}

}  // namespace

OutputSettings read_output(const Section& top, const Case& settings) {
  const FireSettings& fire = settings.fire;
  const Section section = top.section("output", {"arrival_time", "flame_length", "assets", "target_error",
                                                 "isochrones", "times", "percentiles"});
  OutputSettings output{.setting = section.where()};
  if (const auto arrival_time = section.find("arrival_time")) output.arrival_time = arrival_time->flag();
  if (const auto flames = section.find("flame_length")) {
    output.flame_breaks_m = read_flame_breaks(*flames);
    if (!output.flame_breaks_m.empty()) require_travel_time(*flames, fire);
    for (const SpreadFormula& formula : fire.formulas) {
      if (!output.flame_breaks_m.empty() && !formula.intensity)
        flames->reject(concat("the formula for ", formula.code, " gives no intensity; add one"));
    }
  }
  if (const auto assets = section.find("assets")) {
    require_travel_time(*assets, fire);
    output.assets = assets->dataset();
  }
  if (const auto target = section.find("target_error")) {
    require_travel_time(*target, fire);
    if (!target->text().ends_with('%')) target->reject("write a percentage, as in 5%");
    output.target_error = target->percentage(0.01, 100);
  }
  if (const auto isochrones = section.find("isochrones"))
    output.isochrone_s = read_isochrone_s(*isochrones, settings.weather.longest_duration_s());
  read_ensemble_outputs(section, settings.weather, output);
  return output;
}

}  // namespace burnscape
