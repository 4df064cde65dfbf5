#include "solvers/wind/wind_basis.hpp"

#include "base/units.hpp"

namespace burnscape {
namespace {

/// This lies in the middle of the winds in which large fires run.
constexpr double basis_speed_ms = 30 * units::km_per_hour;

}  // namespace

WindBasis::WindBasis(std::optional<Vec2> only_ms)
    : solves_(only_ms ? std::vector{FieldRecipe{*only_ms}}
                      : std::vector{FieldRecipe{{basis_speed_ms, 0}}, FieldRecipe{{0, basis_speed_ms}}}) {}

std::vector<WindTerm> WindBasis::terms_of(Vec2 wind_ms) const {
  if (solves_.size() == 1) return {WindTerm{}};
  return {{0, wind_ms.x / basis_speed_ms}, {1, wind_ms.y / basis_speed_ms}};
}

}  // namespace burnscape
