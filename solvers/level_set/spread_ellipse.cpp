#include "solvers/level_set/spread_ellipse.hpp"

namespace burnscape {

SpreadEllipse::SpreadEllipse(Vec2 centre, Vec2 first_axis, Vec2 second_axis)
    : centre_(centre),
      first_axis_(first_axis),
      second_axis_(second_axis),
      x_speeds_{speed_along({-1, 0}), speed_along({1, 0})},
      y_speeds_{speed_along({0, -1}), speed_along({0, 1})} {
  for (const Vec2 diagonal : {Vec2{1, 1}, {1, -1}, {-1, 1}, {-1, -1}})
    fastest_ = std::max(fastest_, dot(velocity_toward(diagonal), diagonal));
}

SpreadEllipse::SpreadEllipse(const HeadFire& fire, Vec2f gradient, double unit_m) {
  constexpr double slowest_ms = 1e-9;
  if (fire.rate_ms < slowest_ms) return;
  const double length_to_breadth = fire.length_to_breadth;
  const double eccentricity = std::sqrt(1 - 1 / (length_to_breadth * length_to_breadth));
  const double back_ms =
      fire.back_rate_ms > 0 ? fire.back_rate_ms : fire.rate_ms * (1 - eccentricity) / (1 + eccentricity);
  const double half_length_ms = (fire.rate_ms + back_ms) / 2;
  // Seen from above, a move along the fall line is shorter by the cosine of the slope.
  const Vec2 uphill = unit(widen(gradient));
  const double cosine = 1 / length(Vec2{1, length(widen(gradient))});
  const auto on_map = [&](Vec2 on_ground) {
    const Vec2 projected = 1 / unit_m * (on_ground + (cosine - 1) * dot(on_ground, uphill) * uphill);
    return Vec2{projected.x, -projected.y};
  };
  const Vec2 heading = widen(fire.heading);
  *this = {on_map((half_length_ms - back_ms) * heading), on_map(half_length_ms * heading),
           on_map(half_length_ms / length_to_breadth * Vec2{heading.y, -heading.x})};
}

Vec2 SpreadEllipse::velocity_toward(Vec2 slope) const {
  const Vec2 shares = unit(Vec2{dot(first_axis_, slope), dot(second_axis_, slope)});
  return centre_ + shares.x * first_axis_ + shares.y * second_axis_;
}

double SpreadEllipse::speed_along(Vec2 direction) const {
  // In the coordinates of the two axes the ellipse is a unit circle, so the speed s solves |s d - c| = 1.
  const auto in_axes = [&](Vec2 vector) {
    return 1 / cross(first_axis_, second_axis_) *
           Vec2{cross(vector, second_axis_), cross(first_axis_, vector)};
  };
  const Vec2 d = in_axes(direction);
  const Vec2 c = in_axes(centre_);
  return (dot(d, c) + std::sqrt(dot(d, d) - cross(d, c) * cross(d, c))) / dot(d, d);
}

double SpreadEllipse::upwind_hamiltonian(OneSided along_x, OneSided along_y) const {
  // The best velocity of a quadrant is either the best of the whole ellipse, or lies on one of the quadrant's
  // edges.
  double greatest = std::max({0.0, x_speeds_.ahead * along_x.behind, -x_speeds_.behind * along_x.ahead,
                              y_speeds_.ahead * along_y.behind, -y_speeds_.behind * along_y.ahead});
  for (const bool eastward : {false, true}) {
    for (const bool southward : {false, true}) {
      const Vec2 slope{eastward ? along_x.behind : along_x.ahead, southward ? along_y.behind : along_y.ahead};
      const Vec2 velocity = velocity_toward(slope);
      if ((velocity.x > 0) == eastward && (velocity.y > 0) == southward)
        greatest = std::max(greatest, dot(velocity, slope));
    }
  }
  return greatest;
}

}  // namespace burnscape
