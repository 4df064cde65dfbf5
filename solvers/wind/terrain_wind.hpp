#pragma once

#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// Without a profile the only heights are 20 ft and 10 m, whose winds differ by a conventional 15%.
double speed_ratio(double from_height_m, double to_height_m);

/// Collective. The case's wind at the job's height, under whichever model it names, on every rank.
WindField find_wind(Communicator& comm, const RowPartition& partition, const Executor& executor,
                    const WindJob& job, Observer& observer);

/// The same for each of several open winds, which stand in for the weather's. They share the terrain and the
/// matrix, and each field's statistics include those of the fields before it.
void find_winds(Communicator& comm, const RowPartition& partition, const Executor& executor,
                const WindJob& job, std::span<const Vec2> open_winds_ms,
                const std::function<void(const WindField&)>& take, Observer& observer);

}  // namespace burnscape
