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

/// On the axes from which the direction is measured.
inline Vec2 wind_velocity_ms(double speed_ms, double from_deg) { return -speed_ms * math::toward(from_deg); }

inline Vec2 open_wind_ms(const Conditions& now) {
  return wind_velocity_ms(now.wind_speed_ms * now.perturbation.speed_factor,
                          now.wind_from_deg + now.perturbation.turn_deg);
}

struct Station {
  std::string origin;  ///< Its file and line, and its name if it has one, for messages.
  Vec2 place;
  double height_m = 0;  ///< Above the vegetation.
  Vec2 velocity_ms;     ///< On the case's axes.
  double radius_m = std::numeric_limits<double>::infinity();
};

/// A user's wind, sampled on the wind mesh.
struct GivenWind {
  Raster<Vec2f> velocity_ms;  ///< On the case's axes.
  double height_m = 0;
  bool has_gaps = false;  ///< Which took the wind of their neighbours.
};

/// What a case's files say about the wind on one mesh.
struct WindInputs {
  Grid mesh;  ///< Its columns stand at the centres of this grid's pixels.
  std::vector<Station> stations;
  std::optional<GivenWind> given;
};

/// Keeps solves between runs. A key is a digest of all that decides the solve.
class WindCache {
 public:
  virtual ~WindCache() = default;

  /// Makes the cache ready for use, or throws. One rank calls this before the first solve.
  virtual void prepare() const {}

  /// Empty when there is no whole entry.
  virtual std::vector<std::byte> find(std::uint64_t key) = 0;
  virtual void store(std::uint64_t key, std::span<const std::byte> entry) = 0;
};

}  // namespace burnscape
