#pragma once

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"

/// These functions decide which layer of a landscape a band holds, by its name or its position in a stack.
namespace burnscape {

inline constexpr std::array all_layers{Layer::elevation,   Layer::slope,       Layer::aspect,
                                       Layer::fuel,        Layer::cover,       Layer::height,
                                       Layer::base_height, Layer::bulk_density};

/// Returns the layer's key in a case file.
inline const char* name_of(Layer layer) { return layer_names[static_cast<std::size_t>(layer)]; }

/// Returns the layer that a name suggests, in English or in LANDFIRE's codes (US_220CBD_22, LF2023_FBFM40).
std::optional<Layer> layer_named(std::string_view name);

/// Returns the unit that a slope's name suggests. LANDFIRE's SLPD is in degrees, and its SLPP in percent.
std::optional<LayerUnit> slope_unit_named(std::string_view name);

/// Returns the band of a stack that holds each layer, or null if there is none or the case gives that layer
/// separately. Names decide; bands without telling names are taken in the order of `Layer`.
PerLayer<const InputBand*> assign_bands(std::span<const InputBand> stack, const LandscapeSettings& settings,
                                        Observer& observer);

/// Returns the band that holds a layer, in a file that the case names for that layer alone.
InputBand band_for(Layer layer, const InputFile& file, Observer& observer);

}  // namespace burnscape
