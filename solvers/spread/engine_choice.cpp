#include "solvers/spread/engine_choice.hpp"

namespace burnscape {
namespace {

/// These limits are where the engines take the same time in `bench-fire-engine`. The overlap is the cells
/// that a batch's other fires burn, for each cell of the box within which they all burn.
constexpr double overlap_for_lanes = 3;
constexpr double overlap_for_shared_links = 0.4;
/// The lanes engine links whole tiles. That pays for a batch that burns so many cells, or for one so full
/// that others are likely to lie beside it.
constexpr double cells_for_lanes = 20'000;
constexpr int fires_for_lanes = batch_lanes / 2;

}  // namespace

EngineChoice choose_engine(const FireBatch& batch, bool is_steady, double cells_per_fire) {
  const Box extent = extent_of(batch);
  const double side = std::sqrt(cells_per_fire);
  const double burned = static_cast<double>(batch.size()) * cells_per_fire;
  const double overlap =
      (burned - cells_per_fire) / ((extent.width() - 1 + side) * (extent.height() - 1 + side));
  if (is_steady && overlap >= overlap_for_lanes &&
      (burned >= cells_for_lanes || std::ssize(batch) >= fires_for_lanes))
    return EngineChoice::lanes;
  return overlap >= overlap_for_shared_links ? EngineChoice::shared_front : EngineChoice::lone_front;
}

}  // namespace burnscape
