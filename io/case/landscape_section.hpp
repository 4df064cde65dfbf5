#pragma once

#include "io/case/setting.hpp"

namespace burnscape {

LandscapeSettings read_landscape_section(const Setting& landscape);

}  // namespace burnscape
