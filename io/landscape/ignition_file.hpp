#pragma once

#include "base/grid.hpp"
#include "base/observer.hpp"
#include "model/case.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// IgnitionFeatures holds the cells that the features of an ignition file ignite.
struct IgnitionFeatures {
  std::vector<FeatureCell> ignited;  ///< The cells on the grid, each with its feature's number from 0.
  std::int64_t features = 0;         ///< The number of features, including those off the grid.
  std::vector<std::string> names;    ///< Each feature's `name` or `id`, or "", if names were asked for.
  std::vector<double> delays_s;      ///< The delay of each of `ignited`; empty if there are no delays.
  std::vector<double> amounts;       ///< Each feature's number in the field that was asked for, if any.
};

/// A FireClock holds the fire's start and duration, against which features state their own start times.
struct FireClock {
  std::optional<double> start_s;
  double duration_s = 0;
  CaseClock clock;
};

/// Reads a CSV of points, or any vector file. A point ignites the cell that holds it, and a line or a polygon
/// every cell that it touches. Start times are read only if there is a `clock`.
IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid, Observer& observer,
                                    bool with_names = false, std::optional<FireClock> clock = {},
                                    const std::string& amount_field = "");

}  // namespace burnscape
