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
template <class Real>
BURNSCAPE_HD Real diamond_angle(Vector2<Real> direction) {
  const Real x = direction.x / (magnitude(direction.x) + magnitude(direction.y));
  return direction.y >= 0 ? 1 - x : 3 + x;
}

template <class Real>
BURNSCAPE_HD IntsOf<Real> stencil_index(Vector2<Real> heading, Real length_to_breadth) {
  const auto turn =
      truncated(diamond_angle(heading) * (heading_classes / 4.0F) + 0.5F) & (heading_classes - 1);
  const Real stretch = at_most((root(length_to_breadth) - 1) * float{1 / (root_of_longest_fire - 1)}, 1);
  return truncated(stretch * float{elongation_classes - 1} + 0.5F) * heading_classes + turn;
}

/// A TravelTimeMetric gives the time that fire takes to move through one cell, in any direction.
///
/// For an ellipse with head rate R, back rate B and length to breadth L, let e = (R - B) / (R + B) and
/// k = (1 - e^2) L^2. A move from the ignition of x along the heading and y across it takes
/// (sqrt(x^2 + k y^2) - e x) / (R (1 - e)). With the ignition at the rear focus, e is the eccentricity and k
/// is 1. Rates are along the ground, so a move on the map is first stretched along the fall line. For a move
/// d in columns and rows, the result has the form sqrt(d' A d) - b.d.
template <class Real>
struct MetricOf {
  static constexpr float impassable = 1e30F;
  static constexpr std::int32_t mapped = 1;
  static constexpr std::int32_t burnable = 2;

  Real a_columns = each<Real>(impassable);
  Real a_mixed{};  ///< Twice A's off-diagonal term.
  Real a_rows = each<Real>(impassable);
  Real b_columns{};
  Real b_rows{};
  IntsOf<Real> stencil{};
  IntsOf<Real> flags{};  ///< A sum of `mapped` and `burnable`.

  [[nodiscard]] BURNSCAPE_HD MaskOf<Real> carries_fire() const { return a_columns < impassable; }
  [[nodiscard]] BURNSCAPE_HD MaskOf<Real> is(std::int32_t flag) const { return (flags & flag) != 0; }

  /// Returns the time of a move, which is one for all cells or has a step for each.
  template <class Step>
  [[nodiscard]] BURNSCAPE_HD Real ticks(Step columns, Step rows) const {
    return root(a_columns * (columns * columns) + a_mixed * (columns * rows) + a_rows * (rows * rows)) -
           (b_columns * columns + b_rows * rows);
  }
};
using TravelTimeMetric = MetricOf<float>;

/// An EllipseShape holds the e and k of TravelTimeMetric's equation.
template <class Real>
struct EllipseShape {
  Real eccentricity;
  Real k;
};

template <class Real>
BURNSCAPE_HD EllipseShape<Real> shape_of(const HeadFireOf<Real>& fire) {
  const Real square = fire.length_to_breadth * fire.length_to_breadth;
  const EllipseShape<Real> at_focus{root(1 - 1 / square), each<Real>(1)};
  const MaskOf<Real> off_focus = fire.back_rate_ms > 0;
  if (!any(off_focus)) return at_focus;
  const Real offset = (fire.rate_ms - fire.back_rate_ms) / (fire.rate_ms + fire.back_rate_ms);
  return {off_focus ? offset : at_focus.eccentricity,
          off_focus ? (1 - offset * offset) * square : at_focus.k};
}

/// Returns the metric of a fire on ground of a gradient. `cell_per_tick_ms` is the cell size divided by a
/// tick.
template <class Real>
BURNSCAPE_HD MetricOf<Real> make_metric(const HeadFireOf<Real>& fire, Vector2<Real> gradient,
                                        MaskOf<Real> has_data, float cell_per_tick_ms) {
  using Metric = MetricOf<Real>;
  using Flags = IntsOf<Real>;
  constexpr float slowest_ms = 1e-9F;
  const MaskOf<Real> moves = fire.rate_ms >= slowest_ms;
  const EllipseShape<Real> shape = shape_of(fire);
  const Real scale = moves ? cell_per_tick_ms / (fire.rate_ms * (1 - shape.eccentricity)) : Real{};
  const Real secant = root(1 + dot(gradient, gradient));
  // With g the gradient, the stretch is I + g g' / (1 + secant), and its inverse is
  // I - g g' / (secant (1 + secant)).
  const Vector2<Real> stretching = 1 / (1 + secant) * gradient;
  const Vector2<Real> along_fall = dot(gradient, fire.heading) * stretching;
  const Vector2<Real> drift = scale * shape.eccentricity * (fire.heading + along_fall);
  const Vector2<Real> flank{fire.heading.y, -fire.heading.x};
  const Vector2<Real> across = flank + dot(gradient, flank) * stretching;
  const Vector2<Real> beyond_focus = (shape.k - 1) * across;
  const Real blocking = moves ? Real{} : each<Real>(Metric::impassable);
  // Rows run south, which turns the sign of y.
  return {
      .a_columns = scale * scale * (1 + gradient.x * gradient.x + beyond_focus.x * across.x) + blocking,
      .a_mixed = scale * scale * -2 * (gradient.x * gradient.y + beyond_focus.x * across.y),
      .a_rows = scale * scale * (1 + gradient.y * gradient.y + beyond_focus.y * across.y) + blocking,
      .b_columns = drift.x,
      .b_rows = -drift.y,
      .stencil = moves ? stencil_index(secant * fire.heading - along_fall, fire.length_to_breadth) : Flags{},
      .flags = (has_data ? Metric::mapped + Flags{} : Flags{}) |
               (fire.burnable ? Metric::burnable + Flags{} : Flags{})};
}

/// Returns whether the landscape ends beside a cell, at the grid's border or where data runs out.
BURNSCAPE_HD bool is_on_edge(View<const TravelTimeMetric> metrics, Cell cell) {
  const auto mapped = [&](int columns, int rows) {
    return metrics[{cell.column + columns, cell.row + rows}].is(TravelTimeMetric::mapped);
  };
  return !(mapped(-1, 0) && mapped(1, 0) && mapped(0, -1) && mapped(0, 1));
}

}  // namespace burnscape
