#pragma once

#include "core/case.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

/// For a case whose other sections are read.
OutputSettings read_output(const Section& top, const Case& settings);

}  // namespace burnscape
