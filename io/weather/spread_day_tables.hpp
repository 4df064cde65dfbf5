#pragma once

#include "model/spread_days.hpp"

/// These read Burn-P3's and Burn-P3+'s tables. Any table may have a column of seasons and one of zones. New
/// seasons' names are added to `days`.
namespace burnscape {

/// Returns the number of a season's name, in any letter case.
int season_numbered(std::string_view name, SpreadDays& days);

/// Reads `days.file`, a list of daily fire weather.
void read_weather_days(SpreadDays& days);

/// FrequencyKind says what a table gives the frequencies of.
enum class FrequencyKind { seasons, spread_days, burn_hours };
inline constexpr int max_spread_days = 365;

std::vector<Frequency> read_frequencies(const InputFile& file, FrequencyKind kind, SpreadDays& days);

}  // namespace burnscape
