#pragma once

#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// Returns the ratio of wind speeds at two heights, each 20 ft or 10 m. The wind at 10 m is 15% faster.
double speed_ratio(double from_height_m, double to_height_m);

/// Returns the case's wind at the job's output height, by the case's wind model, on every rank. Collective.
WindField find_wind(Communicator& comm, const RowPartition& partition, const Executor& executor,
                    const WindJob& job, Observer& observer);

/// Calls `take` with the field for each of several open winds, which replace the weather's. Collective. They
/// share the terrain and the matrix, and each field's statistics include those of the fields before it.
void find_winds(Communicator& comm, const RowPartition& partition, const Executor& executor,
                const WindJob& job, std::span<const Vec2> open_winds_ms,
                const std::function<void(const WindField&)>& take, Observer& observer);

}  // namespace burnscape
