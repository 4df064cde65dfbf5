#pragma once

#include "model/exposure.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// ValueChange is the net value change of Scott, Thompson and Calkin (2013), over one box.
struct ValueChange {
  Raster<double> conditional;  ///< Amount x weight x the sum, over classes, of response x share of the class.
  Raster<double> expected;     ///< That, times the probability of fire.
  double amount_reached = 0;   ///< The amount in the cells that some fire reached.
};

/// Returns the change in all the values together, and then that in each.
std::vector<ValueChange> value_changes(const Exposure& exposure, const TileSums& sums,
                                       const Estimator& estimator);

}  // namespace burnscape
