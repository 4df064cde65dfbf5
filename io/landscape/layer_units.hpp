#pragma once

#include "base/quantity.hpp"
#include "model/case.hpp"

/// These functions read and write the units of a landscape's layers, as cases and files spell them.
namespace burnscape {

/// Parses a unit such as "ft", "0.1 m" or "Meters * 10". Returns nothing if the layer cannot have it.
std::optional<LayerUnit> parse_layer_unit(Layer layer, std::string_view text);

/// Spells a unit so that `parse_layer_unit` reads it back. Returns "" for the usual unit of aspect and cover.
std::string unit_text(Layer layer, LayerUnit unit);
/// Names a unit or an encoding, for messages.
std::string describe_unit(Layer layer, LayerUnit unit);
/// Lists the units that a layer may have, for messages.
std::string units_of(Layer layer);

/// Returns a unit to suggest for a layer that has no safe default and must state one; otherwise null.
const char* example_unit(Layer layer);

/// Returns the power of ten by which a unit's numbers are packed: 0.1 for both "0.1 m" and "0.1 ft".
double packing_factor(LayerUnit unit);

}  // namespace burnscape
