#pragma once

#include "api/inputs.hpp"
#include "io/report/map_picture.hpp"

namespace burnscape {

/// Returns the units, the north and the overlays of a case's pictures: its areas, its treatments and its
/// assets.
MapFurniture furniture_of(const Inputs& inputs);

}  // namespace burnscape
