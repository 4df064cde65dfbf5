#pragma once

#include <string>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/units.hpp"

namespace burnscape {

/// Prints a number to some significant digits, with commas between thousands and, unless it is tiny, no
/// exponent.
inline std::string in_digits(double value, int digits = 3) {
  const double size = std::fabs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-7)) return fmt::format("{:.{}g}", value, digits);
  if (size == 0) return "0";
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(size)));
  const double step = std::pow(10, -decimals);
  if (size >= 1000 && (decimals <= 0 || size == std::round(size)))
    return (value < 0 ? "-" : "") + with_thousands(std::llround(step * std::round(size / step)));
  std::string text = fmt::format("{:.{}f}", step * std::round(value / step), std::max(decimals, 0));
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// A DisplayUnit converts a value from the unit in which it is held to one that people read.
struct DisplayUnit {
  std::string suffix;
  double factor = 1;

  [[nodiscard]] std::string operator()(double value, int digits = 3) const {
    return in_digits(factor * value, digits) + suffix;
  }
  [[nodiscard]] std::string name() const { return std::string(trimmed(suffix)); }
};

inline const DisplayUnit in_percent{"%", 100};

/// DisplayUnits are those of `output.units`. Areas are held in hectares, and all else in SI units.
struct DisplayUnits {
  bool us = false;

  [[nodiscard]] DisplayUnit area() const {
    return us ? DisplayUnit{" acres", units::hectare / units::acre} : DisplayUnit{" ha"};
  }
  [[nodiscard]] DisplayUnit length() const {
    return us ? DisplayUnit{" ft", 1 / units::foot} : DisplayUnit{" m"};
  }
  [[nodiscard]] DisplayUnit distance() const {
    return us ? DisplayUnit{" mi", 1 / units::mile} : DisplayUnit{" km", 1e-3};
  }
  [[nodiscard]] DisplayUnit speed() const {
    return us ? DisplayUnit{" mph", 1 / units::mile_per_hour} : DisplayUnit{" km/h", 1 / units::km_per_hour};
  }
};

}  // namespace burnscape
