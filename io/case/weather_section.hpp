#pragma once

#include "io/case/case_reader.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

Section weather_section(const Section& top);
Weather read_weather(const Section& section, Purpose purpose, const WindSettings& wind, Progress& progress);

}  // namespace burnscape
