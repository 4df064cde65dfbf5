#pragma once

#include "model/head_fire.hpp"

namespace burnscape {

/// Stencils of links are tabulated by the fire's heading and elongation.
inline constexpr int heading_classes = 256;
inline constexpr int elongation_classes = 16;
inline constexpr int stencil_count = heading_classes * elongation_classes;
// The longest stencils are for a length to breadth of 8.
inline constexpr double root_of_longest_fire = 2.8284271247461903;

/// Returns a substitute for a vector's angle that needs no trigonometry: the distance round the diamond
/// |x| + |y| = 1, from 0 at east to 4.
BURNSCAPE_HD double diamond_angle(Vec2 direction) {
  const double x = direction.x / (std::fabs(direction.x) + std::fabs(direction.y));
  return direction.y >= 0 ? 1 - x : 3 + x;
}

BURNSCAPE_HD int stencil_index(Vec2 heading, double length_to_breadth) {
  const auto turn = math::nearest_integer(diamond_angle(heading) * (heading_classes / 4.0)) % heading_classes;
  const double stretch = math::min((std::sqrt(length_to_breadth) - 1) / (root_of_longest_fire - 1), 1.0);
  return static_cast<int>(math::nearest_integer(stretch * (elongation_classes - 1)) * heading_classes + turn);
}

/// A TravelTimeMetric gives the time that fire takes to move through one cell, in any direction.
///
/// For an ellipse with head rate R, back rate B and length to breadth L, let e = (R - B) / (R + B) and
/// k = (1 - e^2) L^2. A move from the ignition of x along the heading and y across it takes
/// (sqrt(x^2 + k y^2) - e x) / (R (1 - e)). With the ignition at the rear focus, e is the eccentricity and k
/// is 1. Rates are along the ground, so a move on the map is first stretched along the fall line. For a move
/// d in columns and rows, the result has the form sqrt(d' A d) - b.d.
struct TravelTimeMetric {
  static constexpr float impassable = 1e30F;
  enum Flag : std::uint8_t { mapped = 1, burnable = 2 };

  float a_columns = impassable;
  float a_mixed = 0;  ///< Twice A's off-diagonal term.
  float a_rows = impassable;
  float b_columns = 0;
  float b_rows = 0;
  std::uint16_t stencil = 0;
  std::uint8_t flags = 0;

  [[nodiscard]] BURNSCAPE_HD bool carries_fire() const { return a_columns < impassable; }
  [[nodiscard]] BURNSCAPE_HD bool is(Flag flag) const { return (flags & flag) != 0; }

  [[nodiscard]] BURNSCAPE_HD float ticks(float columns, float rows) const {
    return ticks_of(a_columns, a_mixed, a_rows, b_columns, b_rows, columns, rows);
  }
  BURNSCAPE_HD static float ticks_of(float a_columns, float a_mixed, float a_rows, float b_columns,
                                     float b_rows, float columns, float rows) {
    return std::sqrt(a_columns * (columns * columns) + a_mixed * (columns * rows) + a_rows * (rows * rows)) -
           (b_columns * columns + b_rows * rows);
  }
};

/// An EllipseShape holds the e and k of TravelTimeMetric's equation.
struct EllipseShape {
  double eccentricity;
  double k = 1;
};

BURNSCAPE_HD EllipseShape shape_of(const HeadFire& fire) {
  const double square = fire.length_to_breadth * fire.length_to_breadth;
  if (fire.back_rate_ms <= 0) return {std::sqrt(1 - 1 / square)};
  const double offset = (fire.rate_ms - fire.back_rate_ms) / (fire.rate_ms + fire.back_rate_ms);
  return {offset, (1 - offset * offset) * square};
}

/// Returns the metric of a fire on ground of a gradient. `cell_per_tick_ms` is the cell size divided by a
/// tick.
BURNSCAPE_HD TravelTimeMetric make_metric(const HeadFire& fire, Vec2 gradient, double cell_per_tick_ms) {
  constexpr double slowest_ms = 1e-9;
  if (fire.rate_ms < slowest_ms) return {};
  const EllipseShape shape = shape_of(fire);
  const double scale = cell_per_tick_ms / (fire.rate_ms * (1 - shape.eccentricity));
  const double secant = std::sqrt(1 + dot(gradient, gradient));
  // With g the gradient, the stretch is I + g g' / (1 + secant), and its inverse is
  // I - g g' / (secant (1 + secant)).
  const Vec2 along_fall = dot(gradient, fire.heading) / (1 + secant) * gradient;
  const Vec2 drift = scale * shape.eccentricity * (fire.heading + along_fall);
  const Vec2 heading_on_map = fire.heading - 1 / secant * along_fall;
  // Rows run south, which turns the sign of y.
  double a_columns = scale * scale * (1 + gradient.x * gradient.x);
  double a_mixed = scale * scale * -2 * gradient.x * gradient.y;
  double a_rows = scale * scale * (1 + gradient.y * gradient.y);
  if (shape.k != 1) {
    const Vec2 flank{fire.heading.y, -fire.heading.x};
    const Vec2 across = scale * (flank + dot(gradient, flank) / (1 + secant) * gradient);
    a_columns += (shape.k - 1) * across.x * across.x;
    a_mixed -= (shape.k - 1) * 2 * across.x * across.y;
    a_rows += (shape.k - 1) * across.y * across.y;
  }
  return {.a_columns = static_cast<float>(a_columns),
          .a_mixed = static_cast<float>(a_mixed),
          .a_rows = static_cast<float>(a_rows),
          .b_columns = static_cast<float>(drift.x),
          .b_rows = static_cast<float>(-drift.y),
          .stencil = static_cast<std::uint16_t>(stencil_index(heading_on_map, fire.length_to_breadth))};
}

BURNSCAPE_HD TravelTimeMetric metric_of_cell(const HeadFire& fire, const LandCell& land,
                                             double cell_per_tick_ms) {
  TravelTimeMetric metric = make_metric(fire, widen(land.gradient), cell_per_tick_ms);
  if (land.ground != Ground::no_data) metric.flags |= TravelTimeMetric::mapped;
  if (fire.burnable) metric.flags |= TravelTimeMetric::burnable;
  return metric;
}

/// Returns whether the landscape ends beside a cell, at the grid's border or where data runs out.
BURNSCAPE_HD bool is_on_edge(View<const TravelTimeMetric> metrics, Cell cell) {
  const auto mapped = [&](int columns, int rows) {
    return metrics[{cell.column + columns, cell.row + rows}].is(TravelTimeMetric::mapped);
  };
  return !(mapped(-1, 0) && mapped(1, 0) && mapped(0, -1) && mapped(0, 1));
}

}  // namespace burnscape
