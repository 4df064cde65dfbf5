#pragma once

#include "base/floats.hpp"
#include "base/units.hpp"
#include "model/landscape.hpp"

/// What every behaviour model takes and gives. The spread engines know nothing else about a model.
namespace burnscape {

/// A passive crown fire torches trees but moves with the surface fire. An active one runs through the crowns.
enum class FireType : std::uint8_t { none, surface, passive, active };

/// Marks the intensity of a model that gives none, such as a formula without an `intensity`.
inline constexpr float unknown_intensity = -1;

/// A HeadFire is the steady fire that one cell's fuel, slope and weather support: an ellipse that grows from
/// its ignition. Rates and directions lie along the slope, on the grid's axes.
template <class Real>
struct HeadFireOf {
  MaskOf<Real> burnable{};  ///< The cell has fuel, even if that is too wet to spread in this weather.
  Real rate_ms{};
  Vector2<Real> heading{Real{}, each<Real>(1)};  ///< The unit vector toward which the head moves.
  Real length_to_breadth = each<Real>(1);
  Real intensity_w_m{};           ///< Byram's fireline intensity, with any crown fuel that burns.
  Real surface_intensity_w_m{};   ///< The intensity that the surface fuel alone would give.
  MaskOf<Real> crowns{};          ///< It is a crown fire, passive or active.
  MaskOf<Real> active{};          ///< It is an active crown fire.
  Real crowning_intensity_w_m{};  ///< The surface intensity at which the crowns ignite.
  Real crown_fraction{};          ///< The fraction of the crowns that burns.
  Real back_rate_ms{};  ///< 0 puts the ignition at the ellipse's rear focus, as Rothermel's model does.
  /// Flame length follows Byram's relation even in the crowns, and so is a measure of intensity alone.
  MaskOf<Real> byram_flames{};
};
using HeadFire = HeadFireOf<float>;

BURNSCAPE_HD FireType type_of(const HeadFire& fire) {
  if (fire.crowns) return fire.active ? FireType::active : FireType::passive;
  return fire.rate_ms > 0 ? FireType::surface : FireType::none;
}

/// A CellSite is all that a behaviour model is told about one mapped cell.
struct CellSite {
  Cell cell;
  LandCell land;
  Vec2f wind_20ft_ms;  ///< On the grid's axes. The Canadian system takes it at 10 m.
};

/// These return flame lengths: 0.45 I^0.46 for surface fire (Byram 1959) and 0.2 I^(2/3) for crown fire
/// (Thomas 1963), in feet for an intensity I in Btu/ft/s.
template <class Real>
BURNSCAPE_HD Real surface_flame_m(Real intensity_w_m) {
  return float{0.45 * units::foot} *
         math::powf(intensity_w_m * float{units::foot / units::btu}, each<Real>(0.46F));
}
template <class Real>
BURNSCAPE_HD Real crown_flame_m(Real intensity_w_m) {
  return float{0.2 * units::foot} *
         math::powf(intensity_w_m * float{units::foot / units::btu}, each<Real>(2.0F / 3));
}
/// This is the inverse of `surface_flame_m`, to four digits.
BURNSCAPE_HD float byram_intensity_kw_m(float flame_cm) {
  const float feet = flame_cm * float{0.01 / (0.45 * units::foot)};
  return flame_cm > 0
             ? float{units::btu / units::foot / 1000} * math::rough_exp(math::rough_log(feet) * (1 / 0.46F))
             : 0;
}
BURNSCAPE_HD float flame_length_m(float intensity_w_m, bool crowns) {
  return crowns ? crown_flame_m(intensity_w_m) : surface_flame_m(intensity_w_m);
}

}  // namespace burnscape
