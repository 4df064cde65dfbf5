#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace burnscape {

enum class Dimension { length, area, speed, time, density, memory };

/// Returns the SI size of a unit as people spell it ("km/h", "KPH", "feet"), or nothing if it is unknown.
std::optional<double> parse_unit(std::string_view text, Dimension dimension);

/// Returns the SI value of a number and its unit ("20 km/h", "12mph").
std::optional<double> parse_quantity(std::string_view text, Dimension dimension);

/// Returns the SI size of a unit that may have a positive factor before it ("m", "0.1 m").
std::optional<double> parse_scaled_unit(std::string_view text, Dimension dimension);

/// Lists the usual units of a dimension, for messages.
std::string usual_units(Dimension dimension);

/// Returns degrees clockwise from north, from a number ("270", "270 deg") or a point ("NNW", "north-west").
std::optional<double> parse_direction(std::string_view text);

}  // namespace burnscape
