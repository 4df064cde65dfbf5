#pragma once

#include "base/observer.hpp"
#include "model/case.hpp"
#include "model/exposure.hpp"

namespace burnscape {

/// A CellAmount is the part of a feature's amount that lies in one cell.
struct CellAmount {
  Cell cell;
  double amount = 0;
};

/// Returns whether a value's file holds points or shapes, and not a raster.
bool has_features(const ValueSettings& value);
/// Shares each feature's amount equally among the cells that it touches. The result is in row-major order.
std::vector<CellAmount> read_feature_amounts(const ValueSettings& value, const Grid& grid,
                                             Observer& observer);

/// These two return a ValueLayer's `stakes`.
std::function<Raster<Stake>(Box)> stakes_of_features(std::vector<CellAmount> amounts);
/// A raster of codes gives the response of each code by its place in `response_by_code`. A code other than
/// 0 that has no response is refused.
std::function<Raster<Stake>(Box)> stakes_of_raster(const ValueSettings& value, const Grid& grid);

}  // namespace burnscape
