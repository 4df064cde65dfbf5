#pragma once

#include "api/context.hpp"
#include "io/checkpoint/json_file.hpp"
#include "model/wind_field.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// Collective. Returns the part of summary.json that all commands share.
Json summary_of(Context& context, const PhaseSeconds& seconds, const WindStatistics& wind,
                const std::optional<Speedup>& speedup);

}  // namespace burnscape
