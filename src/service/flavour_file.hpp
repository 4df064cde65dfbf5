#pragma once

#include "service/placement.hpp"

namespace burnscape {

/// Reads a YAML list of flavours, and sorts them from the smallest.
std::vector<Flavour> read_flavours(const std::string& path);

/// This machine, shared among some workers.
Flavour local_flavour(int workers);

}  // namespace burnscape
