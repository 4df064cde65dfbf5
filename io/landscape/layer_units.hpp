#pragma once

#include <optional>
#include <string>

#include "base/quantity.hpp"
#include "model/case.hpp"

/// The units in which a landscape's layers are stored, as cases and files spell them.
namespace burnscape {

/// Reads "ft", "0.1 m", "Meters * 10", "percent" and their kin. Gives nothing for a unit that the layer
/// cannot have.
std::optional<LayerUnit> parse_layer_unit(Layer layer, std::string_view text);

/// Spells a unit so that `parse_layer_unit` reads it back. Empty for the one usual unit of aspect and cover.
std::string unit_text(Layer layer, LayerUnit unit);
/// Names a unit or an encoding for a person.
std::string describe_unit(Layer layer, LayerUnit unit);
/// Lists the units that a layer may have, for messages.
std::string units_of(Layer layer);

/// Returns a unit to suggest for a layer that is commonly stored in several, and so must state its own. Null
/// for any other layer.
const char* example_unit(Layer layer);

/// Returns the power of ten by which a unit's numbers are packed: 0.1 for both "0.1 m" and "0.1 ft".
double packing_factor(LayerUnit unit);

}  // namespace burnscape
