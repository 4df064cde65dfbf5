#pragma once

#include "api/run_results.hpp"

namespace burnscape {

/// Writes report.html, on the root alone, from the files that are already in the folder.
void write_run_report(const Invocation& call, const OpenedCase& opened, const Burned& burned,
                      const RunResults& results);

}  // namespace burnscape
