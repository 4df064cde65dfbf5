#include "solvers/reference/element_assembly.hpp"

namespace burnscape {
namespace {

double inner(const Point3& a, const Point3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point3 cross_product(const Point3& a, const Point3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Evaluates the element whose lowest north-west corner is `origin`, at the point `local` of the unit cube.
QuadraturePoint evaluate(const Air& air, MeshNode origin, const Point3& local) {
  QuadraturePoint point{};
  std::array<Point3, 8> local_slopes{};
  std::array<Point3, 3> tangents{};
  for (int corner = 0; corner < 8; ++corner) {
    const std::array far{corner & 1, corner >> 1 & 1, corner >> 2};
    point.nodes[corner] = {origin.column + far[0], origin.row + far[1], origin.level + far[2]};
    Point3 along{};
    for (int axis = 0; axis < 3; ++axis) along[axis] = far[axis] != 0 ? local[axis] : 1 - local[axis];
    point.shapes[corner] = along[0] * along[1] * along[2];
    const Point3 position = position_of(air, point.nodes[corner]);
    for (int axis = 0; axis < 3; ++axis) {
      local_slopes[corner][axis] = (2 * far[axis] - 1) * along[(axis + 1) % 3] * along[(axis + 2) % 3];
      point.position[axis] += point.shapes[corner] * position[axis];
      for (int part = 0; part < 3; ++part)
        tangents[axis][part] += local_slopes[corner][axis] * position[part];
    }
  }
  const double determinant = inner(tangents[0], cross_product(tangents[1], tangents[2]));
  for (int axis = 0; axis < 3; ++axis) {
    const Point3 dual = cross_product(tangents[(axis + 1) % 3], tangents[(axis + 2) % 3]);
    for (int corner = 0; corner < 8; ++corner) {
      for (int part = 0; part < 3; ++part) {
        point.gradients[corner][part] += local_slopes[corner][axis] * dual[part] / determinant;
      }
    }
  }
  point.volume = determinant / 8;
  return point;
}

}  // namespace

Point3 position_of(const Air& air, MeshNode node) {
  const double ground = air.ground_m[{node.column, node.row}];
  return {node.column * air.spacing_m, node.row * air.spacing_m,
          ground + (air.lid_m - ground) * air.sigma[node.level]};
}

bool is_unknown(const Air& air, MeshNode node) {
  return air.ground_m.box().grown(-1).contains({node.column, node.row}) &&
         node.level + 1 < std::ssize(air.sigma);
}

void for_each_quadrature_point(const Air& air, const std::function<void(const QuadraturePoint&)>& visit) {
  const Box mesh = air.ground_m.box();
  for_each_cell({0, 0, mesh.east - 1, mesh.south - 1}, [&](Cell corner) {
    for (int level = 0; level + 1 < std::ssize(air.sigma); ++level) {
      for (int point = 0; point < 8; ++point) {
        const auto along = [&](int axis) { return 0.5 + ((point >> axis & 1) * 2 - 1) * air.gauss_offset; };
        visit(evaluate(air, {corner.column, corner.row, level}, {along(0), along(1), along(2)}));
      }
    }
  });
}

std::map<std::pair<MeshNode, MeshNode>, double> reference_stiffness(const Air& air) {
  std::map<std::pair<MeshNode, MeshNode>, double> entries;
  for_each_quadrature_point(air, [&](const QuadraturePoint& point) {
    for (int n = 0; n < 8; ++n) {
      for (int m = 0; m < 8; ++m) {
        if (!is_unknown(air, point.nodes[n]) || !is_unknown(air, point.nodes[m])) continue;
        entries[{point.nodes[n], point.nodes[m]}] +=
            point.volume *
            (inner(point.gradients[n], point.gradients[m]) +
             (air.stability * air.stability - 1) * point.gradients[n][2] * point.gradients[m][2]);
      }
    }
  });
  return entries;
}

std::map<MeshNode, double> reference_load(const Air& air, const std::function<Point3(MeshNode)>& nodal_wind) {
  std::map<MeshNode, double> load;
  for_each_quadrature_point(air, [&](const QuadraturePoint& point) {
    double divergence = 0;
    for (int m = 0; m < 8; ++m) divergence += inner(point.gradients[m], nodal_wind(point.nodes[m]));
    for (int n = 0; n < 8; ++n) {
      if (is_unknown(air, point.nodes[n]))
        load[point.nodes[n]] += point.volume * point.shapes[n] * divergence;
    }
  });
  return load;
}

}  // namespace burnscape
