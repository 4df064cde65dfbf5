#pragma once

#include "io/landscape/landscape_layers.hpp"
#include "model/canopy_ranges.hpp"

/// These functions check a layer's unit against its values, because labels are sometimes wrong.
namespace burnscape {

/// Compares a sample of a slope layer with the slope of the elevation, and returns the unit that the slope is
/// in. Both readers are on `grid`, whose cells should be as large as the slope's own pixels.
LayerUnit check_slope_unit(const LayerReader& slope, const LayerReader& elevation, const Grid& grid,
                           Observer& observer);

/// Returns whether a canopy layer has values too large for its label, and so is in LANDFIRE's packed unit.
bool is_packed_despite_label(Layer layer, const LayerReader& reader, const Grid& grid);

/// Throws FileError, or warns, if a canopy layer's range over the whole landscape does not fit its unit.
void check_canopy_ranges(const LandscapeLayers& layers, const CanopyRanges& ranges, bool has_crown_fire,
                         Observer& observer);

}  // namespace burnscape
