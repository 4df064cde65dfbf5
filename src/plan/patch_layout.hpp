#pragma once

#include <vector>

#include "base/raster.hpp"

namespace burnscape {

/// A PatchLayout covers a wind mesh with overlapping patches, weighted so that their blend has no seam.
///
/// Neighbours meet at a line, and each extends one margin past it. The outer half of a margin is disturbed by
/// the patch's open boundary, and has no weight. Across the inner halves the weight is 3t^2 - 2t^3, where t
/// runs from 0 to 1.
class PatchLayout {
 public:
  /// A mesh of up to `max_side` columns a side is one patch. Otherwise a patch is no wider than `max_side` or
  /// three margins, whichever is more.
  PatchLayout(Box mesh, int max_side, int margin);

  /// Returns the grid of patches. A patch is addressed as a cell of this box.
  [[nodiscard]] Box patches() const { return {0, 0, across_.count(), down_.count()}; }
  [[nodiscard]] Box columns_of(Cell patch) const { return extent(patch, margin_); }
  /// Returns a box as wide as the widest patch and as tall as the tallest.
  [[nodiscard]] Box widest() const { return {0, 0, across_.widest(margin_), down_.widest(margin_)}; }
  /// Returns the columns at which a patch's weight is above zero.
  [[nodiscard]] Box weighted_columns_of(Cell patch) const { return extent(patch, margin_ / 2); }
  /// Returns the patches that have weight anywhere in a box of columns.
  [[nodiscard]] Box patches_over(Box columns) const;
  /// Returns a patch's weight at a column. At any column, the weights add up to 1.
  [[nodiscard]] double weight(Cell patch, Cell column) const {
    return across_.weight(patch.column, column.column) * down_.weight(patch.row, column.row);
  }
  /// Returns `weight` over a box of columns.
  [[nodiscard]] Raster<double> weights(Cell patch, Box columns) const;

 private:
  class Axis {
   public:
    Axis(int size, int max_side, int margin);

    [[nodiscard]] int count() const { return static_cast<int>(lines_.size()) - 1; }
    [[nodiscard]] int start(int patch, int beyond) const { return std::max(0, lines_[patch] - beyond); }
    [[nodiscard]] int end(int patch, int beyond) const {
      return std::min(lines_.back(), lines_[patch + 1] + beyond);
    }
    [[nodiscard]] int widest(int beyond) const;
    [[nodiscard]] int patch_at(int place) const;
    [[nodiscard]] double weight(int patch, int place) const;

   private:
    std::vector<int> lines_;  ///< This holds 0, the lines at which patches meet, and the size.
    int blend_;
  };

  [[nodiscard]] Box extent(Cell patch, int beyond) const;

  int margin_;
  Axis across_;
  Axis down_;
};

}  // namespace burnscape
