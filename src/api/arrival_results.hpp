#pragma once

#include "api/run_driver.hpp"

namespace burnscape {

/// The files that are made from arrival times.
std::vector<std::string> arrival_output_names(const Case& settings);

/// Collective. The root gives the fires, in the order of fires.csv.
void write_arrival_results(const Invocation& call, const OpenedCase& opened, const Burned& burned,
                           const std::vector<FireRecord>& fires);

}  // namespace burnscape
