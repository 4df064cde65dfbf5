#pragma once

#include "model/sources.hpp"
#include "solvers/moisture/site_moisture.hpp"

/// Sticks are run on a lattice of sites, by elevation, by the ground's tilt east and north, and by canopy
/// cover, and each cell interpolates between them. A site is run when a cell first needs it.
namespace burnscape {

/// Returns the source of conditioned moistures. `starts` has the moistures from which each fuel number's
/// sticks start. If the record has one time, that serves every weather, and otherwise a weather's `time_s`
/// must be among its times.
DeadMoistureSource conditioned_moisture(StationRecord record, std::span<const Moisture> starts);

/// Returns the most memory that the source can take, for some sets of starting moistures on ground whose
/// elevations span `relief_m`.
std::size_t conditioning_bytes(std::size_t times, std::size_t starts, double relief_m);

}  // namespace burnscape
