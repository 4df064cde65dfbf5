#pragma once

#include <span>

#include "base/calendar.hpp"
#include "io/tables/table.hpp"

/// This file knows the names and units with which stations and weather services head their columns.
namespace burnscape {

enum class Quantity {
  wind_speed,
  wind_from,
  temperature,
  humidity,
  rain,
  cloud_cover,
  rain_total,
  highest_temperature,
  lowest_temperature
};

/// A WeatherProvider holds the conventions that a weather service's tables follow without stating them.
struct WeatherProvider {
  const char* sign = "";  ///< The `squeezed_name` of a column that only it has. "*" matches any prefix.
  std::array<const char*, 6> units{"", "", "", "", "", ""};  ///< Default units of the first six Quantities.
  std::optional<double> wind_height_m;
  DayOrder day_order = DayOrder::unknown;
};

/// Returns the provider that wrote a header or, if it is unknown, one that has no conventions.
WeatherProvider provider_of(const Header& header);

/// A WeatherColumn holds one quantity: factor * (number - zero) is in m/s, degrees, Celsius, percent or cm.
struct WeatherColumn {
  std::size_t index = 0;
  double factor = 1;
  double zero = 0;
  std::optional<double> height_m;  ///< The height that the name states, as wind_speed_10m does.
  std::string_view unit;           ///< The unit's usual spelling, for messages.
};

/// Finds a quantity's column. `unit_row` holds the units from a row under the header, or is empty. Among
/// several columns it takes one at `height_m`, or else the lowest. Throws FileError if the unit is unknown.
std::optional<WeatherColumn> find_column(Quantity quantity, const Table& table,
                                         std::span<const std::string> unit_row,
                                         std::optional<double> height_m = {});

/// Returns the values of a table's current row if they are the columns' units, which have no date and no
/// number.
std::vector<std::string> units_in_row(const Table& table);

/// Returns whether a value marks a missing observation, as an empty field, M, NA and -9999 do.
bool is_missing_mark(std::string_view text);
bool is_calm_mark(std::string_view text);
/// Returns whether a direction says that the wind was variable, as VRB does.
bool is_variable_mark(std::string_view text);

}  // namespace burnscape
