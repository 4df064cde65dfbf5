#pragma once

#include <memory>
#include <span>

#include "base/tile_cache.hpp"
#include "kernels/device/gpu.hpp"
#include "kernels/spread/period_spread.hpp"
#include "kernels/spread/stencil_table.hpp"
#include "solvers/spread/metric_store.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// One fire between two periods.
struct GrowingFire {
  std::vector<BurnedCell> burned;
  std::vector<Crossing> crossings;
  std::vector<PendingIgnition> pending_ignitions;  ///< Those that are due come last.
  std::size_t ignitions_due = 0;
  std::vector<PendingIgnition> landed;  ///< Embers, whether or not they caught.
  std::uint32_t ember_key = 0;

  [[nodiscard]] std::span<const PendingIgnition> due() const {
    return std::span(pending_ignitions).last(ignitions_due);
  }
  [[nodiscard]] std::size_t bytes() const {
    return burned.capacity() * sizeof(BurnedCell) + crossings.capacity() * sizeof(Crossing) +
           (pending_ignitions.capacity() + landed.capacity()) * sizeof(PendingIgnition);
  }
};

/// The landscape by link tile, each with a margin of one cell.
using LandTiles = TileCache<Raster<LandCell>>;

/// Takes fires through one period.
class PeriodStepper {
 public:
  virtual ~PeriodStepper() = default;

  /// The model must last until the next call. The terms' pointers are the engine's to fill in.
  virtual void begin(const SpreadProblem& problem, const PeriodTerms& terms) = 0;
  /// Returns how many of the first fires it has taken through. The next is as it was, and has outgrown the
  /// window.
  virtual std::size_t advance(std::span<GrowingFire> fires) = 0;
  /// Of the host's memory, for a window of so many cells.
  [[nodiscard]] virtual std::size_t bytes_for(std::int64_t cells) const = 0;
  /// Whether, since the last call, any work did not fit a GPU.
  virtual bool used_cpu_instead() { return false; }
};

std::unique_ptr<PeriodStepper> make_cpu_period_stepper(
    LandTiles& land, bool with_flame_params, Heartbeat heartbeat = [](std::int64_t /*cells*/) {});
std::unique_ptr<PeriodStepper> make_gpu_period_stepper(Gpu& gpu, std::size_t gpu_bytes, LandTiles& land,
                                                       bool with_flame_params);

/// By shape, for `PeriodTerms`.
inline std::vector<int> link_offsets(Box window) {
  std::vector<int> offsets;
  for (const LinkShape shape : stencil_table().shapes)
    offsets.push_back(shape.rows * window.width() + shape.columns);
  return offsets;
}

}  // namespace burnscape
