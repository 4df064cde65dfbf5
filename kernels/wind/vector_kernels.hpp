#pragma once

#include "kernels/wind/vdspm.hpp"

/// The steps of conjugate gradients, fused so that each vector passes through memory once a step.
namespace burnscape {

/// Dot products are summed up each column, then along each row, then over the rows: an order that no
/// partition changes.
struct ColumnSums {
  NodeLayout layout;
  double* sums;

  BURNSCAPE_HD void add(int column, int row, int level, double term) const {
    double& sum = sums[layout.place(column, row)];
    const double before = sum;
    sum = (level == 0 ? 0 : before) + term;
  }
};

/// Run over one column and one level of each row.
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

/// product = matrix vector, and the sums of vector . product.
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

/// Moves solution and residual along a direction, and sums the residual's squares.
struct Advance {
  ColumnSums total;
  double step;
  const double* direction;
  const double* product;
  double* solution;
  double* residual;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = total.layout.node(column, row, level);
    solution[node] += step * direction[node];
    const double left = residual[node] - step * product[node];
    residual[node] = left;
    total.add(column, row, level, left * left);
  }
};

struct Redirect {
  NodeLayout layout;
  double carry;
  const float* preconditioned;
  double* direction;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = layout.node(column, row, level);
    direction[node] = preconditioned[node] + carry * direction[node];
  }
};

}  // namespace burnscape
