#pragma once

#include "run/changed_ground.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// AffectedFires tells which of a base's fires may burn otherwise on changed ground. Any thread may use it.
///
/// The first difference between two such fires must come from a link that leaves a cell which both have
/// burned, or from an ignition or an ember's landing. So a fire is the same if none of those touches a
/// change.
class AffectedFires {
 public:
  AffectedFires(SpreadProblems base, std::shared_ptr<ChangedGround> changed);

  /// The footprint, the embers and the problem are the fire's own in the base.
  bool contains(const Ignition& fire, std::span<const FootprintRecord> footprint,
                std::span<const EmberRecord> embers, const SpreadProblem& problem);

  static constexpr std::size_t cached_tiles = 4096;
  /// The cache's own entry for a tile is about twice as large as the tile.
  static constexpr std::size_t bytes = cached_tiles * 3 * sizeof(ScarRows);

 private:
  [[nodiscard]] ScarRows linked_cells(Cell scar_tile, int scenario) const;

  SpreadProblems base_;
  std::shared_ptr<ChangedGround> changed_;
  TileCache<ScarRows> linked_;  ///< In each steady weather, the cells whose links may touch a change.
};

}  // namespace burnscape
