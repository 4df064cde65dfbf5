#pragma once

#include "comm/communicator.hpp"
#include "run/patch_store.hpp"

namespace burnscape {

/// One weather's wind, as a sum of solved fields.
struct WeatherWind {
  std::vector<WindTerm> terms;
  double speed_ms = 0;  ///< Of the weather's own wind, or of its fastest station.
};

/// Collective. Measures the speed-up over all the patches that are solved, under each of some winds.
Speedup measure_speedup(Communicator& comm, const PatchStore& store, const Raster<PatchState>& states,
                        std::span<const WeatherWind> winds);

}  // namespace burnscape
