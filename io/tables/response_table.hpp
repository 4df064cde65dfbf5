#pragma once

#include "base/observer.hpp"
#include "model/risk_settings.hpp"

namespace burnscape {

/// Reads a table of response functions, and returns a value for each of its rasters. The columns are
/// `Raster`, `Raster value`, `FIL1` to `FILn` for the classes of flame length, and optionally `RIPP` or
/// `weight`.
std::vector<ValueSettings> read_response_table(const ValueTable& settings, int classes, Observer& observer);

}  // namespace burnscape
