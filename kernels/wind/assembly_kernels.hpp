#pragma once

#include "kernels/wind/air.hpp"
#include "kernels/wind/vdspm.hpp"

/// These kernels assemble the mass-consistent wind model (Sherman 1978) in WindNinja's form (Forthofer,
/// Butler and Wagenbrenner 2014). The wind nearest to a first guess u0 that has no divergence is
/// u0 + S grad phi, where div(S grad phi) = -div(u0), S = diag(1, 1, alpha^2), and phi is in m^2/s. The sides
/// and the lid have phi = 0, and no air crosses the ground. The elements are Galerkin's trilinear hexahedra.
///
/// Columns are vertical and share one coordinate s (sigma), so every element integral is a sum of products
/// [integral over the ground] [integral over s]. With ground elevation e, depth H = lid - e and shape
/// functions n(x, y) f(s) and m(x, y) g(s), the stiffness between two nodes is
///
///     [H grad n . grad m] [f g]
///   - [m grad e . grad n] [(1 - s) f g']  -  [n grad e . grad m] [(1 - s) f' g]
///   + [n m |grad e|^2 / H] [(1 - s)^2 f' g']  +  alpha^2 [n m / H] [f' g']
///
/// where alpha is the stability. The load on node (n, f) from the first guess at node (m, g) is
///
///     ([H n grad m] [f g]  -  [n m grad e] [(1 - s) f g']) . u0.
///
/// This equals element-by-element quadrature, at five products an entry. Here y runs south, as rows do.
namespace burnscape {

inline constexpr int stiffness_terms = 5;
enum GroundTerm { load_east = stiffness_terms, load_south, tilt_east, tilt_south, ground_terms };
inline constexpr int ground_points = 9;

/// Numbers the 3 x 3 block of columns around one column in row-major order. `ground_step` is the inverse.
BURNSCAPE_HD constexpr int ground_point(int east, int south) { return (south + 1) * 3 + east + 1; }

BURNSCAPE_HD constexpr Cell ground_step(int point) { return {point % 3 - 1, point / 3 - 1}; }

/// The integrals over the ground for each term above, between each column and the 3 x 3 block around it.
template <class Real>
struct GroundIntegrals {
  NodeLayout layout;
  Real* values = nullptr;
  int terms = ground_terms;  ///< Coarse meshes hold only the stiffness's terms.

  [[nodiscard]] BURNSCAPE_HD std::int64_t row_size() const {
    return std::int64_t{terms} * ground_points * layout.pitch();
  }
  [[nodiscard]] std::int64_t size() const { return (layout.end_row - layout.first_row + 2) * row_size(); }

  [[nodiscard]] BURNSCAPE_HD Real& at(int term, int point, int column, int row) const {
    const std::int64_t line =
        (std::int64_t{row - layout.first_row + 1} * terms + term) * ground_points + point;
    return values[line * layout.pitch() + column];
  }
};

/// The integrals over sigma, with their signs, between a level and those below, at and above it.
struct LevelIntegrals {
  double terms[stiffness_terms][3]{};
};

/// Adds up the ground integrals by Gauss quadrature. The kernel's "levels" are the 16 points around a column:
/// bits 2 and 3 of `point` choose one of the four elements, and bits 0 and 1 one of its 2 x 2 points.
struct IntegrateGround {
  GroundIntegrals<double> integrals;
  AirView air;
  double gauss_offset;  ///< The points' distance from an element's middle, in element widths.

  static constexpr int points_around = 16;

  BURNSCAPE_HD void operator()(int column, int row, int point) const {
    const auto sign = [&](int bit) { return (point >> bit & 1) * 2 - 1; };
    add_point({column, row}, sign(2), sign(3), {0.5 + gauss_offset * sign(0), 0.5 + gauss_offset * sign(1)});
  }

