#pragma once

#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns an engine that runs Dijkstra's algorithm with a binary heap, one fire at a time, over the lanes
/// engine's links. It is the oracle for that engine's counts and the baseline for its speed. It builds the
/// whole landscape's links at once.
std::unique_ptr<SpreadEngine> make_heap_engine(const SpreadProblem& problem, const BurnOptions& options);

}  // namespace burnscape
