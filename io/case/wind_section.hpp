#pragma once

#include "core/progress.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

WindSettings read_wind_section(const Section& top, Progress& progress);

/// Only the terrain model has a profile. The others take the two heights that have a conventional ratio.
double read_wind_height(const Setting& setting, WindModel model);

}  // namespace burnscape
