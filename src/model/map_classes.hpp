#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace burnscape {

/// An sRGB colour, with channels from 0 to 255.
struct Colour {
  float red = 255;
  float green = 255;
  float blue = 255;

  /// Returns the colour as 0xRRGGBB.
  [[nodiscard]] long packed() const {
    return std::lrint(red) << 16 | std::lrint(green) << 8 | std::lrint(blue);
  }
};

Colour mix(Colour from, Colour to, double share);

/// A ValueRange is what a map's classes are chosen from.
struct ValueRange {
  double lowest = 0;          ///< At most 0.
  double highest = 0;         ///< At least 0.
  double sizes = 0;           ///< The sum of the absolute values.
  double nonzero = 0;         ///< The number of values that are not 0.
  bool gain_is_good = false;  ///< Negative values are losses, and get the colours of fire.

  template <class Value>
  void add(std::span<const Value> values, Value no_data) {
    Value low = 0;
    Value high = 0;
    float sum = 0;
    int count = 0;
    for (const Value stored : values) {
      if (stored == 0 || stored == no_data) continue;
      low = std::min(low, stored);
      high = std::max(high, stored);
      sum += std::fabs(static_cast<float>(stored));
      ++count;
    }
    add({static_cast<double>(low), static_cast<double>(high), sum, static_cast<double>(count)});
  }
  void add(const ValueRange& more);
  [[nodiscard]] ValueRange times(double factor) const {
    return {factor * lowest, factor * highest, factor * sizes, nonzero, gain_is_good};
  }

  /// A GeoTIFF's band stores its range as text, in the metadata item of this name.
  static constexpr const char* item = "BURNSCAPE_RANGE";
  [[nodiscard]] std::string text() const;
  static ValueRange from_text(const std::string& text);
};

/// A ValueClass holds the values above `from`, up to and including `to`.
struct ValueClass {
  double from = 0;
  double to = 0;
  Colour colour;
};

/// Returns rising classes, with round limits, that span a range. The pictures, the styles for QGIS and the
/// web page all use them. Limits are evenly spaced or, where most values are far below the largest, run 1,
/// 2, 5.
std::vector<ValueClass> classes_of(const ValueRange& range);
/// Returns evenly spaced classes from 0.
std::vector<ValueClass> even_classes(double step, int count);
/// Returns the class of a value, or null for 0, which is never coloured.
const ValueClass* class_of(std::span<const ValueClass> classes, double value);

/// Rounds a positive value down to 1, 2 or 5 times a power of ten.
double round_step(double value);

}  // namespace burnscape
