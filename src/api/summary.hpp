#pragma once

#include "cli/invocation.hpp"
#include "io/checkpoint/json_file.hpp"
#include "model/wind_field.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// Collective. The part of summary.json that every command has.
Json summary_of(const Invocation& call, const PhaseSeconds& seconds, const WindStatistics& wind,
                const std::optional<Speedup>& speedup);

}  // namespace burnscape
