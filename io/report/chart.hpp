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
    std::vector<Vec2> points;
  };

  std::string title;
  std::string x_name;
  std::vector<Series> series;
  bool logarithmic_x = false;
  bool logarithmic_y = false;

  /// Draws the chart within `place`. At least one series must have a point.
  void draw(Drawing& canvas, Box place) const;
};

/// Rounds a positive value down to 1, 2 or 5 times a power of ten.
double round_step(double value);

}  // namespace burnscape
