#pragma once

#include "api/case_pairing.hpp"
#include "api/run_files.hpp"

namespace burnscape {

/// Writes a comparison's report.html, with a picture for each of the heading's fields. Only the root calls
/// this.
void write_comparison_report(const Context& context, const PairedCases& cases, const Burned& burned,
                             const Comparison& result, const ResultHeading& heading,
                             std::span<const std::string> pictures);

}  // namespace burnscape
