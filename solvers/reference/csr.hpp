#pragma once

#include <vector>

#include "kernels/wind/vdspm.hpp"

namespace burnscape {

/// One rank's rows of a matrix in compressed sparse rows, as general libraries store them: both triangles,
/// in double precision, over the unknowns alone.
struct Csr {
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<std::int64_t> nodes;  ///< The index in the NodeLayout of each row's node.

  [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }
};

/// Returns an unknown's index in the whole mesh. Unknowns are numbered in the memory order of their nodes.
int unknown_number(const NodeLayout& layout, int column, int row, int level);

/// Converts a matrix, which must be in host memory and have fewer than 2^31 entries.
Csr to_csr(MatrixView matrix);

}  // namespace burnscape
