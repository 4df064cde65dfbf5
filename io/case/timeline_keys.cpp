#include "io/case/timeline_keys.hpp"

#include <regex>

#include "base/calendar.hpp"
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

constexpr int max_members = 1000;

BurnPeriod read_burn_period(const Setting& setting) {
  static const std::regex form("(.{3,12}?) *(?:-|–|—|to) *(.{3,12})");
  const std::string text = lower_case(setting.text().substr(0, 40));
  std::smatch parts;
  const bool has_two = std::regex_match(text, parts, form);
  const std::optional<double> begin_s = has_two ? parse_clock(parts[1].str()) : std::nullopt;
  const std::optional<double> end_s = has_two ? parse_clock(parts[2].str()) : std::nullopt;
  if (!begin_s || !end_s || begin_s == end_s)
    setting.reject("write two different times of day, as in 10:00-20:00");
  return {*begin_s, *end_s};
}

double read_utc_offset_s(const Setting& setting) {
  if (const std::optional<double> zone_s = parse_zone(setting.text())) return *zone_s;
  const std::optional<double> offset_s = parse_number(setting.text())
                                             ? setting.number(-12, 14) * units::hour
                                             : parse_quantity(setting.text(), Dimension::time);
  if (!offset_s || *offset_s < -12 * units::hour || *offset_s > 14 * units::hour)
    setting.reject("write the hours by which the case's clock is ahead of UTC, from -12 to 14, as in -6");
  return std::round(*offset_s);
}

/// Returns how far the middle of a burn period is from mid-afternoon, once it is moved by some time.
double time_from_afternoon_s(BurnPeriod period, double shift_s) {
  const double middle_s =
      period.begin_s + std::fmod(period.end_s - period.begin_s + units::day, units::day) / 2;
  return std::fabs(std::remainder(middle_s + shift_s - 15 * units::hour, units::day));
}

/// A stream in our own columns is written for its case, so the case keeps that stream's zone as its clock.
/// The exception is a burn period that is daytime only by the sun, as 10:00-20:00 is beside a stream in UTC.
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
  const bool has_times_without_zone = (start && !start->zone_s) || weather.burn_period;
  if (local_s == *zone_s || !has_times_without_zone) return;
  observer.warn(concat("times without a zone are taken to be in ", format_zone(*zone_s), ", as those of ",
                       stream.stream.file.path, " are, though solar time there is ", format_zone(local_s),
                       "; set weather.utc_offset to say which you mean"));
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

void require_weather_for(const Scenario& scenario, const Section& section, const Weather& weather) {
  if (!scenario.start_s)
    refuse(section.where(),
           ".burn_period needs the time at which fires start; add it, as in `start: 2013-04-26 12:00`");
  if (weather.stream) require_cover(*weather.stream, *scenario.start_s, scenario.duration_s);
  if (weather.wind_series) require_cover(*weather.wind_series, *scenario.start_s, scenario.duration_s);
  if (weather.burn_period && scenario.duration_s > 0 && scenario.duration_s < units::day &&
      periods_of(scenario, weather).empty()) {
    refuse(section.where(), ".burn_period leaves no time to the fire that starts at ",
           format_timestamp(*scenario.start_s), "; change the start or the duration");
  }
}

void require_one_source_of_moisture(const Scenario& row, const WeatherStream& stream,
                                    const InputFile& scenarios) {
  for (const MoistureClass& kind : moisture_classes) {
    if (row.moisture.*kind.member != inherited && stream.rows.front().moisture.*kind.member != inherited)
      refuse_file(scenarios, " gives ", kind.name,
                  ", and so does weather.stream; remove one of the two columns");
  }
}

}  // namespace

void read_timeline(const Section& section, const Case& settings, Weather& weather, Observer& observer) {
  const WindSettings& wind = settings.wind;
  weather.clock = CaseClock([landscape = settings.landscape]() -> std::optional<double> {
    const std::optional<double> longitude_deg = longitude_of(landscape);
    return longitude_deg ? std::optional(*longitude_deg / 15 * units::hour) : std::nullopt;
  });
  if (const auto offset = section.find("utc_offset"))
    weather.clock.set_utc_offset(read_utc_offset_s(*offset));
  if (const auto hours = section.find("burn_period")) weather.burn_period = read_burn_period(*hours);
  const std::optional<Setting> start_key = section.find("start");
  const std::optional<Timestamp> start = start_key ? std::optional(start_key->timestamp()) : std::nullopt;
  const std::optional<Setting> file = section.find("stream");
  std::optional<Observations> observations;
  if (file) {
    observations =
        read_observations(file->file(), start ? std::optional(start->wall_s) : std::nullopt, observer);
    keep_zone_of_own_stream(*observations, start, weather, observer);
  }
  if (start) weather.start_s = weather.clock.timestamp_of(*start);
  if (!observations) return;
  WeatherStream& stream =
      weather.stream.emplace(stream_of(std::move(*observations), weather.clock, observer));
  if (!weather.start_s) weather.start_s = stream.timestamps_s.front();
  if (!stream.has_wind || (!wind.stations && !wind.grids)) return;
  stream.has_wind = false;
  observer.warn(concat("the wind of ", stream.file.path, " does not act: wind.",
                       wind.stations ? "stations" : "grids", " sets the wind"));
}

void place_scenarios(const Section& section, const WindSettings& wind, Weather& weather, Observer& observer) {
  if (wind.grids && wind.grids->index) read_wind_series(*wind.grids->index, weather, observer);
  if (wind.stations) read_station_series(*wind.stations, weather);
  if (const std::optional<double> offset_s = weather.clock.utc_offset_s();
      offset_s && !section.find("utc_offset"))
    observer.note(
        concat("the case's clock is ", format_zone(*offset_s), "; weather.utc_offset sets another"));
  if (!weather.changes() && weather.scenario_file &&
      std::ranges::any_of(weather.scenarios, [](const Scenario& row) { return row.start_s.has_value(); }) &&
      !(wind.grids && wind.grids->index)) {
    refuse_file(*weather.scenario_file,
                " gives starts, but the weather does not change; add weather.stream, or remove the column");
  }
  for (Scenario& row : weather.scenarios) {
    if (!row.start_s) row.start_s = weather.start_s;
    if (weather.changes()) require_weather_for(row, section, weather);
    if (weather.stream && weather.scenario_file)
      require_one_source_of_moisture(row, *weather.stream, *weather.scenario_file);
  }
  if (weather.changes() && weather.scenarios.empty())
    require_weather_for(weather.own_scenario(), section, weather);
}

Ensemble read_ensemble(const Setting& setting) {
  const Section section = setting.section({"members", "wind_speed", "wind_from", "moisture"});
  const auto relative = [&](const char* key) {
    const std::optional<Setting> spread = section.find(key);
    if (spread && !spread->text().ends_with('%') && spread->text() != "0")
      spread->reject("write a percentage of the forecast's value, as in 20%");
    return spread ? spread->percentage(0, 50) : 0;
  };
  Ensemble ensemble{static_cast<int>(section.require("members", "100").whole_number(2, max_members)),
                    relative("wind_speed"), 0, relative("moisture")};
  if (const auto turn = section.find("wind_from")) {
    const double degrees = std::isdigit(static_cast<unsigned char>(turn->text()[0])) != 0
                               ? parse_direction(turn->text()).value_or(-1)
                               : -1;
    if (degrees < 0 || degrees > 180) turn->reject("use 0 to 180 degrees");
    ensemble.turn_deg = degrees;
  }
  return ensemble;
}

}  // namespace burnscape
