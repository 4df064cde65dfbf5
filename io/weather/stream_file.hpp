#pragma once

#include "io/weather/observations.hpp"

namespace burnscape {

/// Reads a weather file: a table from a station or a weather service, or one of FARSITE's formats. A file
/// that has no years takes them from `start_s`.
Observations read_observations(const InputFile& file, std::optional<double> start_s, Observer& observer);

}  // namespace burnscape
