#include <fmt/ranges.h>

#include "base/calendar.hpp"
#include "io/case/burn_periods.hpp"
#include "io/case/case_keys.hpp"
#include "io/landscape/landscape_layers.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/atm_index.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/station_file.hpp"
#include "io/weather/stream_file.hpp"
#include "io/weather/timetable.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

double read_utc_offset_s(const Setting& setting) {
  if (const std::optional<double> zone_s = parse_zone(setting.text())) return *zone_s;
  const std::optional<double> offset_s = parse_number(setting.text())
                                             ? setting.number(-12, 14) * units::hour
                                             : parse_quantity(setting.text(), Dimension::time);
  if (!offset_s || *offset_s < -12 * units::hour || *offset_s > 14 * units::hour)
    setting.reject("write the hours by which the case's clock is ahead of UTC, from -12 to 14, as in -6");
  return std::round(*offset_s);
}

/// Returns how far the middle of a burn period is from mid-afternoon, after a shift of `shift_s`.
double time_from_afternoon_s(BurnPeriod period, double shift_s) {
  const double middle_s =
      period.begin_s + std::fmod(period.end_s - period.begin_s + units::day, units::day) / 2;
  return std::fabs(std::remainder(middle_s + shift_s - 15 * units::hour, units::day));
}

/// A stream in burnscape's own columns was written for its case, so its zone becomes the case's clock. The
/// exception is a burn period that falls in daytime only in solar time, like 10:00-20:00 with a UTC stream.
void keep_zone_of_own_stream(const Observations& stream, std::optional<Timestamp> start, Weather& weather,
                             Observer& observer) {
  if (weather.clock.utc_offset_s() || !stream.has_own_columns || stream.rows.empty()) return;
  const std::optional<double> zone_s = stream.rows.front().time.zone_s;
  if (!zone_s || (start && start->zone_s && start->zone_s != zone_s)) return;
  const double local_s = weather.clock.local_offset_s(*zone_s);
  if (weather.burn_period && time_from_afternoon_s(*weather.burn_period, 0) <
                                 time_from_afternoon_s(*weather.burn_period, local_s - *zone_s))
    return;
  weather.clock.set_utc_offset(*zone_s);
  const bool has_times_without_zone = (start && !start->zone_s) || weather.has_burn_periods();
  if (local_s == *zone_s || !has_times_without_zone) return;
  observer.warn(
      fmt::format("times without a zone are taken to be in {}, as those of {} are, though solar time there "
                  "is {}; set weather.utc_offset to say which you mean",
                  format_zone(*zone_s), stream.stream.file.path, format_zone(local_s)));
}

void read_station_series(const InputFile& file, Weather& weather) {
  weather.wind_series = read_station_times(file, weather.clock);
  if (weather.wind_series && !weather.start_s) weather.start_s = weather.wind_series->timestamps_s.front();
}

void read_wind_series(const InputFile& file, Weather& weather, Observer& observer) {
  const AtmIndex index = read_atm_index(file);
  if (index.winds.size() == 1) return;
  std::optional<double> earliest_s;
  for (const Scenario& row : weather.scenarios) {
    if (const std::optional<double> start_s = row.start_s ? row.start_s : weather.start_s)
      earliest_s = std::min(*start_s, earliest_s.value_or(*start_s));
  }
  const WindSeries& series =
      weather.wind_series.emplace(index.series_for(earliest_s ? earliest_s : weather.start_s));
  warn_of_uneven_steps(series, observer);
  if (!weather.start_s) weather.start_s = series.timestamps_s.front();
}

