#pragma once

#include "plan/cost_model.hpp"
#include "plan/fire_plan.hpp"
#include "run/wind_phase.hpp"

/// A pilot is a short trial on one core, which measures what a part of a job costs on this machine.
namespace burnscape {

/// Burns batches from all over the map for a few seconds, or a moment if it `is_brief`, and fills in the
/// fires' part of `size`.
void pilot_fires(const SpreadProblems& problems, FirePlan& plan, const Products& products,
                 const MemoryPlan& memory, JobSize& size, bool is_brief);

/// Solves a small piece of the mesh on a group of one rank, and returns the seconds for each column.
double pilot_wind(Communicator& alone, const WindJob& whole, const DataMask& data_mask);

}  // namespace burnscape
