#pragma once

#include "solvers/wind/mass_conserver.hpp"

namespace burnscape {

/// Without a profile the only heights are 20 ft and 10 m, whose winds differ by a conventional 15%.
double speed_ratio(double from_height_m, double to_height_m);

/// Collective. The case's wind at the job's height, under whichever model it names, on every rank.
WindField find_wind(Communicator& comm, const RowPartition& partition, const Processor& processor,
                    const WindJob& job, Progress& progress);

}  // namespace burnscape
