#include "base/quantity.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "base/units.hpp"

namespace burnscape {
namespace {

struct Unit {
  Dimension dimension;
  double size;
  std::vector<std::string_view> spellings;  ///< The first spelling is the one that messages use.
};

const std::vector<Unit>& known_units() {
  using enum Dimension;
  static const std::vector<Unit> known{
      {length, 1, {"m", "meter", "meters", "metre", "metres"}},
      {length, 1000, {"km", "kilometer", "kilometers", "kilometre", "kilometres"}},
      {length, 0.01, {"cm", "centimeter", "centimeters", "centimetre", "centimetres"}},
      {length, units::foot, {"ft", "foot", "feet"}},
      {length, units::mile, {"mi", "mile", "miles"}},
      {area, units::hectare, {"ha", "hectare", "hectares"}},
      {area, units::acre, {"acres", "acre", "ac"}},
      {area, 1e6, {"km2", "km^2", "km²"}},
      {speed, units::km_per_hour, {"km/h", "kmh", "kph", "km/hr", "kmph", "kmh-1", "kilometers/hour"}},
      {speed, 1, {"m/s", "mps", "m/sec", "ms-1", "ms**-1", "meters/second"}},
      {speed, units::mile_per_hour, {"mph", "mi/h", "mi/hr", "mp/h", "miles/hour"}},
      {speed, 1852 / units::hour, {"kn", "kt", "kts", "knot", "knots"}},
      {time, units::hour, {"h", "hr", "hrs", "hour", "hours"}},
      {time, units::minute, {"min", "mins", "minute", "minutes"}},
      {time, 1, {"s", "sec", "secs", "second", "seconds"}},
      {time, units::day, {"d", "day", "days"}},
      {density,
       1,
       {"kg/m3", "kg/m^3", "kg/m³", "kgm-3", "kgm^-3", "kilogramspercubicmeter", "kilogramspercubicmetre"}},
      {density, units::pound_per_cubic_foot, {"lb/ft3", "lb/ft^3", "lb/ft³", "poundspercubicfoot"}},
      // A single letter means a power of two, as it does in SLURM.
      {memory, 1e6, {"mb"}},
      {memory, 1e9, {"gb"}},
      {memory, 1e12, {"tb"}},
      {memory, 0x1p20, {"mib", "m"}},
      {memory, 0x1p30, {"gib", "g"}},
      {memory, 0x1p40, {"tib", "t"}},
  };
  return known;
}

/// Returns the text in lower case, without blanks.
std::string squeezed(std::string_view text) {
  std::string result = lower_case(text);
  std::erase_if(result, [](char letter) { return letter == ' ' || letter == '\t'; });
  return result;
}

/// Splits "20 km/h" after its number.
std::pair<std::string_view, std::string_view> split_number(std::string_view text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,+-eE "), text.size());
  return {text.substr(0, end), text.substr(end)};
}

}  // namespace

std::optional<double> parse_unit(std::string_view text, Dimension dimension) {
  const std::string spelling = squeezed(text);
  for (const Unit& unit : known_units()) {
    if (unit.dimension == dimension && std::ranges::count(unit.spellings, spelling) > 0) return unit.size;
  }
  return std::nullopt;
}

std::optional<double> parse_quantity(std::string_view text, Dimension dimension) {
  const auto [digits, unit] = split_number(text);
  const std::optional<double> number = parse_number(digits);
  const std::optional<double> size = parse_unit(unit, dimension);
  if (!number || !size) return std::nullopt;
  return *number * *size;
}

std::optional<double> parse_scaled_unit(std::string_view text, Dimension dimension) {
  std::optional<double> size = parse_unit(text, dimension);
  if (!size) size = parse_quantity(text, dimension);
  return size > 0 ? size : std::nullopt;
}

std::string usual_units(Dimension dimension) {
  std::vector<std::string> names;
  for (const Unit& unit : known_units()) {
    if (unit.dimension == dimension) names.emplace_back(unit.spellings.front());
  }
  return joined(names);
}

std::optional<double> parse_direction(std::string_view text) {
  const auto [digits, unit] = split_number(text);
  if (const std::optional<double> degrees = parse_number(digits)) {
    constexpr std::array<std::string_view, 5> spellings{"", "deg", "degree", "degrees", "°"};
    return std::ranges::count(spellings, squeezed(unit)) > 0 ? degrees : std::nullopt;
  }
  std::string point = squeezed(text);
  std::erase(point, '-');
  for (const std::string_view word : {"north", "east", "south", "west"}) {
    for (std::size_t at = point.find(word); at != std::string::npos; at = point.find(word)) {
      point.erase(at + 1, word.size() - 1);
    }
  }
  constexpr std::array<std::string_view, 16> points{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                                    "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  const auto* found = std::ranges::find(points, point);
  if (found == points.end()) return std::nullopt;
  return 22.5 * static_cast<double>(found - points.begin());
}

}  // namespace burnscape
