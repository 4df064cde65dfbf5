#pragma once

#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns an engine that gives each batch to the one of `engines` whose index `engine_of` returns. They take
/// turns with all the threads. A turn ends when `max_waiting` batches wait for the other engines.
std::unique_ptr<SpreadEngine> make_mixed_engine(std::vector<std::unique_ptr<SpreadEngine>> engines,
                                                std::function<std::size_t(const FireBatch&)> engine_of,
                                                std::size_t max_waiting);

}  // namespace burnscape
