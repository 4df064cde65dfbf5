#pragma once

#include <span>

#include "base/observer.hpp"
#include "model/station_hours.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Sticks need at least this much weather, which is one step of the largest.
inline constexpr double shortest_conditioning_s = 2 * units::hour;

/// Returns the hours of weather that lead up to some rising times. Sticks start at the stream's first row, or
/// where it resumes after a break of days, but at most 30 days before they are needed, as they remember no
/// more. Throws FileError if the stream starts too late, or has a gap.
std::vector<ConditioningSpell> conditioning_spells(const Weather& weather, std::span<const double> times_s,
                                                   Observer& observer);

}  // namespace burnscape
