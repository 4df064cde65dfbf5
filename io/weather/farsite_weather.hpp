#pragma once

#include "io/weather/observations.hpp"

namespace burnscape {

/// Reads weather in one of FARSITE's forms: a .wxs, a .raws or a .wnd, or the same rows within a run file.
/// Gives nothing for a text in no such form. A .wnd has no years, and takes them from `start_s`.
std::optional<Observations> read_farsite_weather(const InputFile& file, const std::string& text,
                                                 std::optional<double> start_s, Observer& observer);

}  // namespace burnscape
