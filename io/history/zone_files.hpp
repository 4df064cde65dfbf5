#pragma once

#include "base/observer.hpp"
#include "model/case.hpp"
#include "model/zone_record.hpp"

namespace burnscape {

/// Reads all the files of one zone, and works out the index if they hold weather. That needs a latitude in
/// the settings. If `needs_wind`, the record has winds, at the case's `weather.wind_height`.
ZoneRecord read_zone_record(const RecordSettings& settings, const Case& whole, bool needs_wind,
                            Observer& observer);

}  // namespace burnscape
