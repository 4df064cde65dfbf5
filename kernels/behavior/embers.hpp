#pragma once

#include "base/hash.hpp"
#include "model/head_fire.hpp"

namespace burnscape {

/// Spotting from torching trees follows Albini 1979 (INT-56), in the closed forms of Chase 1981 (INT-310).
/// Those were fitted in feet, inches and miles an hour.

/// TorchingTrees are the group of trees whose flame lofts a cell's embers.
struct TorchingTrees {
  double height_ft = 0;
  int count = 1;
  /// Landscapes do not say which trees they hold, so these are FARSITE's defaults: Douglas-fir of 20 cm.
  double diameter_in = 20 / 2.54;
  double duration_scale = 10.7;
  double duration_exponent = -0.278;
};

/// Returns the greatest height to which the trees' plume lifts an ember that still burns when it lands.
BURNSCAPE_HD double loft_ft(const TorchingTrees& trees) {
  const double flame_ft = 15.7 * math::pow(trees.diameter_in, 0.451) * math::pow(trees.count, 0.4);
  const double duration = trees.duration_scale * math::pow(trees.diameter_in, trees.duration_exponent) *
                          math::pow(trees.count, -0.2);
  double flames = duration < 3.5 ? 2.78 * math::pow(duration, 0.418) : 4.70;
  if (trees.height_ft >= flame_ft / 2)
    flames =
        trees.height_ft >= flame_ft ? 4.24 * math::pow(duration, 0.332) : 3.64 * math::pow(duration, 0.391);
  return flames * flame_ft + trees.height_ft / 2;
}

/// Returns how many trees torch together, by FARSITE's rule. An active crown fire takes that rule's largest
/// number.
BURNSCAPE_HD int trees_together(const HeadFire& fire, double cover) {
  if (fire.active) return 10;
  if (fire.crown_fraction <= 0.8) return fire.crown_fraction > 0.5 && cover > 0.5 ? 2 : 1;
  if (cover > 0.5) return cover > 0.8 ? 10 : 6;
  return 2;
}

/// A Plume says how a cell's embers fly. An ember lofted to x times the height of the tree cover falls
/// through the logarithmic wind for 0.362 + sqrt(x) ln(x) / 2 units of flight.
struct Plume {
  Vec2f cells_per_unit;  ///< The drift in one unit of flight, in columns and rows.
  float ticks_per_unit = 0;
  float highest = 0;  ///< The greatest x; 0 for a cell that throws no embers.

  [[nodiscard]] BURNSCAPE_HD float units_from(float share_of_loft) const {
    const float height = 1 + share_of_loft * (highest - 1);
    return 0.362F + 0.5F * std::sqrt(height) * math::rough_log(height);
  }
};

BURNSCAPE_HD Plume make_plume(const TorchingTrees& trees, Vec2 wind_20ft_ms, double cell_m, double tick_s) {
  const double highest_ft = loft_ft(trees);
  const double cover_ft = math::max(trees.height_ft, 2.2 * math::pow(highest_ft, 0.337) - 4);
  const double unit_s = 0.000718 * units::hour * std::sqrt(cover_ft);
  return {narrow(unit_s / cell_m * Vec2{wind_20ft_ms.x, -wind_20ft_ms.y}),
          static_cast<float>(unit_s / tick_s), static_cast<float>(math::max(highest_ft / cover_ft, 1.0))};
}

/// Returns the plume of a cell, which is none unless its fire crowns.
BURNSCAPE_HD Plume plume_of(const HeadFire& fire, const CellSite& site, double cell_m, double tick_s) {
  if (!fire.crowns) return {};
  const Canopy& canopy = site.land.canopy;
  return make_plume({canopy.height_m / units::foot, trees_together(fire, canopy.cover)},
                    widen(site.wind_20ft_ms), cell_m, tick_s);
}

/// An Ember is where a firebrand lands, and the time from its launch until its fire spreads.
struct Ember {
  Cell landing;
  std::uint32_t ticks = 0;
};

/// Spotting decides whether a fire throws an ember from a cell, and how far. That depends on the seed, the
/// fire and the cell, and not on when the fire arrived. So an ember is one more link, and the order of work
/// changes nothing.
struct Spotting {
  std::uint32_t threshold = 0;    ///< The probability of an ember from a torching cell, times 2^32.
  std::uint32_t delay_ticks = 0;  ///< The time from an ember's landing until its fire spreads.

  static std::uint32_t threshold_of(double probability) {
    return static_cast<std::uint32_t>(probability * UINT32_MAX);
  }
  BURNSCAPE_HD static std::uint32_t key_of(Cell cell) {
    return static_cast<std::uint32_t>(CounterRng().add(cell).value());
  }
  /// Returns a fire's uniform draw for a cell, by MurmurHash3's finaliser, which needs only 32-bit lanes.
  BURNSCAPE_HD static std::uint32_t draw(std::uint32_t fire_key, std::uint32_t cell_key) {
    std::uint32_t word = fire_key ^ cell_key;
    word = (word ^ (word >> 16)) * 0x85EBCA6BU;
    word = (word ^ (word >> 13)) * 0xC2B2AE35U;
    return word ^ (word >> 16);
  }

  /// Returns the ember of a draw that is below the threshold. Their ratio is the share of the full loft that
  /// it reaches.
  [[nodiscard]] BURNSCAPE_HD Ember ember(const Plume& plume, Cell from, std::uint32_t drawn) const {
    const float flight = plume.units_from(static_cast<float>(drawn) / static_cast<float>(threshold));
    const auto whole = [](float cells) { return static_cast<int>(cells < 0 ? cells - 0.5F : cells + 0.5F); };
    return {{from.column + whole(flight * plume.cells_per_unit.x),
             from.row + whole(flight * plume.cells_per_unit.y)},
            1 + delay_ticks + static_cast<std::uint32_t>(flight * plume.ticks_per_unit)};
  }
};

}  // namespace burnscape
