#pragma once

#include <map>

#include "io/landscape/input_band.hpp"

namespace burnscape {

/// Returns the fuel model that a class's name stands for: "GR2", "TL3 (183)", "FBFM10", "Water" or "102".
std::optional<int> fuel_model_named(std::string_view name);

/// Returns the name of each of a band's classes, from its category names or its attribute table. Among the
/// table's columns it takes the one that names the most fuel models.
std::map<int, std::string> class_names_of(const InputBand& band);

}  // namespace burnscape
