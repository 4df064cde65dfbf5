#include "io/history/zone_files.hpp"

#include <fmt/ranges.h>

#include "io/history/frisk_file.hpp"
#include "io/history/record_tables.hpp"
#include "io/history/station_record.hpp"
#include "io/history/wind_table.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/observations.hpp"
#include "model/wind_inputs.hpp"
#include "solvers/climate/fire_danger.hpp"

namespace burnscape {
namespace {

/// The default days suit the northern Rockies, and lie half a year later south of the equator.
DangerStation station_of(const RecordSettings& settings) {
  const double latitude_deg = settings.latitude_deg.value_or(0);
  const auto usual_day = [&](int month) {
    return season_day_of({2001, latitude_deg < 0 ? (month + 5) % 12 + 1 : month, 15});
  };
  const DangerStation station{latitude_deg, settings.climate_class, settings.green_up.value_or(usual_day(5)),
                              settings.frost_watch.value_or(usual_day(9)), settings.has_annual_herbs};
  if (station.green_up == station.frost_watch)
    throw InputError(settings.setting +
                     ".green_up and frost_watch are the same day; leave a growing season between them");
  return station;
}

void report_gaps(const InputFile& file, std::span<const DangerDay> days, Observer& observer) {
  const std::int64_t missing = days.back().date - days.front().date + 1 - std::ssize(days);
  if (missing == 0) return;
  const auto before_gap = std::ranges::adjacent_find(
      days, [](const DangerDay& day, const DangerDay& next) { return next.date > day.date + 1; });
  observer.note(
      fmt::format("{} lacks {} between {} and {}, the first being {}; they are left out, not filled in",
                  file.path, counted(missing, "day"), format_date(days.front().date),
                  format_date(days.back().date), format_date(before_gap->date + 1)));
}

/// Refuses winds that cannot be, and brings the others from their own height to the case's.
void settle_winds(std::vector<WindShare>& winds, std::optional<double> height_m, const InputFile& file,
                  const Weather& weather) {
  const auto is_near = [](double one_m, double other_m) { return std::fabs(one_m - other_m) < 0.1; };
  const auto is_standard = [&](double one_m) {
    return is_near(one_m, 10) || is_near(one_m, units::standard_wind_height);
  };
  double ratio = 1;
  if (height_m && !is_near(*height_m, weather.wind_height_m)) {
    if (!is_standard(*height_m) || !is_standard(weather.wind_height_m))
      throw FileError(file, " has its wind at {0:.4g} m; set `weather.wind_height: {0:.4g} m`", *height_m);
    ratio = speed_ratio(*height_m, weather.wind_height_m);
  }
  for (WindShare& wind : winds) {
    if (wind.weight < 0 || wind.speed_ms < 0 || wind.speed_ms > fastest_wind_ms || wind.from_deg < 0)
      throw FileError(file, " has a negative share or direction of wind, or an impossible speed; correct it");
    wind.speed_ms *= ratio;
  }
}

void warn_of_months_without_wind(std::span<const WindShare> winds, const InputFile& file,
                                 Observer& observer) {
  std::vector<int> months{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  for (const WindShare& wind : winds) {
    if (wind.weight > 0) std::erase(months, wind.month);
  }
  if (months.size() > 1 && months.front() == 0)
    observer.note(fmt::format("{} has no winds for the months {}, which take those of all the others",
                              file.path, fmt::join(std::span(months).subspan(1), ", ")));
}

}  // namespace

ZoneRecord read_zone_record(const RecordSettings& settings, const Case& whole, bool needs_wind,
                            Observer& observer) {
  const Weather& weather = whole.weather;
  ZoneRecord record;
  std::optional<double> wind_height_m;
  if (settings.fires) read_past_fires(*settings.fires, settings.large_fire_m2, record);
  if (settings.weather) {
    const DangerStation station = station_of(settings);
    StationDays read = read_station_record(
        {*settings.weather, weather.clock, station.latitude_deg, needs_wind && !settings.winds}, observer);
    record.days = fire_danger_of(read.days, station);
    std::tie(record.winds, wind_height_m) = std::pair(std::move(read.winds), read.wind_height_m);
  } else if (settings.frisk) {
    read_frisk(*settings.frisk, settings.frisk_first_year, record, observer);
    wind_height_m = units::standard_wind_height;
  } else {
    record.days = read_index_file(settings.index_file(), settings.index_column);
  }
  if (!settings.frisk) report_gaps(settings.index_file(), record.days, observer);

  if (settings.winds) {
    WindFile read = read_wind_table(*settings.winds);
    std::tie(record.winds, wind_height_m) = std::pair(std::move(read.winds), read.height_m);
  }
  if (!needs_wind) return record;
  const InputFile& wind_file = settings.winds ? *settings.winds : settings.index_file();
  settle_winds(record.winds, wind_height_m, wind_file, weather);
  const auto stated_wind = whole.given_keys.find("weather.wind_speed");
  if (!record.winds.empty()) {
    warn_of_months_without_wind(record.winds, wind_file, observer);
    if (stated_wind != whole.given_keys.end())
      observer.warn(stated_wind->second + " and wind_from do not act where a record has winds, as " +
                    wind_file.path + " does");
  } else if (stated_wind != whole.given_keys.end()) {
    record.winds = {{0, 1, weather.wind_speed_ms, weather.wind_from_deg}};
  } else {
    throw FileError(wind_file,
                    " has no wind with both a speed and a direction; add history.winds, a table of "
                    "weight, wind_speed_kmh and wind_from_deg");
  }
  return record;
}

}  // namespace burnscape
