#pragma once

#include "kernels/wind/vdspm.hpp"

/// These kernels are the steps of conjugate gradients, fused so that a step reads each vector only once.
namespace burnscape {

/// A dot product's partial sums, one a column. Terms are added up each column, then along each row, then over
/// the rows. No partition changes that order, so none changes the result.
struct ColumnSums {
  NodeLayout layout;
  double* sums;

  BURNSCAPE_HD void add(int column, int row, int level, double term) const {
    double& sum = sums[layout.place(column, row)];
    const double before = sum;
    sum = (level == 0 ? 0 : before) + term;
  }
};

/// Adds the columns' sums along each row. Run it over one column and one level of each row.
struct SumRows {
  ColumnSums columns;
  double* rows;

  BURNSCAPE_HD void operator()(int /*column*/, int row, int /*level*/) const {
    const NodeLayout& layout = columns.layout;
    double sum = 0;
    for (int column = 1; column < layout.columns - 1; ++column)
      sum += columns.sums[layout.place(column, row)];
    rows[row - layout.first_row] = sum;
  }
};

/// Leaves the columns' sums of a . b in `total`.
template <class Other>
struct DotProduct {
  ColumnSums total;
  const double* a;
  const Other* b;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = total.layout.node(column, row, level);
    total.add(column, row, level, a[node] * b[node]);
  }
};

/// Computes the product A p of the matrix and a vector, and the columns' sums of p . A p.
struct MultiplyAndDot {
  ColumnSums total;
  MatrixView matrix;
  const double* vector;
  double* product;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const double value = matrix.row_times(node, vector);
    product[node] = value;
    total.add(column, row, level, vector[node] * value);
  }
};

/// Updates the solution, x += alpha p, and the residual, r -= alpha A p, and sums r . r.
struct UpdateSolution {
  ColumnSums total;
  double alpha;
  const double* direction;
  const double* product;
  double* solution;
  double* residual;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = total.layout.node(column, row, level);
    solution[node] += alpha * direction[node];
    const double updated = residual[node] - alpha * product[node];
    residual[node] = updated;
    total.add(column, row, level, updated * updated);
  }
};

/// Updates the search direction from the preconditioned residual z: p = z + beta p.
struct UpdateDirection {
  NodeLayout layout;
  double beta;
  const float* preconditioned;
  double* direction;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = layout.node(column, row, level);
    direction[node] = preconditioned[node] + beta * direction[node];
  }
};

}  // namespace burnscape
