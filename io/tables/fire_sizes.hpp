#pragma once

#include "model/case.hpp"

namespace burnscape {

/// Reads the areas of historical fires from a CSV, in hectares.
std::vector<double> read_fire_sizes(const InputFile& file);

}  // namespace burnscape
