#pragma once

#include <cstddef>
#include <string>

#include "base/geometry.hpp"

namespace burnscape {

/// A MemoryPlan divides one rank's memory budget. Phases follow each other, so each may use all the room.
class MemoryPlan {
 public:
  /// `held_bytes` stay allocated for the whole run, on top of the program and its threads.
  MemoryPlan(std::size_t budget_bytes, int threads, std::size_t held_bytes = 0);

  [[nodiscard]] MemoryPlan holding(std::size_t more_bytes) const;

  [[nodiscard]] std::size_t budget() const { return budget_; }
  /// Returns the bytes that are spent before any work.
  [[nodiscard]] std::size_t overhead() const { return overhead_; }
  /// Returns the size of GDAL's block cache, which lasts through every phase.
  [[nodiscard]] std::size_t raster_cache() const { return std::min(spare() / 10, max_cached_bytes); }
  /// Returns the bytes that are left for a phase, such as a wind solve or the writing of results.
  [[nodiscard]] std::size_t room() const { return spare() - raster_cache(); }

  /// While fires burn, the room is shared among cached links, tallies and the engines' windows.
  [[nodiscard]] std::size_t links() const {
    return std::min(room() / 3, max_link_bytes_per_thread * threads_);
  }
  [[nodiscard]] std::size_t tallies() const { return std::min(room() / 10, max_cached_bytes); }
  [[nodiscard]] std::size_t windows() const { return room() - links() - tallies(); }

  using Use = std::size_t (MemoryPlan::*)() const;
  /// Returns the smallest budget, in steps of 10 MB, that gives `use` at least `bytes`.
  [[nodiscard]] std::size_t budget_for(Use use, std::size_t bytes) const;
  /// Throws an InputError unless `use` gets `bytes`. The message names `work`, and the remedy `otherwise`.
  void require(Use use, std::size_t bytes, const std::string& work, const std::string& otherwise = "") const;

 private:
  /// Caches larger than these save no further time.
  static constexpr std::size_t max_cached_bytes = 256'000'000;
  static constexpr std::size_t max_link_bytes_per_thread = 1'000'000'000;

  [[nodiscard]] std::size_t spare() const { return budget_ > overhead_ ? budget_ - overhead_ : 0; }

  std::size_t budget_;
  std::size_t overhead_;
  std::size_t threads_;
};

/// This allows for the CUDA driver's use of host memory, which has not been measured.
inline constexpr std::size_t gpu_driver_bytes = 300'000'000;

/// This much room is enough to scan any landscape, and to write its outputs and picture.
inline constexpr std::size_t min_room_bytes = 70'000'000;

/// Returns the memory that each of `ranks` ranks needs to solve the wind on a mesh together.
std::size_t wind_solve_bytes(Box mesh, int ranks);
/// Returns the memory for the ground and the surface wind of a mesh, which every rank holds in full.
std::size_t wind_surface_bytes(Box mesh);

}  // namespace burnscape
