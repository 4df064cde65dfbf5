#pragma once

#include "io/report/chart.hpp"
#include "solvers/climate/zone_climate.hpp"

namespace burnscape {

/// Draws a zone's record beside its simulation: the index through the year, one year of each, the
/// autocorrelation, and the fires. `simulated` was fitted to synthetic seasons, which had `fires`.
Canvas draw_climate(const ZoneClimate& zone, const IndexModel& simulated, const SeasonSeries& one_season,
                    std::span<const std::int32_t> fires, const std::string& prefix);

}  // namespace burnscape
