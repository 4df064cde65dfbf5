#pragma once

#include <variant>

#include "kernels/behavior/fbp.hpp"
#include "kernels/behavior/rothermel.hpp"
#include "model/surface_wind.hpp"

/// A behaviour model is a plain struct with one function, which is called only for mapped cells:
///
///     HeadFire head_fire(const CellSite&) const;
///
/// To use the CPU's vectors, it adds a second, which gives the same bits for a run of cells, and an empty
/// HeadFire for those that are not mapped:
///
///     FireRun head_fires(const LandRun&, Vector2<Floats> wind_20ft_ms) const;
///
/// To run on a GPU too, it marks the first BURNSCAPE_HD, points to no memory but that of a span named
/// `table`, and is listed in DeviceModelOr.
namespace burnscape {

/// A variant of the models that run on both back ends, and of any others. The list also makes their
/// launchers.
template <class... Others>
using DeviceModelOr = std::variant<Rothermel, Fbp, Others...>;

template <class Model>
concept DeviceModel = std::is_constructible_v<DeviceModelOr<>, Model>;

/// Returns the head fire of any cell. One without data or with an unknown fuel code does not burn.
template <class Model>
BURNSCAPE_HD HeadFire head_fire_at(Model& model, const CellSite& site) {
  return site.land.ground == Ground::mapped ? model.head_fire(site) : HeadFire{};
}

}  // namespace burnscape
