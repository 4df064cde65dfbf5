#pragma once

#include "io/case/case_reader.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

/// How fires burn, and what is wanted of them.
FireSettings read_fire(const Section& top, const LandscapeSettings& landscape, Progress& progress);
OutputSettings read_output(const Section& top, const FireSettings& fire);

}  // namespace burnscape
