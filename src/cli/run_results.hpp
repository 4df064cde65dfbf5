#pragma once

#include <filesystem>

#include "cli/opened_case.hpp"
#include "core/journal.hpp"

namespace burnscape {

struct FireTotals {
  std::int64_t fires = 0;
  std::int64_t burned_cells = 0;
  std::int64_t spread = 0;  ///< Fires that burned more than one cell.
  std::int64_t reached_edge = 0;
};

std::vector<std::string> run_output_names(const Case& settings);

/// Collective. Writes all of a run's files but its summary. With no fire in the tally, it writes no map.
FireTotals write_run_results(const Invocation& call, const OpenedCase& opened, StoredTally& tally,
                             const std::filesystem::path& folder);

}  // namespace burnscape
