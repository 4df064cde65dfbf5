#pragma once

/// The keys of `weather` that have to do with time.

#include "base/observer.hpp"
#include "io/case/setting.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Reads what makes the weather change: `stream`, `start`, `utc_offset` and `burn_period`.
void read_timeline(const Section& section, const Case& settings, Weather& weather, Observer& observer);

/// Reads the times of the user's winds. Then gives every scenario its start, once all are known, and refuses
/// one that the weather's files do not cover.
void place_scenarios(const Section& section, const WindSettings& wind, Weather& weather, Observer& observer);

Ensemble read_ensemble(const Setting& setting);

}  // namespace burnscape
