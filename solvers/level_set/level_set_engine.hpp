#pragma once

#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns an engine that burns each fire as a LevelSetFront, on the CPU. It takes each cell's head fire from
/// the problem, and none of the travel-time engines' metrics, links or ticks, so it is an independent check
/// on them.
std::unique_ptr<SpreadEngine> make_level_set_engine(const SpreadProblems& problems, BurnOptions options);

}  // namespace burnscape
