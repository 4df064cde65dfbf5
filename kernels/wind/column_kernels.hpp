#pragma once

#include "kernels/wind/vdspm.hpp"

/// Layers are far thinner than columns are wide, so a node is tied most strongly to those above and below
/// it. Solving each column's tridiagonal system exactly removes that stiffness.
namespace burnscape {

struct DivideByDiagonal {
  MatrixView matrix;
  const double* residual;
  float* result;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const float diagonal = matrix.at(0, node);
    result[node] = static_cast<float>(residual[node]) / (diagonal > 0 ? diagonal : 1);
  }
};

/// The Thomas algorithm's elimination, done once.
struct FactorColumns {
  MatrixView matrix;
  float* inverse_pivots;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const std::int64_t below = node - matrix.layout.pitch();
    const double tie = matrix.at(upward_diagonal, below);
    const double pivot = matrix.at(0, node) - tie * tie * inverse_pivots[below];
    inverse_pivots[node] = static_cast<float>(pivot > 0 ? 1 / pivot : 0);
  }
};

struct SolveColumns {
  MatrixView matrix;
  const float* inverse_pivots;
  const double* residual;
  float* result;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const std::int64_t below = node - matrix.layout.pitch();
    result[node] = (static_cast<float>(residual[node]) - matrix.at(upward_diagonal, below) * result[below]) *
                   inverse_pivots[node];
  }

  BURNSCAPE_HD void descend(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    result[node] -=
        matrix.at(upward_diagonal, node) * inverse_pivots[node] * result[node + matrix.layout.pitch()];
  }
};

}  // namespace burnscape
