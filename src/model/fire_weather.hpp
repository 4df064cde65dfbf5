#pragma once

#include "model/weather.hpp"

/// The Canadian Forest Fire Weather Index (FWI) system, after Van Wagner (1987). Its codes stand for the
/// moisture of fine fuel (FFMC), of duff (DMC) and of deep organic matter (DC).
namespace burnscape {

inline constexpr double highest_ffmc = 101;
inline constexpr double highest_code = 2000;

/// An FwiWeather is one observation. The wind is at 10 m, and the rain is that since the last observation.
struct FwiWeather {
  double temperature_c = 0;
  double humidity_pct = 0;
  double wind_kmh = 0;
  double rain_mm = 0;
};

/// These convert between the FFMC and the moisture of fine fuel, in percent.
double fine_moisture_of(double ffmc);
double ffmc_of(double moisture_pct);

/// These three advance a code by a day, from the weather at noon. Months count from 1.
double next_daily_ffmc(double ffmc, const FwiWeather& noon);
double next_dmc(double dmc, const FwiWeather& noon, int month, double latitude_deg);
double next_dc(double dc, const FwiWeather& noon, int month, double latitude_deg);
/// Advances the FFMC by some hours (Van Wagner 1977).
double next_hourly_ffmc(double ffmc, const FwiWeather& weather, double hours);

/// Returns the initial spread index. The FBP system bounds its rise in strong winds, and this does not.
double initial_spread_index(double ffmc, double wind_kmh);
double buildup_index(double dmc, double dc);
double fire_weather_index(double isi, double bui);

/// Gives each row of a stream the codes that it lacks. They run on from `start`, which holds at the first
/// row. The FFMC follows each row, and the DMC and DC each noon. The stream must have temperature and
/// humidity.
void advance_codes(WeatherStream& stream, const StartingCodes& start, double latitude_deg,
                   double wind_to_10m);

}  // namespace burnscape
