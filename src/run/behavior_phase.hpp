#pragma once

#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// A BehaviorCell is a cell's head fire in the units of the outputs. All is `no_data_value` in a cell without
/// data, and so are intensity and flame length under a model that gives no intensity.
struct BehaviorCell {
  float rate_m_min;
  float direction_deg;  ///< The bearing toward which the head moves, from the case's north.
  float length_to_breadth;
  float intensity_kw_m;
  float flame_length_m;
  float type;                            ///< A FireType.
  float crown_fraction = no_data_value;  ///< These two are written only under the Canadian system.
  float consumption_kg_m2 = no_data_value;
  float dead_1h_pct = no_data_value;  ///< These three are set only under conditioning.
  float dead_10h_pct = no_data_value;
  float dead_100h_pct = no_data_value;
};

/// Computes each cell's head fire over a box, for `burnscape behavior`. `conditioned` may be empty.
Raster<BehaviorCell> behavior_over(const SpreadProblem& problem, const DeadMoistures& conditioned, Box box);

}  // namespace burnscape
