#pragma once

#include <array>
#include <functional>
#include <map>

#include "solvers/wind/wind_system.hpp"

/// The textbook assembly of the wind's equations: element by element, with a full Jacobian at each quadrature
/// point. It shares no arithmetic with the production assembly, which it checks.
namespace burnscape {

using Point3 = std::array<double, 3>;  ///< East, south and up, in metres.

/// A node's position in the whole mesh.
struct MeshNode {
  int column;
  int row;
  int level;

  friend auto operator<=>(const MeshNode&, const MeshNode&) = default;
};

/// An element's eight shape functions and their gradients at one Gauss point.
struct QuadraturePoint {
  std::array<MeshNode, 8> nodes;
  std::array<double, 8> shapes;
  std::array<Point3, 8> gradients;
  Point3 position;
  double volume;  ///< The quadrature weight in m^3: an eighth of the Jacobian's determinant.
};

Point3 position_of(const Air& air, MeshNode node);
bool is_unknown(const Air& air, MeshNode node);
void for_each_quadrature_point(const Air& air, const std::function<void(const QuadraturePoint&)>& visit);

/// Returns the integrals of grad N_i . diag(1, 1, alpha^2) grad N_j between unknowns.
std::map<std::pair<MeshNode, MeshNode>, double> reference_stiffness(const Air& air);
/// Returns the integrals of N_i div(u0).
std::map<MeshNode, double> reference_load(const Air& air, const std::function<Point3(MeshNode)>& nodal_wind);

}  // namespace burnscape