  /// The element reaches `east` and `south` (each 1 or -1) from the column; `at` is measured along those.
  BURNSCAPE_HD void add_point(Cell from, int east, int south, Vec2 at) const {
    double shapes[4];
    Vec2 slopes[4];
    double rise = 0;
    Vec2 tilt;
    unrolled<4>([&](int corner) {
      const int far_x = corner & 1;
      const int far_y = corner >> 1;
      const Vec2 along{far_x != 0 ? at.x : 1 - at.x, far_y != 0 ? at.y : 1 - at.y};
      shapes[corner] = along.x * along.y;
      slopes[corner] =
          1 / air.spacing_m * Vec2{(2 * far_x - 1) * east * along.y, (2 * far_y - 1) * south * along.x};
      const double above =
          air.ground_m[{from.column + far_x * east, from.row + far_y * south}] - double{air.ground_m[from]};
      rise += shapes[corner] * above;
      tilt = tilt + above * slopes[corner];
    });
    const double depth = air.depth_m(from) - rise;
    const double weight = air.spacing_m * air.spacing_m / 4;
    unrolled<4>([&](int corner) {
      const double both = shapes[0] * shapes[corner];
      const double terms[ground_terms]{depth * dot(slopes[0], slopes[corner]),
                                       shapes[corner] * dot(tilt, slopes[0]),
                                       shapes[0] * dot(tilt, slopes[corner]),
                                       both * dot(tilt, tilt) / depth,
                                       both / depth,
                                       depth * shapes[0] * slopes[corner].x,
                                       depth * shapes[0] * slopes[corner].y,
                                       both * tilt.x,
                                       both * tilt.y};
      const int point = ground_point((corner & 1) * east, (corner >> 1) * south);
      unrolled<ground_terms>(
          [&](int term) { integrals.at(term, point, from.column, from.row) += weight * terms[term]; });
    });
  }
};

/// Fills the stiffness matrix. Couplings to the sides and the lid, where phi is 0, are stored as zeros.
struct AssembleMatrix {
  VdspmView<float> matrix;
  GroundIntegrals<const double> ground;
  const LevelIntegrals* levels;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const NodeLayout& layout = matrix.layout;
    unrolled<stored_diagonals>([&](auto diagonal) {
      constexpr Neighbour step = neighbour_on(diagonal);
      double entry = 0;
      unrolled<stiffness_terms>([&](auto term) {
        entry += ground.at(term, ground_point(step.east, step.south), column, row) *
                 levels[level].terms[term][step.up + 1];
      });
      const float below_lid = level + step.up < layout.unknown_levels() ? 1 : 0;
      const float inside = layout.has_unknowns(column + step.east, row + step.south) ? below_lid : 0;
      matrix.at(diagonal, layout.node(column, row, level)) = inside * static_cast<float>(entry);
    });
  }
};

/// Evaluates the horizontal part of the first guess u0 at every node.
struct FillInflow {
  NodeLayout layout;
  AirView air;
  View<const Inflow> inflow;
  float* east_ms;
  float* south_ms;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const Vec2f wind_ms = inflow[{column, row}].at(air.height_m({column, row}, level));
    east_ms[layout.node(column, row, level)] = wind_ms.x;
    south_ms[layout.node(column, row, level)] = -wind_ms.y;
  }
};

/// Computes the right-hand side: the integral of div(u0) times each node's shape function.
struct AssembleLoad {
  GroundIntegrals<const double> ground;
  const LevelIntegrals* levels;
  const float* east_ms;
  const float* south_ms;
  double* load;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const NodeLayout& layout = ground.layout;
    const std::int64_t node = layout.node(column, row, level);
    double sum = 0;
    unrolled<ground_points>([&](auto point) {
      const std::int64_t beside = layout.offset(ground_step(point).column, ground_step(point).row, 0);
      const auto add_component = [&](const float* wind, int load_term, int tilt_term) {
        float spread = 0;
        float shear = 0;
        unrolled<3>([&](auto tier) {
          const std::int64_t centre = node + layout.offset(0, 0, tier - 1);
          // Differences make the load of a level wind over flat ground exactly zero.
          spread += static_cast<float>(levels[level].terms[0][tier]) * (wind[centre + beside] - wind[centre]);
          shear += static_cast<float>(levels[level].terms[1][tier]) * wind[centre + beside];
        });
        sum += ground.at(load_term, point, column, row) * spread +
               ground.at(tilt_term, point, column, row) * shear;
      };
      add_component(east_ms, load_east, tilt_east);
      add_component(south_ms, load_south, tilt_south);
    });
    load[node] = sum;
  }
};

/// Adds to the right-hand side the part that comes from the vertical wind w of slope flows, [n m] [f g'] w.
/// On a regular mesh both integrals are constants.
struct AddRiseLoad {
  NodeLayout layout;
  AirView air;
  View<const Inflow> inflow;
  double gauss_offset;
  double* load;

  BURNSCAPE_HD void operator()(int column, int row, int level) const {
    const auto along = [&](int step) {
      return air.spacing_m *
             (step == 0 ? 0.5 + 2 * gauss_offset * gauss_offset : 0.25 - gauss_offset * gauss_offset);
    };
    double sum = 0;
    for (int point = 0; point < ground_points; ++point) {
      const Cell step = ground_step(point);
      const Cell near{column + step.column, row + step.row};
      const SlopeFlow& flow = inflow[near].slope;
      const float change = flow.share_at(air.height_m(near, level + 1)) -
                           flow.share_at(air.height_m(near, math::max(level - 1, 0)));
      sum += along(step.column) * along(step.row) * change * flow.rise_ms / 2;
    }
    load[layout.node(column, row, level)] += sum;
  }
};

}  // namespace burnscape
