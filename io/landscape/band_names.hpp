#pragma once

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"

/// Which layer of a landscape a band holds, by its name or by its place in a stack.
namespace burnscape {

/// The layer's key in a case.
inline const char* name_of(Layer layer) { return layer_names[static_cast<std::size_t>(layer)]; }

/// Recognises LANDFIRE's product codes, as in US_220CBD_22 or LF2023_FBFM40_CONUS, and plain English.
std::optional<Layer> layer_named(std::string_view name);

/// LANDFIRE's SLPD is in degrees, and its SLPP in percent.
std::optional<LayerUnit> slope_unit_named(std::string_view name);

/// Returns the band of a stack that holds each layer, leaving out those that the case gives separately. Names
/// decide. Bands without names that say anything are in the order of `Layer`.
PerLayer<const InputBand*> assign_bands(std::span<const InputBand> stack, const LandscapeSettings& settings,
                                        Observer& observer);

/// Returns the one band of a layer's own file that holds it.
InputBand band_for(Layer layer, const InputFile& file, Observer& observer);

}  // namespace burnscape
