#pragma once

#include "io/case/setting.hpp"
#include "model/case.hpp"

namespace burnscape {

/// For a case whose other sections are read.
OutputSettings read_output(const Section& top, const Case& settings);

}  // namespace burnscape
