#pragma once

#include <utility>

#include "kernels/wind/node_layout.hpp"

namespace burnscape {

/// A symmetric 27-point operator is stored as its main diagonal and the 13 above it.
inline constexpr int stored_diagonals = 14;
inline constexpr int upward_diagonal = 3;  ///< The diagonal that couples a node to the one above it.
/// The least memory traffic of a matrix-vector product: it reads the diagonals and x, and writes A x.
inline constexpr int product_bytes_per_node = stored_diagonals * sizeof(float) + 2 * sizeof(double);

/// The step from a node to its neighbour on a diagonal.
struct Neighbour {
  int east;
  int south;
  int up;
};

/// Decodes a diagonal, -13 to 13. In memory order a node is number 13 of the 3 x 3 x 3 block around it.
BURNSCAPE_HD constexpr Neighbour neighbour_on(int diagonal) {
  const int point = diagonal + 13;
  return {point % 3 - 1, point / 9 - 1, point / 3 % 3 - 1};
}

/// Calls `visit(integral_constant)` for Index, ..., Count - 1: a loop that every compiler unrolls.
template <int Count, int Index = 0, class Visit>
BURNSCAPE_HD void unrolled(Visit&& visit) {
  if constexpr (Index < Count) {
    visit(std::integral_constant<int, Index>{});
    unrolled<Count, Index + 1>(visit);
  }
}

/// A sparse matrix stored as a vector of diagonals (VDSpM). It needs no indices, and takes 56 bytes a node.
template <class Entry>
struct VdspmView {
  NodeLayout layout;
  Entry* entries = nullptr;

  /// Diagonals start at different places within a page, so that they do not share cache sets.
  BURNSCAPE_HD static std::int64_t diagonal_size(const NodeLayout& layout) {
    return (layout.size() / 1024 + 1) * 1024 + 80;
  }
  [[nodiscard]] BURNSCAPE_HD Entry& at(int diagonal, std::int64_t node) const {
    return entries[diagonal * diagonal_size(layout) + node];
  }
  [[nodiscard]] BURNSCAPE_HD std::int64_t offset_of(int diagonal) const {
    const Neighbour step = neighbour_on(diagonal);
    return layout.offset(step.east, step.south, step.up);
  }

  /// Returns one row of the matrix times a vector.
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real row_times(std::int64_t node, const Real* vector) const {
    return (at(0, node) * vector[node] + pair_times(upward_diagonal, node, vector)) +
           (beside_times(node, vector) + other_rows_times(node, vector));
  }

  /// Returns the part of `row_times` that comes from the two mesh columns on either side, in the same mesh
  /// row.
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real beside_times(std::int64_t node, const Real* vector) const {
    return pair_times(1, node, vector) + pair_times(2, node, vector) + pair_times(4, node, vector);
  }

  /// Returns the part of `row_times` that comes from the mesh rows to the north and the south.
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real other_rows_times(std::int64_t node, const Real* vector) const {
    Real sum = pair_times(5, node, vector);
    unrolled<stored_diagonals, 6>([&](auto diagonal) { sum += pair_times(diagonal, node, vector); });
    return sum;
  }

  /// Returns the terms of a diagonal and its mirror image. The mirror's entry is read from the neighbour's
  /// row, so nothing is scattered and rows are independent.
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real pair_times(int diagonal, std::int64_t node, const Real* vector) const {
    const std::int64_t offset = offset_of(diagonal);
    return at(diagonal, node) * vector[node + offset] + at(diagonal, node - offset) * vector[node - offset];
  }
};
using MatrixView = VdspmView<const float>;

}  // namespace burnscape
