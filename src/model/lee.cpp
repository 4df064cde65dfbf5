#include "model/lee.hpp"

namespace burnscape {
namespace {

constexpr int most_shelter_steps = 24;

}  // namespace

Shelter::Shelter(double spacing_m, Vec2 open_wind_ms)
    : step_m_(std::max(spacing_m, shelter_reach_m / most_shelter_steps)),
      steps_(std::max(1, static_cast<int>(shelter_reach_m / step_m_))),
      upwind_(-step_m_ / spacing_m * unit(open_wind_ms)),
      open_ms_(length(open_wind_ms)) {}

void shelter(Raster<Vec2f>& velocity_ms, const Raster<Vec2f>& north, const Raster<Vec2f>& exposure,
             double spacing_m, Vec2 open_wind_ms) {
  const Shelter lee(spacing_m, open_wind_ms);
  for_each_cell(velocity_ms.box(), [&](Cell column) {
    velocity_ms[column] = lee.slowed(velocity_ms[column], north[column], exposure.view(), column);
  });
}

}  // namespace burnscape
