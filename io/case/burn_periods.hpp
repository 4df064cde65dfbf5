#pragma once

#include "io/case/key.hpp"

namespace burnscape {

/// Reads `weather.burn_period`: the hours of every day, as in 10:00-20:00, or a list of dates with their
/// hours.
void read_burn_periods(const Setting& setting, Weather& weather);

/// Returns the burn periods as a case would state them.
Binding::Value print_burn_periods(const Weather& weather);

}  // namespace burnscape
