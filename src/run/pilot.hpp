#pragma once

#include "plan/cost_model.hpp"
#include "plan/fire_plan.hpp"
#include "run/wind_phase.hpp"

/// Short trials on one core, which fill in what a job's parts cost on the machine at hand.
namespace burnscape {

/// Burns clusters from all over the map, for a second or two.
void pilot_fires(SpreadProblems problems, FirePlan& plan, const Products& products, const MemoryPlan& memory,
                 JobSize& size);

/// Solves a small piece of the mesh, and returns the seconds for each column.
double pilot_wind(const WindJob& whole, const DataMask& data_mask);

}  // namespace burnscape
