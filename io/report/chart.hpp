#pragma once

#include <string>
#include <vector>

#include "io/report/canvas.hpp"

namespace burnscape {

/// Lines through points, with axes and a key. A linear axis starts at 0.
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

  void draw(Drawing& canvas, Box place) const;
};

/// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
double round_step(double value);

}  // namespace burnscape
