#include "plan/cost_model.hpp"

#include <algorithm>

namespace burnscape {
namespace {

// These costs were measured on the machine of docs/performance.md.
constexpr double start_up_s = 0.3;
/// Writing is counted in packs. A pack is the time to compress one cell, which follows the machine's speed.
constexpr double packs_for_picture = 6e6;
constexpr double packs_per_result_cell = 3;
constexpr double packs_per_geotiff_cell = 4.5;
constexpr double packs_per_fire = 30;
constexpr double disk_bytes_per_reached_cell = 2.5;
constexpr double disk_bytes_per_cell = 0.03;
constexpr double disk_bytes_per_fire = 80;
constexpr double disk_bytes_per_column = 17;
constexpr double disk_bytes_of_picture = 2e6;

/// This is the lowest efficiency that the load balancer reaches in simulations of up to 1,024 ranks.
constexpr double parallel_efficiency = 0.85;

constexpr double link_bytes_per_cell = 140;
/// A batch's window, with its lanes and links, covers about four times one fire's cells, in whole tiles.
constexpr double window_bytes_per_fire_cell = 2000;

double reached_cells(const JobSize& job) {
  return std::min(static_cast<double>(job.cells), 4 * static_cast<double>(job.fires) * job.cells_per_fire);
}

/// Returns how many cells a rank builds links for: its share, and a rim as wide as a fire is long.
double cells_of_rank(const JobSize& job, int ranks) {
  const double side = std::sqrt(static_cast<double>(job.cells) / ranks) + 4 * std::sqrt(job.cells_per_fire);
  return std::min(static_cast<double>(job.cells), side * side);
}

double fire_bytes(const JobSize& job, int ranks, int threads) {
  return std::min(cells_of_rank(job, ranks), reached_cells(job)) * link_bytes_per_cell * job.link_sets +
         threads * job.cells_per_fire * window_bytes_per_fire_cell;
}

}  // namespace

PhaseSeconds estimate_seconds(const JobSize& job, int ranks, int threads) {
  const double cores = ranks * threads;
  const double busy_cores = std::max(1.0, parallel_efficiency * cores);
  const double link_s =
      std::min(job.unshared_link_s, job.link_s_per_cell * std::max(ranks, job.link_sets) *
                                        cells_of_rank(job, std::max(1, ranks / job.link_sets)));
  // Within one patch, cores beyond a few dozen mostly wait for each other.
  const double wind_cores =
      std::min(busy_cores, 16.0 * static_cast<double>(std::max<std::int64_t>(job.wind_patches, 1)));
  return {start_up_s + job.read_s / ranks, job.wind_s / wind_cores,
          std::max(job.slowest_cluster_s, (job.sweep_s + link_s) / busy_cores),
          estimate_write_seconds(job.write, job.cells, static_cast<double>(job.fires), ranks)};
}

double estimate_write_seconds(WriteCost cost, std::int64_t cells, double fires, int ranks) {
  // Ranks share all but the pictures, and the share of the GeoTIFFs that is their coarser overviews.
  constexpr double root_share = 0.02;
  const double per_cell =
      cost.fields * (packs_per_result_cell / ranks + packs_per_geotiff_cell * (root_share + 1.0 / ranks));
  return cost.pack_s_per_cell *
         (packs_for_picture * (cost.fields - 1) + per_cell * static_cast<double>(cells) +
          packs_per_fire * fires * (root_share + 1.0 / ranks));
}

double estimate_memory_bytes(const JobSize& job, const MemoryPlan& memory, int ranks, int threads) {
  const int sharers =
      static_cast<int>(std::max<std::int64_t>(1, ranks / std::max<std::int64_t>(job.wind_patches, 1)));
  const auto wind =
      static_cast<double>(job.wind_patches > 0 ? wind_solve_bytes(job.widest_patch, sharers) : 0);
  const double fire = std::min(fire_bytes(job, ranks, threads),
                               static_cast<double>(memory.links() + memory.tallies()) +
                                   threads * job.cells_per_fire * window_bytes_per_fire_cell);
  const double cached =
      std::min(static_cast<double>(memory.raster_cache()), 32.0 * static_cast<double>(job.cells));
  return std::min(static_cast<double>(memory.budget()),
                  static_cast<double>(memory.overhead()) + cached + std::max(wind, fire));
}

std::size_t comfortable_budget(const JobSize& job, const MemoryPlan& memory, int threads) {
  // The largest fire may be many times the mean.
  const double windows = 10 * threads * job.cells_per_fire * window_bytes_per_fire_cell;
  const double room = std::clamp(3 * fire_bytes(job, 1, threads), double{min_room_bytes}, 1.2e9);
  const std::size_t wind = job.wind_patches > 0 ? wind_solve_bytes(job.widest_patch, 1) : 0;
  return std::max(memory.budget_for(&MemoryPlan::room, std::max(static_cast<std::size_t>(room), wind)),
                  memory.budget_for(&MemoryPlan::windows, static_cast<std::size_t>(windows)));
}

double estimate_disk_bytes(const JobSize& job) {
  return disk_bytes_of_picture + disk_bytes_per_cell * static_cast<double>(job.cells) +
         disk_bytes_per_reached_cell * job.write.fields * reached_cells(job) +
         disk_bytes_per_fire * static_cast<double>(job.fires) +
         disk_bytes_per_column * static_cast<double>(job.wind_patches * job.widest_patch.area());
}

}  // namespace burnscape
