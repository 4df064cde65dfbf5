#include "model/periods.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/calendar.hpp"
#include "base/hash.hpp"

namespace burnscape {
namespace {

Conditions weather_at(double timestamp_s, const Scenario& scenario, const Weather& weather) {
  Conditions now{scenario.wind_speed_ms, scenario.wind_from_deg, scenario.moisture, scenario.perturbation,
                 weather.air};
  now.codes = scenario.codes;
  if (weather.foliage_place && scenario.start_s) now.codes.day_of_year = day_of_year(date_at(timestamp_s));
  if (weather.has_slope_winds) now.cloud_cover = weather.cloud_cover;
  if (weather.has_slope_winds || weather.follows_clock()) now.time_s = scenario.start_s.value_or(0);
  if (weather.wind_series) {
    const int number = weather.wind_series->row_at(timestamp_s);
    now.wind_grid = weather.wind_series->grids[number];
    if (weather.has_bands) now.band = number;
  }
  if (!weather.stream) return now;
  const int number = weather.stream->row_at(timestamp_s);
  const StreamRow& row = weather.stream->rows[number];
  if (weather.has_bands) now.band = number;
  if (weather.stream->has_wind) {
    now.wind_speed_ms = row.wind_speed_ms;
    now.wind_from_deg = row.wind_from_deg;
  }
  for (const auto member : moisture_members) {
    if (row.moisture.*member != inherited) now.moisture.*member = row.moisture.*member;
  }
  now.codes = row.codes.over(now.codes);
  if (row.air.temperature_c) now.air.temperature_c = row.air.temperature_c;
  if (row.air.humidity_pct) now.air.humidity_pct = row.air.humidity_pct;
  if (weather.has_slope_winds) now.cloud_cover = row.cloud_cover.value_or(weather.cloud_cover);
  return now;
}

/// Returns the time from a timestamp until the clock next shows `clock_s`, which is in (0, 1 day].
double time_until(double clock_s, double timestamp_s) {
  return units::day * (std::floor((timestamp_s - clock_s) / units::day) + 1) + clock_s - timestamp_s;
}

/// Returns the times from a timestamp until a burn period next begins, and until one next ends. Fire spreads
/// if the end comes no later.
BurnPeriod until_burn_period(const Weather& weather, double timestamp_s) {
  if (const std::optional<BurnPeriod> daily = weather.burn_period)
    return {time_until(daily->begin_s, timestamp_s), time_until(daily->end_s, timestamp_s)};
  const std::vector<BurnPeriod>& dated = weather.dated_burn_periods;
  if (dated.empty()) return {INFINITY, INFINITY};
  const auto next = std::ranges::upper_bound(dated, timestamp_s, {}, &BurnPeriod::end_s);
  if (next == dated.end()) return {std::numeric_limits<double>::max(), INFINITY};
  return {next->begin_s > timestamp_s ? next->begin_s - timestamp_s : INFINITY, next->end_s - timestamp_s};
}

/// Returns the time until the next hour, if the weather follows the clock. Hours count from the stream's
/// first row, as many stations report at some minutes past.
double time_to_next_hour(const Weather& weather, double timestamp_s) {
  if (!weather.stream || !weather.follows_clock()) return INFINITY;
  return units::hour - std::fmod(timestamp_s - weather.stream->timestamps_s.front(), units::hour);
}

/// Returns the time until a table's next row begins, or infinity after its last.
template <class Table>
double time_to_next_row(const std::optional<Table>& table, double timestamp_s) {
  if (!table) return INFINITY;
  const auto next = std::ranges::upper_bound(table->timestamps_s, timestamp_s);
  return next != table->timestamps_s.end() ? *next - timestamp_s : INFINITY;
}

Perturbation draw_perturbation(const WeatherSpreads& spreads, CounterRng stream) {
  // The Box-Muller transform turns two uniform draws into a standard normal one.
  const auto normal = [&](int purpose) {
    CounterRng draw = CounterRng(stream).add(purpose);
    const double radius = std::sqrt(-2 * math::log(1 - draw.fraction()));
    return radius * math::toward(360 * draw.add(0).fraction()).x;
  };
  return {math::exp(spreads.speed * normal(0)), spreads.turn_deg * normal(1),
          math::exp(spreads.dead_moisture * normal(2))};
}

}  // namespace

Conditions weather_at_start(const Scenario& scenario, const Weather& weather) {
  return weather_at(scenario.start_s.value_or(0), scenario, weather);
}

void append_period(std::vector<Period>& periods, const Period& next) {
  if (periods.empty() || periods.back().end_s < next.begin_s || periods.back().weather != next.weather)
    periods.push_back(next);
  periods.back().end_s = next.end_s;
}

std::vector<Period> periods_of(const Scenario& scenario, const Weather& weather) {
  std::vector<Period> periods;
  for (double begin_s = 0; begin_s < scenario.duration_s;) {
    // Timestamps are whole seconds, so these sums are exact.
    const double timestamp_s = scenario.start_s.value_or(0) + begin_s;
    const BurnPeriod until = until_burn_period(weather, timestamp_s);
    const double to_hour_s = time_to_next_hour(weather, timestamp_s);
    const double end_s = std::min(scenario.duration_s,
                                  begin_s + std::min({until.begin_s, until.end_s, to_hour_s,
                                                      time_to_next_row(weather.stream, timestamp_s),
                                                      time_to_next_row(weather.wind_series, timestamp_s)}));
    if (until.end_s <= until.begin_s) {
      Conditions now = weather_at(timestamp_s, scenario, weather);
      if (weather.follows_clock()) now.time_s = timestamp_s + to_hour_s - units::hour / 2;
      append_period(periods, {begin_s, end_s, now});
    }
    begin_s = end_s;
  }
  return periods;
}

std::vector<Scenario> draw_members(const Scenario& forecast, const Ensemble& ensemble, std::uint64_t seed) {
  std::vector<Scenario> members(ensemble.members, forecast);
  for (int member = 0; member < ensemble.members; ++member)
    members[member].perturbation =
        draw_perturbation(ensemble, CounterRng().add(seed).add_text("member").add(member));
  return members;
}

Perturbation draw_for_fire(const WeatherSpreads& spreads, std::uint64_t seed, std::int64_t fire) {
  return draw_perturbation(spreads, CounterRng().add(seed).add_text("vary").add(fire));
}

}  // namespace burnscape
