#pragma once

#include <mutex>
#include "base/stop_condition.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "model/data_mask.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {

/// A TileFinding is one of the values that a survey found in a storage tile.
template <class Value>
struct TileFinding {
  Cell tile;
  int place = 0;  ///< Its index among that tile's values.
  Value value;
};

/// Collective. Shares out the storage tiles that have data, and calls `survey(box)` for each, which returns a
/// vector. Every rank gets all the values in order of tile, so sums of them do not depend on the ranks.
template <class Survey>
auto survey_tiles(Communicator& comm, const DataMask& data_mask, int threads, const StopCondition& stop,
                  Survey survey) {
  using Finding = TileFinding<typename decltype(survey(Box{}))::value_type>;
  const TileOwners owners(data_mask.grid(), comm.size());
  std::vector<Finding> own;
  std::mutex adding;
  agree_on_errors(comm, [&] {
    parallel_for(threads, owners.rounds(), [&](std::int64_t round) {
      stop.throw_if_met();
      const Box box = owners.tile(comm.rank(), round);
      if (!data_mask.any_mapped(box)) return;
      const auto values = survey(box);
      const std::scoped_lock lock(adding);
      for (int place = 0; const auto& value : values)
        own.push_back({storage_tiling.tile_of({box.west, box.north}), place++, value});
    });
  });
  std::vector<Finding> all = all_gather(comm, own);
  std::ranges::sort(all, {},
                    [](const Finding& one) { return std::tuple(one.tile.row, one.tile.column, one.place); });
  return all;
}

}  // namespace burnscape
