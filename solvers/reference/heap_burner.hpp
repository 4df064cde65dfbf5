#pragma once

#include "solvers/fire/burner.hpp"

namespace burnscape {

/// Dijkstra's algorithm with a binary heap, one fire at a time, over the engine's links. It is the oracle
/// for the engine's counts and the baseline for its speed. It builds the whole landscape's links at once.
std::unique_ptr<Burner> make_heap_burner(const FireModel& model, const BurnOptions& options);

}  // namespace burnscape
