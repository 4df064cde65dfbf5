#pragma once

#include <memory>
#include <span>

#include "core/tile_cache.hpp"
#include "kernels/fire/period_spread.hpp"
#include "kernels/fire/stencil_table.hpp"
#include "kernels/gpu.hpp"
#include "solvers/fire/heartbeat.hpp"
#include "solvers/fire/pace_store.hpp"

namespace burnscape {

/// One fire between two periods.
struct GrowingFire {
  std::vector<BurnedCell> burned;
  std::vector<Crossing> crossings;
  std::vector<Spark> sparks;  ///< Those that are due come last.
  std::size_t sparks_due = 0;
  std::vector<Spark> landed;  ///< Embers, whether or not they caught.
  std::uint32_t ember_key = 0;

  [[nodiscard]] std::span<const Spark> due() const { return std::span(sparks).last(sparks_due); }
  [[nodiscard]] std::size_t bytes() const {
    return burned.capacity() * sizeof(BurnedCell) + crossings.capacity() * sizeof(Crossing) +
           (sparks.capacity() + landed.capacity()) * sizeof(Spark);
  }
};

/// The landscape by link tile, each with a margin of one cell.
using LandTiles = TileCache<Raster<LandCell>>;

/// Takes fires through one period.
class PeriodEngine {
 public:
  virtual ~PeriodEngine() = default;

  /// The model must last until the next call. The terms' pointers are the engine's to fill in.
  virtual void begin(const FireModel& model, const PeriodTerms& terms) = 0;
  /// Returns how many of the first fires it has taken through. The next is as it was, and has outgrown the
  /// window.
  virtual std::size_t advance(std::span<GrowingFire> fires) = 0;
  /// Of the host's memory, for a window of so many cells.
  [[nodiscard]] virtual std::size_t bytes_for(std::int64_t cells) const = 0;
  /// Whether, since the last call, any work did not fit a GPU.
  virtual bool used_cpu_instead() { return false; }
};

std::unique_ptr<PeriodEngine> make_cpu_period_engine(
    LandTiles& land, bool with_blazes, Heartbeat heartbeat = [](std::int64_t /*cells*/) {});
std::unique_ptr<PeriodEngine> make_gpu_period_engine(Gpu& gpu, std::size_t gpu_bytes, LandTiles& land,
                                                     bool with_blazes);

/// By shape, for `PeriodTerms`.
inline std::vector<int> link_offsets(Box window) {
  std::vector<int> offsets;
  for (const LinkShape shape : stencil_table().shapes)
    offsets.push_back(shape.rows * window.width() + shape.columns);
  return offsets;
}

}  // namespace burnscape
