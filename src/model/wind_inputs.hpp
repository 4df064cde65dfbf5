#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/grid.hpp"
#include "base/math.hpp"
#include "base/raster.hpp"
#include "model/case.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Returns a wind's velocity, on the axes from which its direction is measured.
inline Vec2 wind_velocity_ms(double speed_ms, double from_deg) { return -speed_ms * math::toward(from_deg); }

/// Returns the ratio of wind speeds at two heights, each 20 ft or 10 m. The wind at 10 m is 15% faster.
inline double speed_ratio(double from_height_m, double to_height_m) {
  const auto over_20ft = [](double height_m) { return height_m > 8 ? 1.15 : 1; };
  return over_20ft(to_height_m) / over_20ft(from_height_m);
}

/// Returns the weather's wind over flat, open ground, with an ensemble member's perturbation.
inline Vec2 open_wind_ms(const Conditions& now) {
  return wind_velocity_ms(now.wind_speed_ms * now.perturbation.speed_factor,
                          now.wind_from_deg + now.perturbation.turn_deg);
}

/// A Station is one report of the wind from a weather station.
struct Station {
  std::string origin;  ///< Its file and line, and its name if it has one, for messages.
  Vec2 place;
  double height_m = 0;  ///< Above the vegetation.
  Vec2 velocity_ms;     ///< On the case's axes.
  double radius_m = std::numeric_limits<double>::infinity();
};

/// A GivenWind is a user's wind grid, sampled on the wind mesh.
struct GivenWind {
  Raster<Vec2f> velocity_ms;  ///< On the case's axes.
  double height_m = 0;
  bool has_gaps = false;  ///< Some columns had no data, and took the wind of their neighbours.
};

/// WindInputs are what a case's files say about the wind on one mesh.
struct WindInputs {
  Grid mesh;  ///< Its columns stand at the centres of this grid's pixels.
  std::vector<Station> stations;
  std::optional<GivenWind> given;
};

/// A WindCache keeps solves between runs. A key is a hash of all that decides the solve.
class WindCache {
 public:
  virtual ~WindCache() = default;

  /// Makes the cache ready for use, or throws. One rank calls this before the first solve.
  virtual void prepare() const {}

  /// Returns an entry, or no bytes if it is missing or damaged.
  virtual std::vector<std::byte> find(std::uint64_t key) = 0;
  virtual void store(std::uint64_t key, std::span<const std::byte> entry) = 0;
};

}  // namespace burnscape
