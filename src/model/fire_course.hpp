#pragma once

#include <array>

#include "model/periods.hpp"

namespace burnscape {

/// Checkpoints store these numbers.
enum class FireEnding : std::int32_t { contained, quiet_days, size_limit, year_end };
/// The words of the column `ended_by`, in the order of FireEnding.
inline constexpr std::array ending_names{"contained", "quiet_days", "size_limit", "year_end"};

/// This stands for all the zones that have no record of their own, or for a landscape without zones.
inline constexpr int other_zones = INT32_MIN + 1;

/// A FireCourse is the weather that one fire of a synthetic season meets, from its start until it is
/// contained.
struct FireCourse {
  std::int32_t season = 0;
  int zone = other_zones;
  int start_day = 0;  ///< The day of the season, from 0.
  /// Each day on which the fire spreads has a period, which begins a whole number of days after the start. A
  /// fire that never spreads has one period of no length.
  std::vector<Period> periods;
  FireEnding ending = FireEnding::year_end;  ///< This holds unless the fire reaches `max_cells`.
  std::int64_t max_cells = INT64_MAX;
};

}  // namespace burnscape
