#pragma once

#include "model/head_fire.hpp"

namespace burnscape {

/// OneSided are a field's slopes along one axis, toward the lower coordinate and toward the higher.
struct OneSided {
  double behind = 0;
  double ahead = 0;
};

/// A SpreadEllipse is the set of velocities at which fire can move over the map in one cell, with x along
/// rows and y down columns. The default is that of ground which does not burn.
class SpreadEllipse {
 public:
  SpreadEllipse() = default;
  /// Projects a head fire's ellipse from ground of a gradient onto the map, in lengths of `unit_m` a second.
  SpreadEllipse(const HeadFire& fire, Vec2f gradient, double unit_m);

  /// Returns the greatest |v.x| + |v.y| of its velocities, which limits the time step.
  [[nodiscard]] double fastest() const { return fastest_; }

  /// Returns the Hamiltonian H(p), the greatest v.p of its velocities v. Each velocity meets the slopes on
  /// the side that it comes from, which is Godunov's upwind scheme for a convex H (Osher and Shu 1991).
  [[nodiscard]] double upwind_hamiltonian(OneSided along_x, OneSided along_y) const;

 private:
  /// The two axes are conjugate half diameters, and the ellipse must hold the zero velocity.
  SpreadEllipse(Vec2 centre, Vec2 first_axis, Vec2 second_axis);

  /// Returns the velocity of the point on the ellipse whose outward normal is `slope` (Richards 1990).
  [[nodiscard]] Vec2 velocity_toward(Vec2 slope) const;
  [[nodiscard]] double speed_along(Vec2 direction) const;

  Vec2 centre_;
  Vec2 first_axis_;
  Vec2 second_axis_;
  OneSided x_speeds_;  ///< The speeds along the axis, toward lower and toward higher x.
  OneSided y_speeds_;
  double fastest_ = 0;
};

}  // namespace burnscape
