#pragma once

#include "io/case/case_reader.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

IgnitionSettings read_ignitions(const Section& top, Purpose purpose);

}  // namespace burnscape
