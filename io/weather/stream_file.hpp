#pragma once

#include "io/weather/observations.hpp"

namespace burnscape {

/// Reads a file of weather: a table as stations and services give it, or one of FARSITE's forms. A file that
/// has no years takes them from `start_s`.
Observations read_observations(const InputFile& file, std::optional<double> start_s, Observer& observer);

}  // namespace burnscape
