#include "run/reduction.hpp"

#include "comm/collectives.hpp"

namespace burnscape {
namespace {

/// In one exchange a rank sends to no more than this many, and so hears from no more.
constexpr int peers_per_exchange = 32;
constexpr std::int64_t ignitions_per_batch = 1 << 18;

}  // namespace

CountTiles::Tile reduce_counts(Communicator& comm, StoredTally& own, const TileOwners& owners,
                               std::int64_t turn) {
  const Box owned = owners.tile(comm.rank(), turn);
  const Box whole_tile = storage_tiling.cells_of(storage_tiling.tile_of({owned.west, owned.north}));
  CountTiles sum;
  for (int first = 0; first < comm.size(); first += peers_per_exchange) {
    std::vector<Bytes> outgoing(comm.size());
    agree_on_errors(comm, [&] {
      for (int ahead = first; ahead < std::min(first + peers_per_exchange, comm.size()); ++ahead) {
        const int peer = (comm.rank() + ahead) % comm.size();
        const Box tile = owners.tile(peer, turn);
        if (tile.empty()) continue;
        if (const auto counts = own.counts(storage_tiling.tile_of({tile.west, tile.north})))
          outgoing[peer] = to_bytes(counts->values());
      }
    });
    for (const Bytes& message : comm.all_to_all_bytes(std::move(outgoing))) {
      if (!message.empty()) sum.add({from_bytes<std::uint32_t>({&message, 1}).data(), whole_tile});
    }
  }
  return sum.read(owned);
}

void stream_fires(Communicator& comm, StoredTally& own,
                  const std::function<void(std::span<const FireRecord>)>& take) {
  const std::int64_t end = max_over_ranks(comm, own.ignition_end());
  for (std::int64_t first = 0; first < end; first += ignitions_per_batch) {
    std::vector<FireRecord> fires;
    agree_on_errors(comm, [&] { fires = own.fires({first, first + ignitions_per_batch}); });
    fires = gather_to_root(comm, std::move(fires));
    std::ranges::sort(fires, {}, &FireRecord::ignition);
    on_root(comm, [&] { take(fires); });
  }
}

Raster<float> gather_arrival(Communicator& comm, StoredTally& own, std::int64_t ignition) {
  Raster<float> minutes;
  agree_on_errors(comm, [&] { minutes = own.arrival(ignition).value_or(ArrivalTimes{}).minutes; });
  Box box;
  for (const Box held : all_gather_one(comm, minutes.box())) box = hull(box, held);
  const std::vector<float> values =
      gather_to_root(comm, std::vector(minutes.values().begin(), minutes.values().end()));
  minutes = Raster<float>(comm.is_root() ? box : Box{});
  std::ranges::copy(values, minutes.values().begin());
  return minutes;
}

}  // namespace burnscape
