#include "run/reduction.hpp"

#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// In one exchange a rank sends to at most this many ranks, which bounds the memory of what it receives.
constexpr int peers_per_exchange = 32;
constexpr double max_ids_in_chunk = 1 << 18;
constexpr double usual_chunk_bytes = 8e6;

/// Returns the sum, over all ranks, of what `read` gives for the tile that this rank owns in a round.
template <class Value, class Read>
Raster<Value> reduce_tile(Communicator& comm, const TileOwners& owners, std::int64_t round, Box owned,
                          Read read) {
  const Box whole_tile = storage_tiling.cells_of(storage_tiling.tile_of({owned.west, owned.north}));
  SumTiles<Value> sum;
  for (int first = 0; first < comm.size(); first += peers_per_exchange) {
    std::vector<Bytes> outgoing(comm.size());
    agree_on_errors(comm, [&] {
      for (int ahead = first; ahead < std::min(first + peers_per_exchange, comm.size()); ++ahead) {
        const int peer = (comm.rank() + ahead) % comm.size();
        const Box tile = owners.tile(peer, round);
        if (tile.empty()) continue;
        if (const auto values = read(storage_tiling.tile_of({tile.west, tile.north})))
          outgoing[peer] = to_bytes(values->values());
      }
    });
    for (const Bytes& message : comm.all_to_all_bytes(std::move(outgoing))) {
      if (!message.empty()) sum.add({from_bytes<Value>(message).data(), whole_tile});
    }
  }
  return sum.read(owned);
}

}  // namespace

void reduce_tiles(Communicator& comm, StoredTally& own, const DataMask& data_mask, int layers,
                  const std::function<void(const TileSums&, double)>& take) {
  const TileOwners owners(data_mask.grid(), comm.size());
  for (std::int64_t round = 0; round < owners.rounds(); ++round) {
    Box owned = owners.tile(comm.rank(), round);
    if (!data_mask.any_mapped(owned)) owned = {};
    if (sum_over_ranks(comm, owned.area()) == 0) continue;
    TileSums sums{
        reduce_tile<std::uint32_t>(comm, owners, round, owned, [&](Cell tile) { return own.counts(tile); })};
    for (int layer = 0; layer < layers; ++layer)
      sums.layers.push_back(reduce_tile<std::uint64_t>(comm, owners, round, owned,
                                                       [&](Cell tile) { return own.layer(layer, tile); }));
    take(sums, static_cast<double>(round) / static_cast<double>(owners.rounds()));
  }
}

void ErrorSums::add(const TileSums& sums, const Estimator& estimator) {
  double errors = 0;
  double probabilities = 0;
  for_each_cell(sums.counts.box(), [&](Cell cell) {
    if (sums.counts[cell] == 0) return;
    errors += estimator.standard_error(sums, cell);
    probabilities += estimator.probability(estimator.weight_at(sums, cell));
  });
  errors_ += static_cast<Sum>(errors * 0x1p56);
  probabilities_ += static_cast<Sum>(probabilities * 0x1p56);
}

double ErrorSums::ratio(Communicator& comm) const {
  const auto errors = static_cast<double>(ordered_sum(comm, std::array{errors_}));
  const auto probabilities = static_cast<double>(ordered_sum(comm, std::array{probabilities_}));
  return probabilities > 0 ? errors / probabilities : INFINITY;
}

double relative_error(Communicator& comm, StoredTally& own, const DataMask& data_mask,
                      const Estimator& estimator) {
  ErrorSums sums;
  reduce_tiles(comm, own, data_mask, 1 + std::max(estimator.layers.weight, estimator.layers.squares),
               [&](const TileSums& tile, double /*fraction_done*/) { sums.add(tile, estimator); });
  return sums.ratio(comm);
}

void stream_records(Communicator& comm, StoredTally& own, const std::function<void(const Records&)>& take) {
  const std::int64_t end = max_over_ranks(comm, own.ignition_end());
  const auto bytes = static_cast<double>(1 + sum_over_ranks(comm, own.record_bytes()));
  const auto chunk = static_cast<std::int64_t>(
      std::clamp(usual_chunk_bytes / bytes * static_cast<double>(end), 1.0, max_ids_in_chunk));
  for (std::int64_t first = 0; first < end; first += chunk) {
    Records records;
    agree_on_errors(comm, [&] { records = own.records({first, first + chunk}); });
    for_each_list([&](int /*kind*/, auto list) { records.*list = gather_to_root(comm, records.*list); });
    records.sort();
    on_root(comm, [&] { take(records); });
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
