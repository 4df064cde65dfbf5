#pragma once

#include <cstddef>
#include <string>

#include "base/geometry.hpp"

namespace burnscape {

/// Shares one rank's memory budget among its uses. Phases follow each other, so each may use all the room.
class MemoryPlan {
 public:
  /// `held_bytes` last as long as the run, and come on top of the program and its threads.
  MemoryPlan(std::size_t budget_bytes, int threads, std::size_t held_bytes = 0);

  [[nodiscard]] MemoryPlan holding(std::size_t more_bytes) const;

  [[nodiscard]] std::size_t budget() const { return budget_; }
  /// What is spent before any work.
  [[nodiscard]] std::size_t overhead() const { return overhead_; }
  /// GDAL's, in every phase.
  [[nodiscard]] std::size_t raster_cache() const;
  /// For a wind solve, or for writing.
  [[nodiscard]] std::size_t room() const;

  /// These three share the room while fires burn.
  [[nodiscard]] std::size_t links() const;
  [[nodiscard]] std::size_t tallies() const;
  [[nodiscard]] std::size_t windows() const;

  using Use = std::size_t (MemoryPlan::*)() const;
  /// The least budget that gives a use so many bytes.
  [[nodiscard]] std::size_t budget_for(Use use, std::size_t bytes) const;
  /// Refuses the budget unless it gives a use so many bytes. `work` and `otherwise` go into the message.
  void require(Use use, std::size_t bytes, const std::string& work, const std::string& otherwise = "") const;

 private:
  [[nodiscard]] std::size_t spare() const { return budget_ > overhead_ ? budget_ - overhead_ : 0; }

  std::size_t budget_;
  std::size_t overhead_;
};

/// An allowance for the CUDA driver's use of the host's memory, which has not been measured.
inline constexpr std::size_t gpu_driver_bytes = 300'000'000;

/// The room in which any landscape can be surveyed, and its outputs and picture written.
inline constexpr std::size_t min_room_bytes = 70'000'000;

/// What each of some ranks needs to solve the wind on a mesh together.
std::size_t wind_solve_bytes(Box mesh, int ranks);
/// The part of that which is for the ground and the surface wind, and which ranks do not share.
std::size_t wind_surface_bytes(Box mesh);

}  // namespace burnscape
