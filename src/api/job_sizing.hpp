#pragma once

#include "api/inputs.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// Runs the pilots, on this rank alone.
JobSize size_job(const OpenedCase& opened);

/// For a case that has fires.
WriteCost write_cost_of(const OpenedCase& opened);

}  // namespace burnscape
