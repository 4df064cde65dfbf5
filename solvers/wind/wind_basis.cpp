#include "solvers/wind/wind_basis.hpp"

namespace burnscape {

Raster<Vec2f> WindBasis::field(Vec2 velocity_ms) {
  const Raster<MeshGround>& ground = conserver_.ground();
  if (length(velocity_ms) == 0) return Raster<Vec2f>(ground.box());
  constexpr double class_width = math::ln2 / 4;
  const std::int64_t speed_class = math::nearest_integer(math::log(length(velocity_ms)) / class_width);
  const double class_ms = math::exp(static_cast<double>(speed_class) * class_width);
  if (!by_class_.contains(speed_class)) {
    by_class_[speed_class] = {conserver_.solve(uniform_guess(ground, {class_ms, 0})),
                              conserver_.solve(uniform_guess(ground, {0, class_ms}))};
  }
  const Pair& pair = by_class_.at(speed_class);
  const Vec2 share = 1 / class_ms * velocity_ms;
  return tabulate(ground.box(), [&](Cell column) {
    return narrow(share.x * widen(pair.eastward[column]) + share.y * widen(pair.northward[column]));
  });
}

}  // namespace burnscape
