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

}  // namespace

Conditions weather_at_start(const Scenario& scenario, const Weather& weather) {
  return weather_at(scenario.start_s.value_or(0), scenario, weather);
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
    if (to_end_s <= to_begin_s) {
      const Conditions now = weather_at(timestamp_s, scenario, weather);
      if (periods.empty() || periods.back().end_s < begin_s || periods.back().weather != now)
        periods.push_back({begin_s, end_s, now});
      periods.back().end_s = end_s;
    }
    begin_s = end_s;
  }
  return periods;
}

std::vector<Scenario> draw_members(const Scenario& forecast, const Ensemble& ensemble, std::uint64_t seed) {
  std::vector<Scenario> members(ensemble.members, forecast);
  for (int member = 0; member < ensemble.members; ++member) {
    // The Box-Muller transform turns two uniform draws into a standard normal one.
    const auto normal = [&](int purpose) {
      CounterRng draw = CounterRng().add(seed).add_text("member").add(member).add(purpose);
      const double radius = std::sqrt(-2 * math::log(1 - draw.fraction()));
      return radius * math::toward(360 * draw.add(0).fraction()).x;
    };
    members[member].perturbation = {math::exp(ensemble.speed * normal(0)), ensemble.turn_deg * normal(1),
                                    math::exp(ensemble.dead_moisture * normal(2))};
  }
  return members;
}

}  // namespace burnscape