void require_weather_for(const Scenario& scenario, const Setting& section, const Weather& weather) {
  if (!scenario.start_s)
    throw InputError(
        section.where() +
        ".burn_period needs the time at which fires start; add it, as in `start: 2013-04-26 12:00`");
  if (weather.stream) require_cover(*weather.stream, *scenario.start_s, scenario.duration_s);
  if (weather.wind_series) require_cover(*weather.wind_series, *scenario.start_s, scenario.duration_s);
  const bool may_miss =
      !weather.dated_burn_periods.empty() || (weather.burn_period && scenario.duration_s < units::day);
  if (may_miss && scenario.duration_s > 0 && periods_of(scenario, weather).empty()) {
    throw InputError(fmt::format(
        "{}.burn_period leaves no time to the fire that starts at {}; change the start or the duration",
        section.where(), format_timestamp(*scenario.start_s)));
  }
}

void require_one_source_of_moisture(const Scenario& row, const WeatherStream& stream,
                                    const InputFile& scenarios) {
  for (const MoistureClass& kind : moisture_classes) {
    if (row.moisture.*kind.member != inherited && stream.rows.front().moisture.*kind.member != inherited)
      throw FileError(scenarios, " gives {}, and so does weather.stream; remove one of the two columns",
                      kind.name);
  }
}

void read_end(const Setting& end, Weather& weather) {
  if (!weather.start_s) end.reject("add weather.start, or give weather.duration instead");
  weather.duration_s = weather.clock.timestamp_of(end.timestamp()) - *weather.start_s;
  if (weather.duration_s <= 0 || weather.duration_s > 366 * units::day)
    end.reject("use a time within 366 days after the start, which is " + format_timestamp(*weather.start_s));
}

/// Returns a note on what a stream has that the case does not read, or "". Nearly every station's file has
/// such values, so a warning would be noise.
std::string unread_values(const WeatherStream& stream, const Case& settings) {
  const Conditioning& conditioning = settings.weather.conditioning;
  if ((conditioning.is_on && !conditioning.stream) || settings.landscape.is_fbp) return "";
  const auto any_row = [&](auto test) { return std::ranges::any_of(stream.rows, test); };
  std::vector<const char*> names;
  if (stream.rows.front().air != AirState() && settings.fire.formulas.empty())
    names.push_back(settings.wind.diurnal ? "humidity" : "temperature or humidity");
  if (any_row([](const StreamRow& row) { return row.rain_cm > 0; })) names.push_back("rain");
  if (!settings.wind.diurnal && any_row([](const StreamRow& row) { return row.cloud_cover > 0; }))
    names.push_back("cloud cover");
  return names.empty() ? ""
                       : fmt::format(
                             "has {}, which act only in weather.conditioning or other models that the case "
                             "does not use",
                             fmt::join(names, ", "));
}

/// Reads the four keys together, because each of them can set the clock that the others are on.
void read_timeline(const Setting& section, Case& settings, Observer& observer) {
  const WindSettings& wind = settings.wind;
  Weather& weather = settings.weather;
  weather.has_slope_winds = wind.diurnal;
  weather.clock = CaseClock([landscape = settings.landscape]() -> std::optional<double> {
    const std::optional<double> longitude_deg = longitude_of(landscape);
    return longitude_deg ? std::optional(*longitude_deg / 15 * units::hour) : std::nullopt;
  });
  if (const auto offset = section.find("utc_offset"))
    weather.clock.set_utc_offset(read_utc_offset_s(*offset));
  if (const auto hours = section.find("burn_period")) read_burn_periods(*hours, weather);
  const std::optional<Setting> start_key = section.find("start");
  const std::optional<Timestamp> start = start_key ? std::optional(start_key->timestamp()) : std::nullopt;
  const std::optional<Setting> file = section.find("stream");
  std::optional<Observations> observations;
  if (file) {
    observations = read_observations(file->file(), start ? std::optional(start->wall_s) : std::nullopt,
                                     observer, settings.landscape.is_fbp);
    keep_zone_of_own_stream(*observations, start, weather, observer);
  }
  if (start) weather.start_s = weather.clock.timestamp_of(*start);
  if (!observations) return;
  WeatherStream& stream =
      weather.stream.emplace(stream_of(std::move(*observations), weather.clock, observer));
  if (!weather.start_s) weather.start_s = stream.timestamps_s.front();
  if (settings.landscape.is_fbp && stream.rows.front().moisture != inherited_moisture)
    throw FileError(
        stream.file,
        " has fuel moistures, which belong to Rothermel's model; under fuel_system: fbp, remove them");
  if (!stream.has_wind || (!wind.stations && !wind.grids)) return;
  stream.has_wind = false;
  observer.warn(fmt::format("the wind of {} does not act: wind.{} sets the wind", stream.file.path,
                            wind.stations ? "stations" : "grids"));
}

}  // namespace

