#pragma once

#include "base/geometry.hpp"

namespace burnscape {

/// A Sun is the unit vector toward the sun, on the grid's axes, and the strength of its light.
struct Sun {
  Vec2 level;     ///< The horizontal part, whose length is the cosine of the sun's altitude.
  double up = 0;  ///< The sine of the altitude, which is negative at night.
  double above_air_w_m2 = 0;

  /// Returns the cosine of the angle between the sun and the normal of ground that rises by `gradient`.
  [[nodiscard]] double incidence(Vec2 gradient) const {
    return (up - dot(level, gradient)) / std::sqrt(1 + dot(gradient, gradient));
  }
};

/// A SunPath gives the sun over the middle of a landscape, at any time of the case's clock.
struct SunPath {
  double latitude_deg = 0;
  double solar_lead_s = 0;  ///< How far mean solar time there is ahead of the clock.
  Vec2 north{0, 1};         ///< Geographic north, on the grid's axes.

  /// Follows Michalsky 1988 (Solar Energy 40, 227), without refraction.
  [[nodiscard]] Sun at(double timestamp_s) const;
};

}  // namespace burnscape
