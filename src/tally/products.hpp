#pragma once

#include <vector>

#include "model/fires.hpp"

namespace burnscape {

inline constexpr int max_flame_breaks = 19;
inline constexpr int max_area_steps = 32;

/// Which plane of a tally holds each sum over the fires that burned a cell; -1 for one that is not kept.
/// All are sums of the fires' fixed-point weights.
struct SumLayers {
  int weight = -1;
  int squares = -1;  ///< Of each cluster's weight in the cell, over the unit of weight.
  int flames =
      -1;  ///< Times the flame length in cm. For each break, a plane of those that reached it follows.
  int sources =
      -1;  ///< Not of fires that burned the cell, but that started in it: times the assets that they hit.
  int count = 0;
};

struct FlameBreaks {
  int count = 0;
  std::uint16_t cm[max_flame_breaks]{};
};

/// What is wanted of fires beyond their counts.
struct Products {
  SumLayers layers;
  FlameBreaks breaks;
  const FeatureCells* assets = nullptr;
  std::vector<double> area_times_s;  ///< Rising, up to the duration.

  [[nodiscard]] bool has_flames() const { return layers.flames >= 0; }
};

}  // namespace burnscape
