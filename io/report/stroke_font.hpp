#pragma once

#include <vector>

#include "base/geometry.hpp"

/// A small font of straight strokes, so that a compute node needs no fonts to label a picture.
namespace burnscape {

inline constexpr double glyph_height = 7;
inline constexpr double glyph_advance = 5.8;

/// With y upward from the baseline.
struct Stroke {
  Vec2 from;
  Vec2 to;
};

/// None for a blank, or a letter that the font lacks.
std::vector<Stroke> strokes_of(char letter);

}  // namespace burnscape
