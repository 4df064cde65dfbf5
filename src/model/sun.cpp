#include "model/sun.hpp"

#include "base/math.hpp"
#include "base/units.hpp"

namespace burnscape {

Sun SunPath::at(double timestamp_s) const {
  constexpr double noon_of_2000_s = 946'728'000;
  // Solar time stands in for UTC at longitude 0, which moves the declination by under 0.2 degrees.
  const double days = (timestamp_s + solar_lead_s - noon_of_2000_s) / units::day;
  const double anomaly_deg = 357.528 + 0.9856003 * days;
  const Vec2 anomaly = math::toward(anomaly_deg);
  const Vec2 ecliptic =
      math::toward(280.460 + 0.9856474 * days + 1.915 * anomaly.x + 0.020 * math::toward(2 * anomaly_deg).x);
  const Vec2 obliquity = math::toward(23.439 - 4e-7 * days);
  const Vec2 sidereal = math::toward(280.46062 + 360.98564736 * days);
  // `math::toward` gives a sine and a cosine. These three are the sun's parts along the earth's axis, toward
  // the meridian and toward the west.
  const double polar = obliquity.x * ecliptic.x;
  const double meridian = ecliptic.y * sidereal.y + obliquity.y * ecliptic.x * sidereal.x;
  const double west = ecliptic.y * sidereal.x - obliquity.y * ecliptic.x * sidereal.y;
  const Vec2 latitude = math::toward(latitude_deg);
  return {turn_to_grid({-west, polar * latitude.y - meridian * latitude.x}, north),
          polar * latitude.x + meridian * latitude.y, 1367 * (1 + 0.0334 * anomaly.y)};
}

}  // namespace burnscape
