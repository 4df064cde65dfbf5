#pragma once

#include "base/observer.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

/// Only a solve has a profile. The other models know just the conventional heights of 20 ft and 10 m.
bool suits_wind_model(double height_m, WindModel model);

WindSettings read_wind_section(const Section& top, Observer& observer);

/// Only the terrain model has a profile. The others take the two heights that have a conventional ratio.
double read_wind_height(const Setting& setting, WindModel model);

}  // namespace burnscape
