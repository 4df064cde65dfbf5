#pragma once

#include "api/run_driver.hpp"
#include "io/report/map_outputs.hpp"
#include "tally/fire_statistics.hpp"

namespace burnscape {

/// What writing a run's files found out. The statistics and the assets are whole only on the root.
struct RunResults {
  FireTotals totals;
  FireStatistics statistics;
  std::vector<Asset> assets;
  ResultHeading heading;
  std::optional<double> relative_error;
  std::string caption;  ///< Says what the probabilities are of.
};

std::vector<std::string> run_output_names(const OpenedCase& opened);

/// Collective. Writes all of a run's files but its summary and its report. With no fire in the tally, it
/// stops the run.
RunResults write_run_results(const Invocation& call, const OpenedCase& opened, const Burned& burned);

}  // namespace burnscape
