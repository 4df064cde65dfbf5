#pragma once

#include "comm/communicator.hpp"
#include "core/progress.hpp"
#include "solvers/fire/burner.hpp"

namespace burnscape {

/// Collective. Burns every ignition once, somewhere, and reduces the results to their owners. A rank is left
/// with the counts of the storage tiles that it owns, and with one run of the fires, in order: the ranks'
/// runs follow each other.
Tally burn_over_ranks(Communicator& comm, Burner& burner, const IgnitionSource& ignitions, Box grid,
                      Progress& progress);

}  // namespace burnscape
