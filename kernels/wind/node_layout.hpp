#pragma once

#include <cstdint>

#include "base/geometry.hpp"

namespace burnscape {

/// The memory layout of one rank's rows of a wind mesh, with a halo row on either side.
///
/// Columns run fastest, then levels, then rows, so a row is one block to send, and every neighbour lies at a
/// fixed offset. The four sides and the lid hold no unknowns. They are stored as zeros, so that no kernel
/// needs a test at the boundary: the node "under" the ground is the lid of the row before. A line (one level
/// of one row) is padded with zeros to whole SIMD vectors, and two spare lines lie at each end of the array.
struct NodeLayout {
  int columns = 0;
  int rows = 0;  ///< The rows of the whole mesh, of which this rank owns [first_row, end_row).
  int levels = 0;
  int first_row = 0;
  int end_row = 0;

  /// Returns a line's length, `columns` rounded up to a multiple of 16: the step to the node above.
  [[nodiscard]] BURNSCAPE_HD int pitch() const { return (columns + 15) & ~15; }
  [[nodiscard]] BURNSCAPE_HD std::int64_t row_size() const { return std::int64_t{pitch()} * levels; }
  [[nodiscard]] BURNSCAPE_HD std::int64_t offset(int east, int south, int up) const {
    return south * row_size() + std::int64_t{up} * pitch() + east;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t node(int column, int row, int level) const {
    return offset(0, row - first_row + 1, level + 2) + column;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t size() const { return node(0, end_row + 1, 2); }

  /// Returns a column's index in an array with one value for each column, halo rows included.
  [[nodiscard]] BURNSCAPE_HD std::int64_t place(int column, int row) const {
    return std::int64_t{row - first_row + 1} * pitch() + column;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t places() const { return place(0, end_row + 1); }

  [[nodiscard]] BURNSCAPE_HD int unknown_levels() const { return levels - 1; }
  [[nodiscard]] BURNSCAPE_HD bool has_unknowns(int column, int row) const {
    return static_cast<bool>(static_cast<int>(column > 0) & static_cast<int>(column < columns - 1) &
                             static_cast<int>(row > 0) & static_cast<int>(row < rows - 1));
  }

  /// Returns this rank's columns, with `north` and `south` halo rows where the mesh has them.
  [[nodiscard]] Box own(int north = 0, int south = 0) const {
    if (first_row == end_row) return {};
    return intersection({0, first_row - north, columns, end_row + south}, {0, 0, columns, rows});
  }
  /// Returns the columns of `own(north, south)` that hold unknowns.
  [[nodiscard]] Box inner(int north = 0, int south = 0) const {
    return intersection(own(north, south), {1, 1, columns - 1, rows - 1});
  }
  /// Returns the rows that hold unknowns, with their boundary and padding, for kernels that map zero to zero.
  [[nodiscard]] Box lines() const { return {0, inner().north, pitch(), inner().south}; }
};

}  // namespace burnscape
