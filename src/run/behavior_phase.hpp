#pragma once

#include <functional>

#include "base/observer.hpp"
#include "comm/communicator.hpp"
#include "model/data_mask.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// A cell's head fire in the units of the outputs; `no_data_value` where the landscape has none.
struct BehaviorCell {
  float rate_m_min;
  float direction_deg;  ///< Toward, from the case's north.
  float length_to_breadth;
  float intensity_kw_m;
  float flame_length_m;
  float type;
};

/// Collective. Every rank works out its own tiles, and the root hands each that has data to `write`.
void map_behavior(Communicator& comm, const SpreadProblem& problem, const DataMask& data_mask, int threads,
                  const std::function<void(View<const BehaviorCell>)>& write, Observer& observer);

}  // namespace burnscape
