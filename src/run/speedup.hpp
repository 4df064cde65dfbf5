#pragma once

#include "comm/communicator.hpp"
#include "run/patch_store.hpp"

namespace burnscape {

/// A WeatherWind is the wind of one weather, as a weighted sum of solved fields.
struct WeatherWind {
  std::vector<WindTerm> terms;
  double speed_ms = 0;  ///< The speed of the weather's own wind, or of its fastest station.
};

/// Measures speed-up, the surface wind over the weather's own, in all solved patches. This is collective.
Speedup measure_speedup(Communicator& comm, const PatchStore& store, const Raster<PatchState>& states,
                        std::span<const WeatherWind> winds);

}  // namespace burnscape
