#pragma once

#include "model/fires.hpp"

namespace burnscape {

/// An ObservedFire is a real fire, against which a simulated one is scored.
struct ObservedFire {
  /// The minutes after the case's start by which each cell was seen to have burned, or `no_data_value`. They
  /// are all 0 if the observation has no times.
  Raster<float> minutes;
  /// The rising times of the observations, after the start. It is empty if they have none.
  std::vector<double> times_s;
};

}  // namespace burnscape
