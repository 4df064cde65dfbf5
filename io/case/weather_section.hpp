#pragma once

#include "io/case/case_reader.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

Section weather_section(const Section& top);
/// For a case whose seed, wind and fire are read.
Weather read_weather(const Section& section, Purpose purpose, const Case& settings, Observer& observer);

}  // namespace burnscape
