#pragma once

#include "core/progress.hpp"
#include "core/weather.hpp"

namespace burnscape {

/// Reads a .wxs or a .raws, English or metric, or a CSV with timestamps.
WeatherStream read_stream_file(const InputFile& file, Progress& progress);

}  // namespace burnscape
