#pragma once

#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// Covers a mesh with overlapping patches, and weighs them so that their blend has no seam.
///
/// Neighbours meet at a line, which each passes by a margin. The outer half of a margin feels the patch's
/// open side, and has no weight. Across the inner halves one patch gives way smoothly to the other.
class PatchLayout {
 public:
  /// A mesh of up to `widest` columns a side is one patch. Others' patches are no wider than that, or than
  /// three margins.
  PatchLayout(Box mesh, int widest, int margin);

  /// A patch is addressed as a cell of this box.
  [[nodiscard]] Box patches() const { return {0, 0, across_.count(), down_.count()}; }
  [[nodiscard]] Box columns_of(Cell patch) const;
  /// As wide as the widest, and as tall as the tallest.
  [[nodiscard]] Box widest() const { return {0, 0, across_.widest(margin_), down_.widest(margin_)}; }
  /// Where its weight is above zero.
  [[nodiscard]] Box weighted_columns_of(Cell patch) const;
  /// Those that have weight in a box of columns.
  [[nodiscard]] Box patches_over(Box columns) const;
  /// At any column, the weights add up to 1.
  [[nodiscard]] double weight(Cell patch, Cell column) const {
    return across_.weight(patch.column, column.column) * down_.weight(patch.row, column.row);
  }

 private:
  class Axis {
   public:
    Axis(int size, int widest, int margin);

    [[nodiscard]] int count() const { return static_cast<int>(lines_.size()) - 1; }
    [[nodiscard]] int start(int patch, int beyond) const { return std::max(0, lines_[patch] - beyond); }
    [[nodiscard]] int end(int patch, int beyond) const {
      return std::min(lines_.back(), lines_[patch + 1] + beyond);
    }
    [[nodiscard]] int widest(int beyond) const;
    [[nodiscard]] int patch_at(int place) const;
    [[nodiscard]] double weight(int patch, int place) const;

   private:
    std::vector<int> lines_;  ///< 0, the lines at which patches meet, and the size.
    int blend_;
  };

  int margin_;
  Axis across_;
  Axis down_;
};

}  // namespace burnscape
