#include "solvers/wind/wind_basis.hpp"

namespace burnscape {
namespace {

constexpr double class_width = math::ln2 / 4;

std::int64_t class_of(Vec2 wind_ms) {
  return math::nearest_integer(math::log(length(wind_ms)) / class_width);
}

}  // namespace

WindBasis::WindBasis(std::span<const Vec2> winds_ms) {
  if (std::ranges::count(winds_ms, winds_ms.front()) == std::ssize(winds_ms)) {
    solves_ = {winds_ms.front()};
    return;
  }
  for (const Vec2 wind_ms : winds_ms) {
    if (length(wind_ms) == 0 || !eastward_by_class_.try_emplace(class_of(wind_ms), solves_.size()).second)
      continue;
    const double class_ms = math::exp(static_cast<double>(class_of(wind_ms)) * class_width);
    solves_.insert(solves_.end(), {{class_ms, 0}, {0, class_ms}});
  }
}

std::vector<WindTerm> WindBasis::terms_of(Vec2 wind_ms) const {
  if (eastward_by_class_.empty()) return {WindTerm{}};
  if (length(wind_ms) == 0) return {{0, 0}};
  const int eastward = eastward_by_class_.at(class_of(wind_ms));
  const Vec2 share = 1 / solves_[eastward].x * wind_ms;
  return {{eastward, share.x}, {eastward + 1, share.y}};
}

}  // namespace burnscape
