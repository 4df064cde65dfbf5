#pragma once

#include "api/burnscape.hpp"

/// These functions describe a case to the service's page. Their JSON has format version 1.
namespace burnscape {

/// Returns what a run's maps are shown with: the grid's corner, the case's clock, and its assets, areas and
/// treatments as lines of [column, row].
Json map_frame(const Inputs& inputs);

/// Writes fuels.png and preview.json, which has the grid and the picture's legend. Of the case, only the
/// landscape's layers need be valid.
void preview_landscape(Context& context, CaseText source, const std::filesystem::path& folder);

}  // namespace burnscape
