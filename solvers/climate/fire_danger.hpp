#pragma once

#include <span>

#include "model/zone_record.hpp"

/// The US National Fire Danger Rating System of 1978 (Cohen and Deeming 1985, GTR PSW-82). Where the Forest
/// Service's FireFamilyPlus departs from the report this follows FireFamilyPlus, which prepares FSim's
/// weather.
namespace burnscape {

/// A DangerStation describes the place of a weather record.
struct DangerStation {
  double latitude_deg = 45;
  int climate_class = 2;  ///< From 1, arid, to 4, wet.
  int green_up = 0;       ///< This and `frost_watch` are days of the season, from 0.
  int frost_watch = 0;
  bool has_annual_herbs = false;
};

/// Returns the energy release component of fuel model G. Moistures are fractions.
double energy_release_component(const Moisture& moisture, double dead_1000h);

/// Returns each day's moistures and ERC, to four decimals of their printed units. The days must be in order.
/// The calculation passes over a gap, and starts afresh after one of more than 30 days.
std::vector<DangerDay> fire_danger_of(std::span<const DailyWeather> days, const DangerStation& station);

}  // namespace burnscape
