#include "io/landscape/distortion.hpp"

#include <cmath>

#include "base/math.hpp"

namespace burnscape {

double distortion_at(const OGRSpatialReference& projected, std::span<const Vec2> points) {
  const OGRSpatialReference base = geographic_base(projected);
  const Transformation to_angles = transformation(projected, base);
  if (!to_angles) return 0;
  const double major_m = base.GetSemiMajor();
  const double eccentricity_squared = base.GetSquaredEccentricity();
  const double radians = base.GetAngularUnits();
  // Returns a map point's place from the centre of the earth, which has no seam at a pole or at 180 degrees.
  const auto on_earth = [&](Vec2 point) -> std::array<double, 3> {
    if (to_angles->Transform(1, &point.x, &point.y) == 0) return {NAN, NAN, NAN};
    const Vec2 angle = radians * point;
    const double normal_m = major_m / std::sqrt(1 - eccentricity_squared * std::pow(std::sin(angle.y), 2));
    return {normal_m * std::cos(angle.y) * std::cos(angle.x),
            normal_m * std::cos(angle.y) * std::sin(angle.x),
            normal_m * (1 - eccentricity_squared) * std::sin(angle.y)};
  };
  constexpr double step_m = 100;
  const double step = step_m / projected.GetLinearUnits();
  double worst = 0;
  for (const Vec2 point : points) {
    const auto [here, east, north] =
        std::array{on_earth(point), on_earth(point + Vec2{step, 0}), on_earth(point + Vec2{0, step})};
    // These are the coefficients of the first fundamental form, whose eigenvalues are the axes squared.
    double e = 0;
    double f = 0;
    double g = 0;
    for (std::size_t axis = 0; axis < here.size(); ++axis) {
      const Vec2 rate{(east[axis] - here[axis]) / step_m, (north[axis] - here[axis]) / step_m};
      e += rate.x * rate.x;
      f += rate.x * rate.y;
      g += rate.y * rate.y;
    }
    for (const double sign : {-1, 1})
      worst = std::fmax(worst, std::fabs(std::sqrt((e + g) / 2 + sign * std::hypot((e - g) / 2, f)) - 1));
  }
  return worst;
}

}  // namespace burnscape
