#pragma once

#include "kernels/wind/assembly_kernels.hpp"

/// These kernels make a multigrid for A x = b with horizontal semicoarsening and vertical line smoothing
/// (Trottenberg, Oosterlee and Schuller 2001, chapter 5). Coarse column (I, J) lies at fine column (2I, 2J).
/// Prolongation P is bilinear interpolation, and restriction is its transpose P'.
namespace burnscape {

/// Returns P's weight of a coarse node at the fine node that lies the given steps from it.
BURNSCAPE_HD constexpr double interpolation_weight(int east, int south) {
  if (east * east > 1 || south * south > 1) return 0;
  return (east == 0 ? 1 : 0.5) * (south == 0 ? 1 : 0.5);
}

/// Forms the Galerkin operator P' A P. P leaves sigma alone, so it acts only on the ground integrals, from
/// which the coarse matrix is assembled as the fine one is. The kernel's "levels" are the stiffness's terms.
struct CoarsenGround {
  GroundIntegrals<const double> fine;
  GroundIntegrals<double> coarse;

  BURNSCAPE_HD void operator()(int column, int row, int term) const {
    double sums[ground_points]{};
    unrolled<ground_points * ground_points>([&](auto pair) {
      // Takes the coupling between fine columns `from` and `to`, both counted from the coarse column.
      constexpr int coupling = decltype(pair)::value % ground_points;
      constexpr Cell from = ground_step(decltype(pair)::value / ground_points);
      constexpr Cell to{from.column + ground_step(coupling).column, from.row + ground_step(coupling).row};
      const double entry = fine.at(term, coupling, 2 * column + from.column, 2 * row + from.row);
      const double kept = fine.layout.has_unknowns(2 * column + to.column, 2 * row + to.row) ? entry : 0;
      unrolled<ground_points>([&](auto point) {
        constexpr Cell target = ground_step(decltype(point)::value);
        constexpr double weight =
            interpolation_weight(from.column, from.row) *
            interpolation_weight(to.column - 2 * target.column, to.row - 2 * target.row);
        if constexpr (weight > 0) sums[point] += weight * kept;
      });
    });
    unrolled<ground_points>([&](auto point) { coarse.at(term, point, column, row) = sums[point]; });
  }
};

/// Copies a vector to single precision, in which the V-cycle works.
struct Narrow {
  NodeLayout layout;
  const double* wide;
  float* narrow;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    narrow[layout.node(column, row, level)] = static_cast<float>(wide[layout.node(column, row, level)]);
  }
};

/// Begins the relaxation of every other row, by moving the terms of the rows between to the right-hand side.
struct SubtractOtherRows {
  MatrixView matrix;
  const float* load;
  const float* solution;
  float* rest;
  int row_parity;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    rest[node] = load[node] - matrix.other_rows_times<float>(node, solution);
  }
};

/// Relaxes one colour of a four-colour block Gauss-Seidel sweep, solving each column as `SolveColumns` does
/// with its neighbours held fixed. Columns of a colour never touch, so their order and the partition change
/// nothing. A SIMD vector spans both colours of a row, so both are solved and only one is kept.
struct RelaxColumns {
  MatrixView matrix;
  const float* inverse_pivots;
  float* solution;
  float* rest;  ///< It comes from SubtractOtherRows, and this colour's part is overwritten.
  int column_parity;
  int row_parity;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    const std::int64_t below = node - matrix.layout.pitch();
    const float load = rest[node] - matrix.beside_times<float>(node, solution);
    keep(column, rest[node], (load - matrix.at(upward_diagonal, below) * rest[below]) * inverse_pivots[node]);
  }

  BURNSCAPE_HD void descend(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    keep(column, solution[node],
         rest[node] - matrix.at(upward_diagonal, node) * inverse_pivots[node] *
                          solution[node + matrix.layout.pitch()]);
  }

  /// Stores a value if the column has this colour. On a CPU it blends bits, because some processors take
  /// twenty times as long over a masked store. On a GPU other threads are reading the other colour.
  BURNSCAPE_HD void keep(int column, float& place, float value) const {
    const std::int32_t other = -((column ^ column_parity) & 1);
#ifdef __CUDA_ARCH__
    if (other == 0) place = value;
#else
    place = math::bits_as<float>((math::bits_as<std::int32_t>(place) & other) |
                                 (math::bits_as<std::int32_t>(value) & ~other));
#endif
  }
};

/// Computes the defect, b - A x.
struct FindDefect {
  MatrixView matrix;
  const float* load;
  const float* solution;
  float* defect;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = matrix.layout.node(column, row, level);
    defect[node] = load[node] - matrix.row_times(node, solution);
  }
};

/// Restricts the defect to the coarse load, weighting each axis by (1/2, 1, 1/2). Run it on the coarse mesh.
struct Restrict {
  NodeLayout fine;
  NodeLayout coarse;
  const float* defect;
  float* load;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const auto along_row = [&](int shift) {
      const float* line = defect + fine.node(0, 2 * row + shift, level);
      const std::int64_t at = 2 * std::int64_t{column};
      return line[at] + 0.5F * (line[at - 1] + line[at + 1]);
    };
    load[coarse.node(column, row, level)] = along_row(0) + 0.5F * (along_row(-1) + along_row(1));
  }
};

/// Interpolates the correction along the even fine rows. Run it on the coarse unknowns and western boundary.
struct ProlongAlongRows {
  NodeLayout fine;
  NodeLayout coarse;
  const float* correction;
  float* even_rows;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = coarse.node(column, row, level);
    float* line = even_rows + fine.node(0, 2 * row, level);
    const std::int64_t at = 2 * std::int64_t{column};
    line[at] = correction[node];
    line[at + 1] = 0.5F * (correction[node] + correction[node + 1]);
  }
};

/// Adds the correction to x: an even row takes its own, and an odd row the mean of those on either side.
/// Doing this on the fine mesh avoids a halo exchange of coarse rows, of which a rank may have none.
struct AddCorrection {
  NodeLayout layout;
  const float* even_rows;
  float* solution;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const std::int64_t node = layout.node(column, row, level);
    const std::int64_t apart = (row & 1) * layout.row_size();
    const float weight = layout.has_unknowns(column, row) ? 0.5F : 0;
    solution[node] += weight * (even_rows[node - apart] + even_rows[node + apart]);
  }
};

}  // namespace burnscape
