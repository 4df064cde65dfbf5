#include "tools/synthetic/records.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "solvers/climate/fire_danger.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::synthetic {
namespace {

/// Returns a field that drifts eastward over the map, as weather systems do, and is alike for about so many
/// days.
double spell(std::uint64_t seed, Vec2 place_km, int date, double days) {
  constexpr double system_km = 1500;
  return noise(seed, {place_km.x / system_km - date / days, place_km.y / system_km + 0.37}, 1, 2);
}

DailyWeather weather_on(int date, Vec2 place_km) {
  const double summer = math::toward(360.0 * (day_of_year(date) - 205) / days_in_season).y;
  const double dryness = 0.9 * spell(1, place_km, date, 9) + 0.6 * spell(11, place_km, date, 70);
  const double air_f = std::round(64 + 20 * summer + 11 * dryness);
  const double humidity = std::round(std::clamp(44 - 16 * summer - 24 * dryness, 6.0, 95.0));
  const double rain_hours =
      std::round(std::clamp(14 * (spell(21, place_km, date, 3) - dryness - 0.55 - 0.3 * summer), 0.0, 20.0));
  const int state = rain_hours > 8 ? 6 : static_cast<int>(std::clamp((humidity - 25) / 13, 0.0, 3.0));
  return {date,
          air_f,
          humidity,
          air_f + 3,
          air_f - 27,
          std::min(100.0, humidity + 42),
          std::max(3.0, humidity - 4),
          rain_hours,
          0.03 * rain_hours,
          state};
}

}  // namespace

RecordFiles record_files(const RecordRecipe& recipe) {
  const CounterRng stream = CounterRng().add(recipe.place_km.x).add(recipe.place_km.y);
  RecordFiles files{
      "date,temp_f,rh,tmax_f,tmin_f,rh_max,rh_min,rain_hours,rain_in,sow,wind_speed_mph,wind_from_deg\n",
      "date,area_ha\n"};
  std::vector<DailyWeather> days;
  const auto new_year = [](int year) { return date_at(midnight_of(year, 1, 1).value_or(0)); };
  for (int date = new_year(2021 - recipe.years); date < new_year(2021); ++date) {
    const DailyWeather& day = days.emplace_back(weather_on(date, recipe.place_km));
    CounterRng draw = CounterRng(stream).add(date);
    // The speeds follow Rayleigh's law, and the wind is mostly from the west.
    const double speed_mph = std::round(10 * std::sqrt(-math::log(1 - draw.fraction())));
    const double from_deg =
        10 * std::round(27 + 18 * math::polynomial(2 * draw.add(0).fraction() - 1, 0, 0.25, 0.0, 0.75));
    files.weather +=
        concat(format_date(date), ",", day.temperature_f, ",", day.humidity_pct, ",", day.highest_f, ",",
               day.lowest_f, ",", day.highest_humidity_pct, ",", day.lowest_humidity_pct, ",", day.rain_hours,
               ",", day.rain_in, ",", day.state, ",", speed_mph, ",", std::fmod(from_deg, 360), "\n");
  }
  const std::vector<DangerDay> danger =
      fire_danger_of(days, {43, 2, season_day_of({2001, 5, 15}), season_day_of({2001, 9, 15})});
  const auto odds_of = [](const DangerDay& day) { return math::exp(0.09 * day.index); };
  double total = 0;
  for (const DangerDay& day : danger) total += odds_of(day);
  for (const DangerDay& day : danger) {
    const double expected = recipe.fires_per_year * recipe.years * odds_of(day) / total;
    CounterRng draw = CounterRng(stream).add_text("fire").add(day.date);
    for (int fires = static_cast<int>(expected + draw.fraction()); fires > 0; --fires) {
      // The sizes are log-logistic, with the long tail of real ones.
      const double share = 0.01 + 0.98 * draw.add(fires).fraction();
      files.fires += concat(format_date(day.date), ",",
                            std::round(recipe.median_fire_ha * math::pow(share / (1 - share), 0.8)), "\n");
    }
  }
  return files;
}

}  // namespace burnscape::synthetic
