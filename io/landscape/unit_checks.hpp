#pragma once

#include "io/landscape/landscape_layers.hpp"
#include "model/canopy_ranges.hpp"

/// Checks of a layer's unit against the values that it holds. Labels are sometimes false.
namespace burnscape {

/// Compares a sample of a slope layer with the slope of the elevation, and returns the unit that the slope is
/// in. Both readers are on `grid`, whose cells should be as large as the slope's own pixels.
LayerUnit check_slope_unit(const LayerReader& slope, const LayerReader& elevation, const Grid& grid,
                           Observer& observer);

/// Whether a sample of a canopy layer is too large for its label, and fits LANDFIRE's packed unit instead.
bool is_packed_despite_label(Layer layer, const LayerReader& reader, const Grid& grid);

/// Refuses or questions canopy layers whose values, over the whole landscape, cannot be in their units.
void check_canopy_ranges(const LandscapeLayers& layers, const CanopyRanges& ranges, bool has_crown_fire,
                         Observer& observer);

}  // namespace burnscape
