#pragma once

#include "core/tile_cache.hpp"
#include "kernels/fire/links.hpp"
#include "solvers/fire/fire_model.hpp"

namespace burnscape {

inline constexpr Tiling link_tiling{link_tile_side};

/// The pace of every cell, worked out by tile where fire goes. Safe to share between threads.
class PaceStore {
 public:
  PaceStore(const FireModel& model, std::size_t budget_bytes);

  [[nodiscard]] const FireModel& model() const { return model_; }
  /// The box may reach beyond the grid.
  Raster<Pace> read(Box box);

 private:
  const FireModel& model_;
  TileCache<Raster<Pace>> tiles_;
};

}  // namespace burnscape
