#pragma once

#include "io/landscape/ignition_file.hpp"
#include "model/observed_fire.hpp"

namespace burnscape {

/// Reads a real fire from perimeters, which may each have a time, or from a raster. A raster whose unit is
/// one of time holds arrival times, which are cut at `interval_s`. In any other, the cells above 0 burned. It
/// refuses a fire whose bounding box has more than `max_cells`.
ObservedFire read_observed_fire(const InputFile& file, const Grid& grid, FireClock clock, double interval_s,
                                std::int64_t max_cells, Observer& observer);

}  // namespace burnscape
