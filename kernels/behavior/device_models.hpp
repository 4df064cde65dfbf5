#pragma once

#include <variant>

#include "kernels/behavior/rothermel.hpp"
#include "model/surface_wind.hpp"

/// A behaviour model is a plain struct with two functions, which are called only for mapped cells:
///
///     SiteFactors site_factors(const LandCell&) const;
///     HeadFire head_fire(const CellSite&) const;
///
/// To run on a GPU too, it marks both BURNSCAPE_HD, points to no memory but that of a span named `table`, and
/// is listed in DeviceModelOr.
namespace burnscape {

/// A variant of the models that run on both back ends, and of any others. The list also makes their
/// launchers.
template <class... Others>
using DeviceModelOr = std::variant<Rothermel, Others...>;

template <class Model>
concept DeviceModel = std::is_constructible_v<DeviceModelOr<>, Model>;

template <class Model>
BURNSCAPE_HD SiteFactors site_factors_at(const Model& model, const LandCell& land) {
  return land.ground == Ground::mapped ? model.site_factors(land) : SiteFactors{};
}

/// Returns the head fire of any cell. One without data or with an unknown fuel code does not burn.
template <class Model>
BURNSCAPE_HD HeadFire head_fire_at(Model& model, const SurfaceWindView& wind_20ft, Cell cell,
                                   const LandCell& land, const SiteFactors& factors) {
  if (land.ground != Ground::mapped) return {};
  const Vec2 wind_ms = wind_20ft.at(cell, land);
  HeadFire fire = model.head_fire({cell, land, wind_ms, factors});
  fire.wind_20ft_ms = wind_ms;
  return fire;
}

}  // namespace burnscape
