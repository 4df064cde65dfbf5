#include "plan/cost_model.hpp"

#include <algorithm>

namespace burnscape {
namespace {

// Measured on the machine of docs/performance.md.
constexpr double start_up_s = 0.2;
constexpr double read_and_write_s_per_cell = 5e-7;
constexpr double link_s_per_cell = 4e-7;
constexpr double wind_s_per_column = 6e-6;
constexpr double program_bytes = 90e6;
constexpr double link_bytes_per_cell = 120;
constexpr double link_cache_bytes = 1.07e9;

constexpr double count_bytes_per_cell = 4;
constexpr double bytes_per_fire = 64;
/// A cluster's fires together cover some four times one fire's cells, at 64 bytes each, in whole pages.
constexpr double window_bytes_per_fire_cell = 1000;

}  // namespace

Estimate estimate_cost(const JobSize& job, int ranks, int threads) {
  const auto cells = static_cast<double>(job.mapped_cells);
  const auto columns = static_cast<double>(job.wind_columns);
  const auto fires = static_cast<double>(job.fires);
  const double reached_cells = std::min(cells, 4 * fires * job.cells_per_fire);
  const double shared_s = job.sweep_seconds + reached_cells * link_s_per_cell + columns * wind_s_per_column;
  const double fire_bytes =
      std::min(reached_cells * link_bytes_per_cell, link_cache_bytes) +
      (reached_cells * count_bytes_per_cell * (threads + 1) + fires * bytes_per_fire) / ranks +
      threads * job.cells_per_fire * window_bytes_per_fire_cell;
  return {start_up_s + cells * read_and_write_s_per_cell + shared_s / (ranks * threads),
          program_bytes + std::max(fire_bytes, columns * wind_bytes_per_column / ranks)};
}

}  // namespace burnscape
