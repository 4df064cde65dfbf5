#pragma once

#include "cli/invocation.hpp"
#include "core/wind_field.hpp"
#include "io/output/json_file.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// Collective. The part of summary.json that every command has.
Json summary_of(const Invocation& call, const PhaseSeconds& seconds, const WindStatistics& wind,
                const std::optional<Speedup>& speedup);

}  // namespace burnscape
