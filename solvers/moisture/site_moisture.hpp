#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/floats.hpp"
#include "model/station_hours.hpp"
#include "model/sun.hpp"

namespace burnscape {

/// A StationRecord is the weather from which a landscape's fuels are conditioned.
struct StationRecord {
  std::vector<ConditioningSpell> spells;
  double elevation_m = 0;
  SunPath sun;
};

/// A StickSite is the ground under a set of sticks, and the moistures from which they start.
struct StickSite {
  double elevation_m = 0;
  Vec2 tilt;  ///< The horizontal part of the ground's unit normal.
  double start_10h = 0;
  double start_100h = 0;
};

/// PackedMoisture holds the three dead moistures in units of `packed_moisture_unit`.
struct PackedMoisture {
  std::uint32_t dead_1h_and_10h;  ///< The 1 h moisture is in the low half.
  std::uint32_t dead_100h;
};
inline constexpr float packed_moisture_unit = 1e-5F;

/// MoistureByCover holds a site's moistures under canopy covers of 0, 1/7, 2/7 and so on to 1.
struct alignas(64) MoistureByCover : std::array<PackedMoisture, run_cells> {};

/// Runs a site's sticks through a record, and returns their moistures at each time of each of its spells.
std::vector<MoistureByCover> condition_site(const StationRecord& record, const StickSite& site);

}  // namespace burnscape
