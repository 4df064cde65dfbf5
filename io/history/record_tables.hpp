#pragma once

#include "model/zone_record.hpp"

namespace burnscape {

/// Reads a daily index from a CSV, with the moistures if it has all five. With no `column`, the index is the
/// one whose name begins with ERC. It returns at least one day, in order, and leaves out those that have no
/// value.
std::vector<DangerDay> read_index_file(const InputFile& file, const std::string& column);

/// Reads a CSV that has a date and a size for each fire, and sets the record's large fires and their years.
void read_past_fires(const InputFile& file, double large_fire_m2, ZoneRecord& record);

}  // namespace burnscape
