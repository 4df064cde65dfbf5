#pragma once

#include <optional>
#include "base/grid.hpp"
#include "base/observer.hpp"
#include "model/case.hpp"
#include "model/fires.hpp"

namespace burnscape {

struct IgnitionFeatures {
  std::vector<FeatureCell> ignited;  ///< Numbered by feature, from 0. Only cells on the grid.
  std::int64_t features = 0;         ///< Including those off the grid.
  std::vector<std::string> names;    ///< If asked for: each feature's `name` or `id`, or nothing.
  std::vector<double> delays_s;      ///< For each of `ignited`, if any feature has a start.
};

/// The clock against which features may state their starts.
struct FireClock {
  std::optional<double> start_s;
  double duration_s = 0;
  CaseClock clock;
};

/// Reads a CSV of points, or any vector file. A point lights the cell that holds it, and a line or a polygon
/// every cell that it touches.
IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid, Observer& observer,
                                    bool with_names = false, std::optional<FireClock> clock = {});

}  // namespace burnscape
