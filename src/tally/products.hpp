#pragma once

#include <optional>
#include <vector>

#include "model/fires.hpp"

namespace burnscape {

inline constexpr int max_area_steps = 32;

/// SumLayers give the index of each accumulator layer in a tally, or -1 for one that is not kept. A layer
/// holds, for each cell, a sum over fires in units of their fixed-point weight.
struct SumLayers {
  int weight = -1;   ///< The weight of the fires that burned the cell.
  int squares = -1;  ///< The square of each batch's weight in the cell, divided by the unit weight.
  /// Weight times flame length in cm. Then, for each break, comes a layer of the weight of flames that reach
  /// it.
  int flames = -1;
  int sources = -1;    ///< For the fires that started in the cell, weight times the number of assets hit.
  int intensity = -1;  ///< Weight times fireline intensity in kW/m, which follows from Byram's flame length.
  /// For each reach of a value and each class of flame length, the weight of the fires whose worst flame
  /// within that reach was of the class. Few cells have these layers, and they come last.
  int reaches = -1;
  int count = 0;
};

/// FlameBreaks are the rising flame lengths that divide the classes of a flame-length map.
struct FlameBreaks {
  int count = 0;
  std::uint16_t cm[max_flame_breaks]{};
};

class ExposureTiles;

/// Products are what a run wants of its fires beyond their counts.
struct Products {
  SumLayers layers;
  FlameBreaks breaks;
  const FeatureCells* assets = nullptr;
  std::vector<double> area_times_s;  ///< When a calibration wants each fire's area, rising to the duration.
  bool season_scars = false;         ///< These two act on fires that have a course.
  bool daily_areas = false;
  ExposureTiles* exposure = nullptr;                ///< The values and the districts, if there are any.
  std::optional<std::int64_t> min_footprint_cells;  ///< Fires of this size or more keep their footprints.
  bool ember_landings = false;  ///< Lists every ember that came down, whether or not it started a fire.

  [[nodiscard]] bool has_flames() const { return layers.flames >= 0; }
  /// Returns whether any product needs each fire's own cells.
  [[nodiscard]] bool has_effects() const { return exposure != nullptr || min_footprint_cells; }
};

}  // namespace burnscape
