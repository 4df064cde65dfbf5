#pragma once

#include "plan/cost_model.hpp"
#include "plan/fire_plan.hpp"
#include "run/wind_phase.hpp"
#include "tally/estimator.hpp"

/// A pilot is a short trial on one core, which measures what a part of a job costs on this machine.
namespace burnscape {

/// A BatchSample holds some of a plan's batches, ordered so that any first few are spread over the map.
struct BatchSample {
  std::vector<FireBatch> batches;
  double batches_on_land = 0;  ///< An estimate for the whole case.
};

/// Collective. Only the root gets the sample.
BatchSample sample_batches(Communicator& comm, FirePlan& plan, Sampling sampling);

/// Burns a sample for a few seconds, or a moment if it `is_brief`, and fills in the fires' part of `size`.
void pilot_fires(const SpreadProblems& problems, const BatchSample& samples, const Products& products,
                 const MemoryPlan& memory, JobSize& size, bool is_brief);

/// Solves a small piece of the mesh on a group of one rank, and returns the seconds for each column.
double pilot_wind(Communicator& alone, const WindJob& whole, const DataMask& data_mask);

}  // namespace burnscape
