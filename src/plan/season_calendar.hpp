#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace burnscape {

/// A SeasonCalendar assigns fires to seasons by a Poisson process: the waits between fires are exponential,
/// -ln(1 - u) / fires_per_season seasons for a uniform u. Fires and seasons count from 0.
class SeasonCalendar {
 public:
  SeasonCalendar() = default;
  SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed);

  [[nodiscard]] std::int64_t seasons() const { return std::ssize(ends_); }
  [[nodiscard]] std::int64_t fires_in_first(std::int64_t seasons) const {
    return seasons > 0 ? ends_[seasons - 1] : 0;
  }
  [[nodiscard]] std::int64_t season_of(std::int64_t fire) const {
    return std::ranges::upper_bound(ends_, fire) - ends_.begin();
  }

 private:
  std::vector<std::int32_t> ends_;  ///< The number of fires up to the end of each season.
};

}  // namespace burnscape
