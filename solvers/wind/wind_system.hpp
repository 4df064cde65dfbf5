#pragma once

#include "kernels/wind/assembly_kernels.hpp"
#include "solvers/wind/mesh_part.hpp"

namespace burnscape {

inline constexpr double two_point_gauss_offset = 0.28867513459481287;  // 1 / (2 sqrt 3)

/// The shape of the air over a mesh. Every rank holds all of it: it has one value a column.
struct Air {
  Raster<float> ground_m;
  std::vector<double> sigma;  ///< From 0 on the ground to 1 at the lid.
  double spacing_m = 1;
  double lid_m = 0;
  double gauss_offset = two_point_gauss_offset;
};

/// Levels whose spacing grows by a fixed ratio.
std::vector<double> stretched_levels(int levels, double growth);

class Vdspm {
 public:
  explicit Vdspm(const MeshPart& part)
      : layout_(part.layout()),
        entries_(part.processor().allocate<float>(stored_diagonals * MatrixView::diagonal_size(layout_))) {}

  [[nodiscard]] MatrixView view() const { return {layout_, entries_.data()}; }
  [[nodiscard]] VdspmView<float> writable() { return {layout_, entries_.data()}; }

 private:
  NodeLayout layout_;
  Buffer<float> entries_;
};

/// One rank's rows of the equations of mass conservation. Nothing here is collective: the halo row that the
/// product gathers from is assembled by both of the ranks that need it.
class WindSystem {
 public:
  WindSystem(const MeshPart& part, const Air& air);

  [[nodiscard]] const Vdspm& matrix() const { return matrix_; }
  [[nodiscard]] const AirView& air() const { return air_; }
  [[nodiscard]] Buffer<double> load(View<const Inflow> inflow) const;

 private:
  [[nodiscard]] GroundIntegrals<const double> ground() const {
    return {part_.layout(), ground_integrals_.data()};
  }

  const MeshPart& part_;
  Buffer<float> ground_m_;
  Buffer<double> sigma_;
  AirView air_;
  Buffer<LevelIntegrals> level_integrals_;
  Buffer<double> ground_integrals_;
  Vdspm matrix_;
};

}  // namespace burnscape
