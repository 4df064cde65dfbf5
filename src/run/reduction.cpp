#include "run/reduction.hpp"

#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// Bounds the messages in flight.
constexpr std::size_t tiles_per_exchange = 64;

CountTiles reduce_counts(Communicator& comm, const CountTiles& own, Box grid) {
  const TileOwners owners(grid, comm.size());
  std::vector<const CountTiles::Tile*> unsent;
  own.for_each_tile([&](const CountTiles::Tile& tile) { unsent.push_back(&tile); });
  CountTiles owned;
  while (sum_over_ranks(comm, unsent.size()) > 0) {
    std::vector<std::vector<Box>> boxes(comm.size());
    std::vector<std::vector<std::uint32_t>> values(comm.size());
    for (std::size_t sent = 0; sent < tiles_per_exchange && !unsent.empty(); ++sent, unsent.pop_back()) {
      const CountTiles::Tile& tile = *unsent.back();
      const int owner = owners.owner_of({tile.box().west, tile.box().north});
      boxes[owner].push_back(tile.box());
      values[owner].insert(values[owner].end(), tile.values().begin(), tile.values().end());
    }
    const std::vector<std::uint32_t> arrived = all_to_all(comm, values);
    const std::uint32_t* next = arrived.data();
    for (const Box box : all_to_all(comm, boxes)) {
      owned.add({next, box});
      next += box.area();
    }
  }
  return owned;
}

std::vector<FireRecord> reduce_fires(Communicator& comm, const std::vector<FireRecord>& own) {
  std::int64_t highest = 0;
  for (const FireRecord& fire : own) highest = std::max(highest, fire.ignition);
  const std::int64_t per_rank = std::ranges::max(all_gather_one(comm, highest)) / comm.size() + 1;
  std::vector<std::vector<FireRecord>> outgoing(comm.size());
  for (const FireRecord& fire : own) outgoing[fire.ignition / per_rank].push_back(fire);
  return all_to_all(comm, outgoing);
}

std::vector<ArrivalTimes> gather_arrivals(Communicator& comm, const std::vector<ArrivalTimes>& own) {
  struct Header {
    std::int64_t ignition;
    Box box;
  };
  std::vector<Header> headers;
  std::vector<float> minutes;
  for (const ArrivalTimes& fire : own) {
    headers.push_back({fire.ignition, fire.minutes.box()});
    minutes.insert(minutes.end(), fire.minutes.values().begin(), fire.minutes.values().end());
  }
  minutes = gather_to_root(comm, std::move(minutes));
  std::vector<ArrivalTimes> all;
  const float* next = minutes.data();
  for (const Header& header : gather_to_root(comm, std::move(headers))) {
    all.push_back({header.ignition, Raster<float>(header.box)});
    std::copy_n(next, header.box.area(), all.back().minutes.values().begin());
    next += header.box.area();
  }
  return all;
}

}  // namespace

Tally reduce_to_owners(Communicator& comm, Tally own, Box grid) {
  Tally owned = comm.size() == 1 ? std::move(own)
                                 : Tally{reduce_counts(comm, own.counts, grid), reduce_fires(comm, own.fires),
                                         gather_arrivals(comm, own.arrivals), own.clusters_left_to_cpu};
  owned.sort_by_ignition();
  return owned;
}

}  // namespace burnscape
