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
  int start_day = 0;  ///< The day of the season, from 0; or the number of its season, such as spring, in
                      ///< Burn-P3's tables.
  /// Each day on which the fire spreads has a period, which begins a whole number of days after the start. A
  /// fire that never spreads has one period of no length.
  std::vector<Period> periods;
  FireEnding ending = FireEnding::year_end;  ///< This holds unless the fire reaches `max_cells`, or is held.
  std::int64_t max_cells = INT64_MAX;
  /// Crews hold the fire after this period. The record counts only fires that became large, so one that is
  /// smaller than `large_cells` then goes on until it is not.
  std::size_t held_after = SIZE_MAX;
  std::int64_t large_cells = 0;

  [[nodiscard]] bool is_held(std::size_t period, std::int64_t cells) const {
    return period >= held_after && cells >= large_cells;
  }
};

}  // namespace burnscape
