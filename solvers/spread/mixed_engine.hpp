#pragma once

#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns an engine that gives each batch to `steady` or to `changing`, by its scenario's weather. The two
/// take turns with all the threads. A turn ends when `max_waiting` batches wait for the other engine.
std::unique_ptr<SpreadEngine> make_mixed_engine(SpreadProblems problems, std::unique_ptr<SpreadEngine> steady,
                                                std::unique_ptr<SpreadEngine> changing,
                                                std::size_t max_waiting);

}  // namespace burnscape
