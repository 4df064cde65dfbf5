#pragma once

#include "kernels/wind/assembly_kernels.hpp"
#include "solvers/wind/mesh_part.hpp"

namespace burnscape {

/// The geometry of the 3-D mesh; see AirView. Every rank holds all of it, as it has only one value a column.
struct Air {
  Raster<float> ground_m;
  std::vector<double> sigma;  ///< Each level's share of the depth, from 0 on the ground to 1 at the lid.
  double spacing_m = 1;
  double lid_m = 0;
  double gauss_offset = 0.28867513459481287;  ///< 1 / (2 sqrt 3) for two-point quadrature; 0 for one point.
  double stability = 1;  ///< Alpha: above 1 air goes over hills more readily than round them.
};

/// Returns sigma for levels whose layers thicken upward by the factor `growth`.
std::vector<double> stretched_levels(int levels, double growth);

/// Assembles and owns one rank's rows of the stiffness matrix, stored by diagonals.
class Vdspm {
 public:
  /// `ground` must cover the northern halo row, whose entries the product reads as its lower triangle.
  Vdspm(const MeshPart& part, GroundIntegrals<const double> ground, const LevelIntegrals* levels);

  [[nodiscard]] MatrixView view() const { return {layout_, entries_.data()}; }
  [[nodiscard]] const Buffer<float>& entries() const { return entries_; }

 private:
  NodeLayout layout_;
  Buffer<float> entries_;
};

/// One rank's rows of the equations in kernels/wind/assembly_kernels.hpp. Nothing here is collective: the
/// halo row that the product reads is assembled by both of the ranks that need it.
class WindSystem {
 public:
  WindSystem(const MeshPart& part, const Air& air);

  [[nodiscard]] const Vdspm& matrix() const { return matrix_; }
  [[nodiscard]] const AirView& air() const { return air_; }
  /// Returns the right-hand side for a first guess, which must cover both halo rows.
  [[nodiscard]] Buffer<double> load(View<const Inflow> inflow, bool has_slope_flow = false) const;

  /// These return the integrals whose products make up the matrix. `ground` covers both halo rows.
  [[nodiscard]] GroundIntegrals<const double> ground() const {
    return {part_.layout(), ground_integrals_.data()};
  }
  [[nodiscard]] const LevelIntegrals* levels() const { return level_integrals_.data(); }

 private:
  const MeshPart& part_;
  Buffer<float> ground_m_;
  Buffer<double> sigma_;
  AirView air_;
  double gauss_offset_;
  Buffer<LevelIntegrals> level_integrals_;
  Buffer<double> ground_integrals_;
  Vdspm matrix_;
};

}  // namespace burnscape
