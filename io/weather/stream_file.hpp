#pragma once

#include "io/weather/observations.hpp"

namespace burnscape {

/// Reads a weather file: a table from a station or a weather service, or one of FARSITE's formats. A file
/// that has no years takes them from `start_s`.
Observations read_observations(const InputFile& file, std::optional<double> start_s, Observer& observer,
                               bool reads_codes = false);

/// Reads weather in one of FARSITE's formats: a .wxs, a .raws, a .wnd, or their rows within a FlamMap or
/// FARSITE run file. Throws a FileError for a .wtr, which has no wind. Returns nothing for any other text. A
/// .wnd has no years, and takes them from `start_s`.
std::optional<Observations> read_farsite_weather(const InputFile& file, const std::string& text,
                                                 std::optional<double> start_s, Observer& observer);

}  // namespace burnscape
