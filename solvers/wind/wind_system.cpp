#include "solvers/wind/wind_system.hpp"

#include <array>

namespace burnscape {
namespace {

/// Evaluates the sigma integrals of assembly_kernels.hpp, in its order of terms, at two Gauss points a layer.
std::vector<LevelIntegrals> integrate_levels(const Air& air) {
  const std::vector<double>& sigma = air.sigma;
  std::vector<LevelIntegrals> integrals(sigma.size());
  for (std::size_t layer = 0; layer + 1 < sigma.size(); ++layer) {
    const double thickness = sigma[layer + 1] - sigma[layer];
    for (const double at : {0.5 - air.gauss_offset, 0.5 + air.gauss_offset}) {
      const double rest = 1 - (sigma[layer] + at * thickness);
      const std::array shape{1 - at, at};
      const std::array slope{-1 / thickness, 1 / thickness};
      for (int pair = 0; pair < 4; ++pair) {
        const int f = pair / 2;
        const int g = pair % 2;
        const std::array terms{shape[f] * shape[g], -rest * shape[f] * slope[g], -rest * slope[f] * shape[g],
                               rest * rest * slope[f] * slope[g],
                               air.stability * air.stability * slope[f] * slope[g]};
        for (int term = 0; term < stiffness_terms; ++term) {
          integrals[layer + f].terms[term][g - f + 1] += thickness / 2 * terms[term];
        }
      }
    }
  }
  return integrals;
}

Buffer<double> integrate_ground(const MeshPart& part, const AirView& air, double gauss_offset) {
  const NodeLayout& layout = part.layout();
  Buffer<double> integrals = part.executor().allocate<double>(GroundIntegrals<double>{layout}.size());
  part.executor().run(layout.inner(1, 1), IntegrateGround::points_around,
                      IntegrateGround{{layout, integrals.data()}, air, gauss_offset});
  return integrals;
}

}  // namespace

std::vector<double> stretched_levels(int levels, double growth) {
  std::vector<double> sigma{0};
  for (double thickness = 1; std::ssize(sigma) < levels; thickness *= growth)
    sigma.push_back(sigma.back() + thickness);
  const double top = sigma.back();
  for (double& level : sigma) level /= top;
  return sigma;
}

Vdspm::Vdspm(const MeshPart& part, GroundIntegrals<const double> ground, const LevelIntegrals* levels)
    : layout_(part.layout()),
      entries_(part.executor().allocate<float>(stored_diagonals * MatrixView::diagonal_size(layout_))) {
  part.executor().run(layout_.inner(1, 0), layout_.unknown_levels(),
                      AssembleMatrix{{layout_, entries_.data()}, ground, levels});
}

WindSystem::WindSystem(const MeshPart& part, const Air& air)
    : part_(part),
      ground_m_(part.executor().upload(air.ground_m.values())),
      sigma_(part.executor().upload<double>(air.sigma)),
      air_{{ground_m_.data(), air.ground_m.box()}, sigma_.data(), air.spacing_m, air.lid_m},
      gauss_offset_(air.gauss_offset),
      level_integrals_(part.executor().upload<LevelIntegrals>(integrate_levels(air))),
      ground_integrals_(integrate_ground(part, air_, air.gauss_offset)),
      matrix_(part, ground(), levels()) {}

Buffer<double> WindSystem::load(View<const Inflow> inflow, bool has_slope_flow) const {
  const NodeLayout& layout = part_.layout();
  Buffer<float> east_ms = part_.make_vector<float>();
  Buffer<float> south_ms = part_.make_vector<float>();
  part_.executor().run(layout.own(1, 1), layout.levels,
                       FillInflow{layout, air_, inflow, east_ms.data(), south_ms.data()});
  Buffer<double> result = part_.make_vector<double>();
  part_.run_on_unknowns(AssembleLoad{ground(), levels(), east_ms.data(), south_ms.data(), result.data()});
  if (has_slope_flow) part_.run_on_unknowns(AddRiseLoad{layout, air_, inflow, gauss_offset_, result.data()});
  return result;
}

}  // namespace burnscape
