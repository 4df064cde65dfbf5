#pragma once

#include "solvers/spread/engine_choice.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns the CPU's travel-time engine. Each thread takes its own batches, and gives each to the lanes
/// engine or to the front engine: to `forced` wherever that can burn it, and otherwise as `choose_engine`
/// says.
std::unique_ptr<SpreadEngine> make_cpu_engine(const SpreadProblems& problems, const BurnOptions& options,
                                              std::optional<EngineChoice> forced = {});

}  // namespace burnscape
