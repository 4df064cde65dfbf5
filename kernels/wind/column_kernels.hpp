#pragma once

#include "kernels/wind/vdspm.hpp"

/// Layers are far thinner than columns are wide, so a node is coupled most strongly to those above and below
/// it. Solving each column's tridiagonal system exactly removes that anisotropy. Below, a_k is the matrix's
/// diagonal at level k, and c_k the coupling between levels k and k + 1.
namespace burnscape {

/// Applies the Jacobi preconditioner, z_k = r_k / a_k.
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

/// Factors each column once for the Thomas algorithm. The pivots are p_k = a_k - c_{k-1}^2 / p_{k-1}.
struct FactorColumns {
  MatrixView matrix;
  float* inverse_pivots;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const std::int64_t below = node - matrix.layout.pitch();
    const double coupling = matrix.at(upward_diagonal, below);
    const double pivot = matrix.at(0, node) - coupling * coupling * inverse_pivots[below];
    inverse_pivots[node] = static_cast<float>(pivot > 0 ? 1 / pivot : 0);
  }
};

/// Solves each column: y_k = (r_k - c_{k-1} y_{k-1}) / p_k going up, then z_k = y_k - c_k z_{k+1} / p_k.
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
