#pragma once

#include "base/observer.hpp"
#include "model/zone_record.hpp"

namespace burnscape {

/// Reads the .frisk that FireFamilyPlus writes for FSim into a record's days, percentiles and winds, which
/// are at 20 ft. The file has a column for each year, and may not say which. Without a `first_year` either,
/// the years are those in which the record's fires best match the index, or the file is refused if that is
/// unclear.
void read_frisk(const InputFile& file, std::optional<int> first_year, ZoneRecord& record, Observer& observer);

}  // namespace burnscape
