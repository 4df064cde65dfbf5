#pragma once

#include "model/case.hpp"

namespace burnscape {

/// Reads an .fmd file of custom fuel models, English or metric, in its present form or its older one.
std::vector<FuelModel> read_fuel_file(const InputFile& file);

}  // namespace burnscape
