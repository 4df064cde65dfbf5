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

  [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }
  void multiply(const double* vector, double* product, int threads) const;
};

/// Returns an unknown's index in the whole mesh. Unknowns are numbered in the memory order of their nodes.
int unknown_number(const NodeLayout& layout, int column, int row, int level);

/// Calls `visit(column, row, level)` for a rank's unknowns, in order.
template <class Visit>
void for_each_unknown(const NodeLayout& layout, Visit&& visit) {
  const Box inner = layout.inner();
  for (int row = inner.north; row < inner.south; ++row) {
    for (int level = 0; level < layout.unknown_levels(); ++level) {
      for (int column = inner.west; column < inner.east; ++column) visit(column, row, level);
    }
  }
}

/// Converts a matrix, which must be in host memory and have fewer than 2^31 entries.
Csr to_csr(MatrixView matrix);

}  // namespace burnscape
