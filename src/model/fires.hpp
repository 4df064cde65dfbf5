#pragma once

#include <cstdint>
#include <vector>

#include "base/raster.hpp"

namespace burnscape {

/// How many fires burn together, one to a vector lane.
inline constexpr int batch_lanes = 32;

/// A cell that a numbered ignition lights.
struct FeatureCell {
  std::int64_t ignition = 0;
  Cell cell;

  friend bool operator==(const FeatureCell&, const FeatureCell&) = default;
};

struct Ignition {
  std::int64_t number = 0;
  std::vector<Cell> cells;  ///< All on the grid, and at least one.
  int scenario = 0;
  std::vector<double> delays_s;  ///< After the scenario's start, by cell. Empty when all are lit at once.

  [[nodiscard]] double delay_s(std::size_t cell) const { return delays_s.empty() ? 0 : delays_s[cell]; }

  /// The cell that stands for the ignition in lists.
  [[nodiscard]] Cell origin() const { return cells[cells.size() / 2]; }
};

/// Neighbouring ignitions that burn together, in one scenario. The travel-time engine takes up to
/// `batch_lanes`, and who shares a cluster never changes one of its fires.
using FireBatch = std::vector<Ignition>;

inline Box extent_of(const FireBatch& batch) {
  Box extent;
  for (const Ignition& ignition : batch) {
    for (const Cell cell : ignition.cells) extent = hull(extent, Box::of(cell));
  }
  return extent;
}

/// The cells of some numbered features.
class FeatureCells {
 public:
  virtual ~FeatureCells() = default;
  [[nodiscard]] virtual std::vector<FeatureCell> cells_within(Box box) const = 0;
  /// False when some feature has several cells.
  [[nodiscard]] virtual bool single_cells() const = 0;
};

/// The ignitions of a case, numbered from 0, in clusters that follow a space-filling curve.
class IgnitionSource : public FeatureCells {
 public:
  [[nodiscard]] virtual std::int64_t ignition_count() const = 0;
  [[nodiscard]] virtual std::int64_t batch_count() const = 0;
  [[nodiscard]] virtual FireBatch batch(std::int64_t index) const = 0;
  /// The origin of the ignition that lights a cell.
  [[nodiscard]] virtual Cell origin_of(const FeatureCell& ignited) const { return ignited.cell; }
  /// Differs between sources whose clusters differ, though their settings are the same.
  [[nodiscard]] virtual std::uint64_t fingerprint() const { return 0; }
};

inline constexpr float no_data_value = -9999;

struct ArrivalTimes {
  std::int64_t ignition = 0;
  Raster<float> minutes;  ///< `no_data_value` where the fire did not arrive.
};

/// The raster of `minutes_at(cell)` over the part of a box in which the fire arrived.
template <class MinutesAt>
Raster<float> tabulate_burned(Box box, MinutesAt&& minutes_at) {
  Box burned;
  for_each_cell(box, [&](Cell cell) {
    if (minutes_at(cell) != no_data_value) burned = hull(burned, Box::of(cell));
  });
  return tabulate(burned, minutes_at);
}

}  // namespace burnscape
