#pragma once

#include <optional>

#include "solvers/wind/surface_layer.hpp"

namespace burnscape {

/// A FieldRecipe says how to make one of the fields of which a case's winds are sums.
struct FieldRecipe {
  enum class Kind {
    wind,        ///< The terrain's effect on `open_wind_ms`, or on the wind of stations or grids.
    slope_flow,  ///< The slope winds alone.
    exposure,    ///< What `shelter` reads. It needs no solve.
  };

  Vec2 open_wind_ms;                      ///< The wind before the terrain alters it, on the case's axes.
  std::optional<SurfaceWeather> surface;  ///< Without it, the air is neutral.
  Kind kind = Kind::wind;
};

}  // namespace burnscape
