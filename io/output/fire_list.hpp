#pragma once

#include <filesystem>

#include "comm/communicator.hpp"
#include "core/fires.hpp"
#include "core/grid.hpp"

namespace burnscape {

/// Collective. Writes fires.csv from each rank's run of the fires, in rank order.
void write_fire_list(Communicator& comm, const std::filesystem::path& path,
                     const std::vector<FireRecord>& own, const Grid& grid, double duration_s);

}  // namespace burnscape
