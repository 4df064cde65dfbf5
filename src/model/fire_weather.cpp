#include "model/fire_weather.hpp"

#include "base/calendar.hpp"
#include "base/math.hpp"

#include <utility>

namespace burnscape {
namespace {

/// The published constant is 147.2. This one makes the two conversions exact inverses.
constexpr double ffmc_scale = 250 * 59.5 / 101;
constexpr double wettest_pct = 250;

double wetted(double moisture, double rain_mm) {
  if (rain_mm <= 0) return moisture;
  const double excess = std::max(0.0, moisture - 150);
  return std::min(wettest_pct,
                  moisture +
                      42.5 * rain_mm * math::exp(-100 / (251 - moisture)) * (1 - math::exp(-6.93 / rain_mm)) +
                      0.0015 * excess * excess * std::sqrt(rain_mm));
}

/// Moves a moisture toward its equilibrium for drying or for wetting. `pace` scales the logarithmic rate.
double relaxed(double moisture, const FwiWeather& air, double pace) {
  const double humidity = air.humidity_pct;
  const double saturation = math::exp((humidity - 100) / 10);
  const double coolness = 0.18 * (21.1 - air.temperature_c) * (1 - math::exp(-0.115 * humidity));
  const double drying = 0.942 * math::pow(humidity, 0.679) + 11 * saturation + coolness;
  const double wetting = 0.618 * math::pow(humidity, 0.753) + 10 * saturation + coolness;
  if (moisture <= drying && moisture >= wetting) return moisture;
  const bool dries = moisture > drying;
  const double hindrance = (dries ? humidity : 100 - humidity) / 100;
  const double decades = (0.424 * (1 - math::pow(hindrance, 1.7)) +
                          0.0694 * std::sqrt(air.wind_kmh) * (1 - math::pow(hindrance, 8))) *
                         pace * math::exp(0.0365 * air.temperature_c);
  const double equilibrium = dries ? drying : wetting;
  return equilibrium + (moisture - equilibrium) * math::pow(10, -decades);
}

/// Returns the effective hours of daylight, by the latitudes of Lawson and Armitage (2008).
double drying_hours(int month, double latitude_deg) {
  using Year = std::array<double, 12>;
  constexpr Year north{6.5, 7.5, 9, 12.8, 13.9, 13.9, 12.4, 10.9, 9.4, 8, 7, 6};
  constexpr Year northern_tropics{7.9, 8.4, 8.9, 9.5, 9.9, 10.2, 10.1, 9.7, 9.1, 8.6, 8.1, 7.8};
  constexpr Year southern_tropics{10.1, 9.6, 9.1, 8.5, 8.1, 7.8, 7.9, 8.3, 8.9, 9.4, 9.9, 10.2};
  constexpr Year south{11.5, 10.5, 9.2, 7.9, 6.8, 6.2, 6.5, 7.4, 8.7, 10, 11.2, 11.8};
  if (latitude_deg > 10) return (latitude_deg > 30 ? north : northern_tropics).at(month - 1);
  return latitude_deg > -10 ? 9 : (latitude_deg > -30 ? southern_tropics : south).at(month - 1);
}

}  // namespace

double fine_moisture_of(double ffmc) { return ffmc_scale * (highest_ffmc - ffmc) / (59.5 + ffmc); }
double ffmc_of(double moisture_pct) {
  return std::clamp(59.5 * (wettest_pct - moisture_pct) / (ffmc_scale + moisture_pct), 0.0, highest_ffmc);
}

double next_daily_ffmc(double ffmc, const FwiWeather& noon) {
  // The canopy catches the first half millimetre.
  return ffmc_of(relaxed(wetted(fine_moisture_of(ffmc), noon.rain_mm - 0.5), noon, 0.581));
}

double next_hourly_ffmc(double ffmc, const FwiWeather& weather, double hours) {
  return ffmc_of(relaxed(wetted(fine_moisture_of(ffmc), weather.rain_mm), weather, 0.0579 * hours));
}

double next_dmc(double dmc, const FwiWeather& noon, int month, double latitude_deg) {
  if (noon.rain_mm > 1.5) {
    const double rain = 0.92 * noon.rain_mm - 1.27;
    const double slope = dmc <= 33   ? 100 / (0.5 + 0.3 * dmc)
                         : dmc <= 65 ? 14 - 1.3 * math::log(dmc)
                                     : 6.2 * math::log(dmc) - 17.2;
    const double above_20 = 280 * math::exp(-0.023 * dmc) + 1000 * rain / (48.77 + slope * rain);
    dmc = std::max(0.0, 43.43 * (5.6348 - math::log(above_20)));
  }
  return dmc + 1.894e-4 * std::max(0.0, noon.temperature_c + 1.1) * (100 - noon.humidity_pct) *
                   drying_hours(month, latitude_deg);
}

double next_dc(double dc, const FwiWeather& noon, int month, double latitude_deg) {
  constexpr std::array by_month{-1.6, -1.6, -1.6, 0.9, 3.8, 5.8, 6.4, 5.0, 2.4, 0.4, -1.6, -1.6};
  const double daylight = latitude_deg > 20    ? by_month.at(month - 1)
                          : latitude_deg > -20 ? 1.4
                                               : by_month.at((month + 5) % 12);
  if (noon.rain_mm > 2.8)
    dc = std::max(
        0.0, dc - 400 * math::log(1 + 3.937 * (0.83 * noon.rain_mm - 1.27) / (800 * math::exp(-dc / 400))));
  return dc + std::max(0.0, (0.36 * std::max(0.0, noon.temperature_c + 2.8) + daylight) / 2);
}

double initial_spread_index(double ffmc, double wind_kmh) {
  const double moisture = fine_moisture_of(ffmc);
  return 0.208 * 91.9 * math::exp(0.05039 * wind_kmh - 0.1386 * moisture) *
         (1 + math::pow(moisture, 5.31) / 4.93e7);
}

double buildup_index(double dmc, double dc) {
  if (dmc == 0) return 0;
  const double mean = 0.8 * dc * dmc / (dmc + 0.4 * dc);
  return mean >= dmc ? mean : std::max(0.0, dmc - (1 - mean / dmc) * (0.92 + math::pow(0.0114 * dmc, 1.7)));
}

double fire_weather_index(double isi, double bui) {
  const double fuel =
      bui > 80 ? 1000 / (25 + 108.64 * math::exp(-0.023 * bui)) : 0.626 * math::pow(bui, 0.809) + 2;
  const double intensity = 0.1 * isi * fuel;
  return intensity <= 1 ? intensity : math::exp(2.72 * math::pow(0.434 * math::log(intensity), 0.647));
}

void advance_codes(WeatherStream& stream, const StartingCodes& start, double latitude_deg,
                   double wind_to_10m) {
  StartingCodes now = start;
  double rain_since_noon_mm = 0;
  for (std::size_t index = 0; index < stream.rows.size(); ++index) {
    StreamRow& row = stream.rows[index];
    const double time_s = stream.timestamps_s[index];
    const double last_s = stream.timestamps_s[index > 0 ? index - 1 : 0];
    FwiWeather weather{row.air.temperature_c.value_or(0), row.air.humidity_pct.value_or(0),
                       wind_to_10m * row.wind_speed_ms / units::km_per_hour, 10 * row.rain_cm.value_or(0)};
    rain_since_noon_mm += weather.rain_mm;
    const double hours = (time_s - last_s) / units::hour;
    if (now.ffmc && hours > 0)
      now.ffmc =
          hours >= 23 ? next_daily_ffmc(*now.ffmc, weather) : next_hourly_ffmc(*now.ffmc, weather, hours);
    for (int day = date_at(last_s - start.noon_s); now.dmc && now.dc && day < date_at(time_s - start.noon_s);
         ++day) {
      weather.rain_mm = std::exchange(rain_since_noon_mm, 0);
      now.dmc = next_dmc(*now.dmc, weather, date_of(day + 1).month, latitude_deg);
      now.dc = next_dc(*now.dc, weather, date_of(day + 1).month, latitude_deg);
    }
    row.codes = row.codes.over(now.codes());
  }
}

FireCodes StartingCodes::codes() const {
  return {ffmc.value_or(inherited), dmc && dc ? buildup_index(*dmc, *dc) : bui.value_or(inherited)};
}

}  // namespace burnscape
