#pragma once

#include <cstddef>
#include <cstdint>

namespace burnscape {

inline constexpr std::size_t wind_bytes_per_column = 3600;

struct JobSize {
  std::int64_t mapped_cells = 0;
  std::int64_t wind_columns = 0;  ///< 0 when no wind is solved.
  std::int64_t fires = 0;
  double sweep_seconds = 0;  ///< Of all fires on one core, links aside.
  double cells_per_fire = 0;
};

struct Estimate {
  double seconds = 0;
  double bytes_per_rank = 0;
};

/// Good to a factor of about two: only `sweep_seconds` comes from the machine at hand.
Estimate estimate_cost(const JobSize& job, int ranks, int threads);

}  // namespace burnscape
