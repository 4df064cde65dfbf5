#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/raster.hpp"

namespace burnscape {

/// The number of fires in a batch, which burn together, one in each vector lane.
inline constexpr int batch_lanes = 32;
inline constexpr int max_flame_breaks = 19;

/// A FeatureCell is one cell of a numbered feature, which is an ignition or an asset.
struct FeatureCell {
  std::int64_t ignition = 0;
  Cell cell;

  friend bool operator==(const FeatureCell&, const FeatureCell&) = default;
};

struct FireCourse;

/// An Ignition is the start of one fire: a point, a line or an area. Its number is the fire's id.
struct Ignition {
  std::int64_t number = 0;
  std::vector<Cell> cells;  ///< There is at least one, and all lie on the grid, in row-major order.
  int scenario = 0;
  /// When each cell ignites, after the scenario's start. It is empty if all ignite at once.
  std::vector<double> delays_s;
  std::shared_ptr<const FireCourse> course;  ///< The fire's own days, under `history`.

  [[nodiscard]] double delay_s(std::size_t cell) const { return delays_s.empty() ? 0 : delays_s[cell]; }

  /// Returns whether a cell touches no other, and so is a point, not part of a line or an area.
  [[nodiscard]] bool is_point(std::size_t index) const {
    const auto place_of = [](Cell cell) { return std::pair(cell.row, cell.column); };
    const Cell own = cells[index];
    std::ptrdiff_t near = 0;
    for (int row = own.row - 1; row <= own.row + 1; ++row)
      near += std::ranges::upper_bound(cells, std::pair(row, own.column + 1), {}, place_of) -
              std::ranges::lower_bound(cells, std::pair(row, own.column - 1), {}, place_of);
    return near == 1;
  }

  /// Returns the cell that represents the ignition in tables.
  [[nodiscard]] Cell origin() const { return cells[cells.size() / 2]; }
};

/// A FireBatch is a set of neighbouring ignitions that burn together, in one scenario. The travel-time
/// engines take up to `batch_lanes`, and there a fire does not depend on the others in its batch.
using FireBatch = std::vector<Ignition>;

inline Box extent_of(const FireBatch& batch) {
  Box extent;
  for (const Ignition& ignition : batch) {
    for (const Cell cell : ignition.cells) extent = hull(extent, Box::of(cell));
  }
  return extent;
}

/// FeatureCells finds the cells of numbered features by place.
class FeatureCells {
 public:
  virtual ~FeatureCells() = default;
  [[nodiscard]] virtual std::vector<FeatureCell> cells_within(Box box) const = 0;
  /// Returns whether every feature is a single cell.
  [[nodiscard]] virtual bool single_cells() const = 0;
};

/// An IgnitionSource holds a case's ignitions, numbered from 0, in batches that follow a space-filling curve.
class IgnitionSource : public FeatureCells {
 public:
  [[nodiscard]] virtual std::int64_t ignition_count() const = 0;
  [[nodiscard]] virtual std::int64_t batch_count() const = 0;
  [[nodiscard]] virtual FireBatch batch(std::int64_t index) const = 0;
  /// Returns the origin of the ignition to which a cell belongs.
  [[nodiscard]] virtual Cell origin_of(const FeatureCell& ignited) const { return ignited.cell; }
  /// Returns a hash of whatever decides the batches beyond the case's keys, such as a file's contents.
  [[nodiscard]] virtual std::uint64_t fingerprint() const { return 0; }
};

inline constexpr float no_data_value = -9999;

/// ArrivalTimes are the minutes after its scenario's start at which one fire reached each cell.
struct ArrivalTimes {
  std::int64_t ignition = 0;
  Raster<float> minutes;  ///< `no_data_value` where the fire did not arrive.
};

/// Returns the raster of `minutes_at(cell)`, cropped to the cells of a box that the fire reached.
template <class MinutesAt>
Raster<float> tabulate_burned(Box box, MinutesAt&& minutes_at) {
  Box burned;
  for_each_cell(box, [&](Cell cell) {
    if (minutes_at(cell) != no_data_value) burned = hull(burned, Box::of(cell));
  });
  return tabulate(burned, minutes_at);
}

}  // namespace burnscape
