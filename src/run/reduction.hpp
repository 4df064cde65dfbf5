#pragma once

#include <functional>

#include "comm/communicator.hpp"
#include "core/journal.hpp"
#include "plan/decomposition.hpp"

/// Adds up the ranks' stored tallies, a bounded piece at a time. Every call is collective.
namespace burnscape {

/// The counts of the tile that this rank owns in a turn.
CountTiles::Tile reduce_counts(Communicator& comm, StoredTally& own, const TileOwners& owners,
                               std::int64_t turn);

/// Hands the root all the fires, in order and in batches.
void stream_fires(Communicator& comm, StoredTally& own,
                  const std::function<void(std::span<const FireRecord>)>& take);

/// One fire's arrival times, on the root.
Raster<float> gather_arrival(Communicator& comm, StoredTally& own, std::int64_t ignition);

}  // namespace burnscape
