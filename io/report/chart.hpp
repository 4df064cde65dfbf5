#pragma once

#include <string>
#include <vector>

#include "io/report/canvas.hpp"

namespace burnscape {

/// A line chart with a legend. A linear axis starts at 0, and a logarithmic axis needs positive values.
struct Chart {
  struct Series {
    std::string name;
    Colour colour;
    std::vector<Vec2> points;  ///< The line is broken at each `gap`.
  };
  static constexpr Vec2 gap{NAN, NAN};

  std::string title;
  std::string x_name;
  std::vector<Series> series;
  bool logarithmic_x = false;
  bool logarithmic_y = false;

  /// Draws the chart within `place`. At least one series must have a point.
  void draw(Drawing& canvas, Box place) const;
  /// Saves the chart as a picture of its own.
  void save_png(const std::filesystem::path& path) const;
};

/// Simulated figures have this colour beside a record's, which are in `ink`.
inline constexpr Colour simulated_red{208, 52, 48};

/// Returns a calibration's chart of two cumulative distributions of size, and their Kolmogorov-Smirnov
/// distance.
Chart size_chart(double distance, std::vector<Vec2> historical, std::vector<Vec2> simulated);

}  // namespace burnscape
