#pragma once

#include <span>

#include "base/calendar.hpp"
#include "io/tables/table.hpp"

/// The names and units under which stations and weather services head their columns.
namespace burnscape {

enum class Quantity { wind_speed, wind_from, temperature, humidity };

/// What a source of weather tables leaves unsaid.
struct WeatherProvider {
  /// A column, as `squeezed_name` gives it, that tells this source from the others. A star stands for any
  /// start.
  const char* sign = "";
  std::array<const char*, 4> units{"", "", "", ""};  ///< By Quantity, for the columns that state none.
  std::optional<double> wind_height_m;
  DayOrder day_order = DayOrder::unknown;
};

/// Returns the source that a header comes from; one that leaves nothing unsaid, if it is not known.
WeatherProvider source_of(const Header& header);

/// A column of one quantity. Its numbers become m/s, degrees, Celsius or percent as factor * (number - zero).
struct WeatherColumn {
  std::size_t index = 0;
  double factor = 1;
  double zero = 0;
  std::optional<double> height_m;  ///< If its name says, as wind_speed_10m does.
  std::string_view unit;           ///< Its usual spelling.
};

/// Finds a quantity's column. `unit_row` holds the units that a row under the header gives, or is empty. Of
/// several it takes one at `height_m`, or else the lowest. Refuses a column whose unit nothing says.
std::optional<WeatherColumn> find_column(Quantity quantity, const Table& table,
                                         std::span<const std::string> unit_row,
                                         std::optional<double> height_m = {});

/// Whether a value is one of the marks for a missing observation, such as an empty field, M, NA or -9999.
bool is_missing_mark(std::string_view text);
bool is_calm_mark(std::string_view text);
/// Whether a direction says that the wind had none, as VRB does.
bool is_variable_mark(std::string_view text);

}  // namespace burnscape
