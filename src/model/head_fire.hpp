#pragma once

#include "base/units.hpp"
#include "model/landscape.hpp"

/// What every behaviour model takes and gives. The spread engines know nothing else about a model.
namespace burnscape {

/// A passive crown fire torches trees but moves with the surface fire. An active one runs through the crowns.
enum class FireType : std::uint8_t { none, surface, passive, active };

/// Marks the intensity of a model that gives none, such as a formula without an `intensity`.
inline constexpr double unknown_intensity = -1;

/// A HeadFire is the steady fire that one cell's fuel, slope and weather support: an ellipse that grows from
/// its ignition. Rates and directions lie along the slope, on the grid's axes.
struct HeadFire {
  bool burnable = false;  ///< The cell has fuel, even if that is too wet to spread in this weather.
  FireType type = FireType::none;
  double rate_ms = 0;
  Vec2 heading{0, 1};  ///< The unit vector toward which the head moves.
  double length_to_breadth = 1;
  double intensity_w_m = 0;           ///< Byram's fireline intensity, with any crown fuel that burns.
  double surface_intensity_w_m = 0;   ///< The intensity that the surface fuel alone would give.
  double crowning_intensity_w_m = 0;  ///< The surface intensity at which the crowns ignite.
  double crown_fraction = 0;          ///< The fraction of the crowns that burns.
  double back_rate_ms = 0;  ///< 0 puts the ignition at the ellipse's rear focus, as Rothermel's model does.
  Vec2 wind_20ft_ms;        ///< The wind that carries embers. `head_fire_at` fills it in.
};

/// A SlopeEffect is what a slope does to a fire, as two vectors that point uphill.
struct SlopeEffect {
  Vec2 factor;   ///< The increase in the rate, as a multiple of the rate on flat ground in calm air.
  Vec2 wind_ms;  ///< The midflame wind that would give the same increase.
};

/// SiteFactors are the part of a cell's behaviour that holds in any wind, so scenarios can share them.
struct SiteFactors {
  double wind_adjustment = 0;  ///< The midflame wind divided by the wind at 20 ft.
  SlopeEffect slope;
};

/// A CellSite is all that a behaviour model is told about one mapped cell.
struct CellSite {
  Cell cell;
  const LandCell& land;
  Vec2 wind_20ft_ms;           ///< On the grid's axes.
  const SiteFactors& factors;  ///< What the model's `site_factors` returned for the cell.
};

/// Returns the flame length: 0.45 I^0.46 for surface fire (Byram 1959) and 0.2 I^(2/3) for crown fire (Thomas
/// 1963), in feet for an intensity I in Btu/ft/s.
BURNSCAPE_HD double flame_length_m(double intensity_w_m, FireType type) {
  const double intensity = intensity_w_m * units::foot / units::btu;
  return units::foot *
         (type > FireType::surface ? 0.2 * math::pow(intensity, 2.0 / 3) : 0.45 * math::pow(intensity, 0.46));
}

}  // namespace burnscape
