#pragma once

#include "io/tables/table.hpp"

namespace burnscape {

/// Returns the index of a table's column of fire sizes, and the size of its unit in square metres.
std::optional<std::pair<std::size_t, double>> area_column(const Header& header);

/// Reads the areas of historical fires from a CSV, in hectares.
std::vector<double> read_fire_sizes(const InputFile& file);

}  // namespace burnscape
