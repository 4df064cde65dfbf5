#pragma once

#include "comm/communicator.hpp"
#include "core/tally.hpp"

namespace burnscape {

/// Collective. Adds up all ranks' tallies: each count tile goes to its owner, and each fire to the rank whose
/// share of the ignition numbers holds it. Arrival times, which only a few fires have, go to the root.
Tally reduce_to_owners(Communicator& comm, Tally own, Box grid);

}  // namespace burnscape
