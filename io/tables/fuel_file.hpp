#pragma once

#include "model/case.hpp"

namespace burnscape {

/// Reads FARSITE's custom fuel models (.fmd), English or metric, and returns them in order of number. The
/// format's older form, which lacks the `code` and `static|dynamic` values, is read too.
std::vector<FuelModel> read_fuel_file(const InputFile& file);

}  // namespace burnscape
