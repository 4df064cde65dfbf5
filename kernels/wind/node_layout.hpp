#pragma once

#include <cstdint>

#include "base/geometry.hpp"

namespace burnscape {

/// Where one rank keeps the nodes of its rows of a wind mesh, with a halo row on either side.
///
/// Columns run fastest, then levels, then rows, so a row is one block to send, and every neighbour lies at
/// a fixed offset. The four sides and the lid hold no unknowns. They are stored, as zeros, so that no kernel
/// needs a test at the boundary: the node "under" the ground is the lid of the row before. Lines are padded
/// with more zeros to whole vectors.
struct NodeLayout {
  int columns = 0;
  int rows = 0;  ///< Of the whole mesh.
  int levels = 0;
  int first_row = 0;
  int end_row = 0;

  /// From a node to the one above it.
  [[nodiscard]] BURNSCAPE_HD int pitch() const { return (columns + 15) & ~15; }
  [[nodiscard]] BURNSCAPE_HD std::int64_t row_size() const { return std::int64_t{pitch()} * levels; }
  [[nodiscard]] BURNSCAPE_HD std::int64_t offset(int east, int south, int up) const {
    return south * row_size() + std::int64_t{up} * pitch() + east;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t node(int column, int row, int level) const {
    return offset(0, row - first_row + 1, level + 2) + column;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t size() const { return node(0, end_row + 1, 2); }

  /// The place of a column in an array with one value for each, halo rows included.
  [[nodiscard]] BURNSCAPE_HD std::int64_t place(int column, int row) const {
    return std::int64_t{row - first_row + 1} * pitch() + column;
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t places() const { return place(0, end_row + 1); }

  [[nodiscard]] BURNSCAPE_HD int unknown_levels() const { return levels - 1; }
  [[nodiscard]] BURNSCAPE_HD bool has_unknowns(int column, int row) const {
    return static_cast<bool>(static_cast<int>(column > 0) & static_cast<int>(column < columns - 1) &
                             static_cast<int>(row > 0) & static_cast<int>(row < rows - 1));
  }

  /// This rank's columns, and `north` and `south` halo rows where the mesh has them.
  [[nodiscard]] Box own(int north = 0, int south = 0) const {
    if (first_row == end_row) return {};
    return intersection({0, first_row - north, columns, end_row + south}, {0, 0, columns, rows});
  }
  /// Those among them that hold unknowns.
  [[nodiscard]] Box inner(int north = 0, int south = 0) const {
    return intersection(own(north, south), {1, 1, columns - 1, rows - 1});
  }
  /// The rows that hold unknowns, in whole lines: for kernels that turn zeros into zeros.
  [[nodiscard]] Box lines() const { return {0, inner().north, pitch(), inner().south}; }
};

}  // namespace burnscape