void timeline_keys(KeyList& key, KeyContext context) {
  Weather& weather = context.settings.weather;
  key.before_reading = [=](const Setting& section) {
    read_timeline(section, context.settings, context.observer);
  };
  const auto shown = [](const auto& member, auto print, const char* range) {
    return Binding{.range = {range}, .value = member ? Binding::Value(print(*member)) : Binding::Value()};
  };
  const std::string unread = weather.stream ? unread_values(*weather.stream, context.settings) : "";
  key("stream", shown(weather.stream, std::mem_fn(&Timetable::file), "file"),
      "[Weather that changes](forecast.md), as [a table or a FARSITE file](input-files.md#weather).")
      .object_if(!unread.empty(), Key::Response::note, unread);
  key("start", shown(weather.start_s, format_timestamp, "as in `2013-04-26 12:00`"), "When fires start.")
      .by_default("the stream's first row");
  key("end",
      {.range = {"as in `2013-04-28 20:00`"},
       .read = [&weather](const Setting& end) { read_end(end, weather); }},
      "When fires end, in place of `duration`.")
      .object_if(context.settings.given_keys.contains("weather.duration"), Key::Response::refuse,
                 "keep only one of weather.end and weather.duration");
  // Apart from the sun, the clock affects a result only through the timestamps, which are in the fingerprint.
  key("utc_offset", shown(weather.clock.utc_offset_s(), as::Unit{units::hour, ""}, "-12 to 14"),
      "The hours by which [the case's clock](input-files.md#the-clock) is ahead of UTC.")
      .by_default("local solar time")
      .fingerprinted_if(weather.needs_sun());
  key("burn_period", {Binding::Type::any, {"as in `10:00-20:00`"}, print_burn_periods(weather)},
      "When fire spreads each day, or a list such as `[2013-06-19 10:00-20:00, ...]`, outside which it does "
      "not.")
      .by_default("all day");
}

void place_scenarios(const Setting& section, const WindSettings& wind, Weather& weather, Observer& observer) {
  if (wind.grids && wind.grids->index) read_wind_series(*wind.grids->index, weather, observer);
  if (wind.stations) read_station_series(*wind.stations, weather);
  if (const std::optional<double> offset_s = weather.clock.utc_offset_s();
      offset_s && !section.find("utc_offset"))
    observer.note("the case's clock is " + format_zone(*offset_s) + "; weather.utc_offset sets another");
  if (!weather.changes() && weather.scenario_file &&
      std::ranges::any_of(weather.scenarios, [](const Scenario& row) { return row.start_s.has_value(); }) &&
      !(wind.grids && wind.grids->index)) {
    throw FileError(
        *weather.scenario_file,
        " gives starts, but the weather does not change; add weather.stream, or remove the column");
  }
  for (Scenario& row : weather.scenarios) {
    if (!row.start_s) row.start_s = weather.start_s;
    if (const std::optional<Setting> end = section.find("end"); end && row.start_s != weather.start_s)
      end->reject("the scenarios have starts of their own; give weather.duration instead");
    if (weather.changes()) require_weather_for(row, section, weather);
    if (weather.stream && weather.scenario_file)
      require_one_source_of_moisture(row, *weather.stream, *weather.scenario_file);
  }
  if (weather.changes() && weather.scenarios.empty())
    require_weather_for(weather.own_scenario(), section, weather);
}

}  // namespace burnscape
