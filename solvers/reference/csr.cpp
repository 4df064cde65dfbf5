#include "solvers/reference/csr.hpp"

namespace burnscape {

int unknown_number(const NodeLayout& layout, int column, int row, int level) {
  return ((row - 1) * layout.unknown_levels() + level) * (layout.columns - 2) + column - 1;
}

Csr to_csr(MatrixView matrix) {
  const NodeLayout& layout = matrix.layout;
  Csr csr;
  const std::size_t max_entries =
      layout.inner().area() * layout.unknown_levels() * (2 * stored_diagonals - 1);
  csr.columns.reserve(max_entries);
  csr.values.reserve(max_entries);
  const auto add_row = [&](int column, int row, int level) {
    const std::int64_t node = layout.node(column, row, level);
    for (int diagonal = 1 - stored_diagonals; diagonal < stored_diagonals; ++diagonal) {
      const Neighbour step = neighbour_on(diagonal);
      const int tier = level + step.up;
      if (tier < 0 || tier >= layout.unknown_levels() ||
          !layout.has_unknowns(column + step.east, row + step.south))
        continue;
      csr.columns.push_back(unknown_number(layout, column + step.east, row + step.south, tier));
      csr.values.push_back(diagonal >= 0 ? matrix.at(diagonal, node)
                                         : matrix.at(-diagonal, node + matrix.offset_of(diagonal)));
    }
    csr.starts.push_back(static_cast<int>(csr.columns.size()));
    csr.nodes.push_back(node);
  };
  const Box inner = layout.inner();
  for (int row = inner.north; row < inner.south; ++row) {
    for (int level = 0; level < layout.unknown_levels(); ++level) {
      for (int column = inner.west; column < inner.east; ++column) add_row(column, row, level);
    }
  }
  return csr;
}

}  // namespace burnscape
