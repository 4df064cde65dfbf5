#include "model/periods.hpp"

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"

namespace burnscape {
namespace {

int row_at(const Timetable& table, double timestamp_s) {
  return static_cast<int>(
             std::upper_bound(table.timestamps_s.begin() + 1, table.timestamps_s.end(), timestamp_s) -
             table.timestamps_s.begin()) -
         1;
}

Conditions weather_at(double timestamp_s, const Scenario& scenario, const Weather& weather) {
  Conditions now{scenario.wind_speed_ms, scenario.wind_from_deg, scenario.moisture, scenario.perturbation,
                 weather.air};
  if (weather.wind_series) {
    const int number = row_at(*weather.wind_series, timestamp_s);
    now.wind_grid = weather.wind_series->grids[number];
    if (weather.has_bands) now.band = number;
  }
  if (!weather.stream) return now;
  const int number = row_at(*weather.stream, timestamp_s);
  const StreamRow& row = weather.stream->rows[number];
  if (weather.has_bands) now.band = number;
  if (weather.stream->has_wind) {
    now.wind_speed_ms = row.wind_speed_ms;
    now.wind_from_deg = row.wind_from_deg;
  }
  for (const auto member : moisture_members) {
    if (row.moisture.*member != inherited) now.moisture.*member = row.moisture.*member;
  }
  if (row.air.temperature_c) now.air.temperature_c = row.air.temperature_c;
  if (row.air.humidity_pct) now.air.humidity_pct = row.air.humidity_pct;
  return now;
}

/// Returns the time from a timestamp until the clock next shows `clock_s`, which is in (0, 1 day].
double time_until(double clock_s, double timestamp_s) {
  return units::day * (std::floor((timestamp_s - clock_s) / units::day) + 1) + clock_s - timestamp_s;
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
    const double to_begin_s =
        weather.burn_period ? time_until(weather.burn_period->begin_s, timestamp_s) : INFINITY;
    const double to_end_s =
        weather.burn_period ? time_until(weather.burn_period->end_s, timestamp_s) : INFINITY;
    const double end_s =
        std::min(scenario.duration_s,
                 begin_s + std::min({to_begin_s, to_end_s, time_to_next_row(weather.stream, timestamp_s),
                                     time_to_next_row(weather.wind_series, timestamp_s)}));
    if (to_end_s <= to_begin_s)
      append_period(periods, {begin_s, end_s, weather_at(timestamp_s, scenario, weather)});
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
