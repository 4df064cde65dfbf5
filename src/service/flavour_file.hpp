#pragma once

#include "service/placement.hpp"

namespace burnscape {

/// Reads a YAML list of flavours, and sorts them from the smallest.
std::vector<Flavour> read_flavours(const std::string& path);

/// Returns the flavour that divides this machine's cores, and 75% of its memory, among `workers`.
Flavour local_flavour(int workers);

}  // namespace burnscape
