#include "run/reduction.hpp"

#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// In one exchange a rank sends to at most this many ranks, which bounds the memory of what it receives.
constexpr int peers_per_exchange = 32;
constexpr double max_ids_in_chunk = 1 << 18;
constexpr double usual_chunk_bytes = 8e6;

/// Returns the sum, over all ranks, of what `read` gives for the tile that this rank owns in a round, or
/// nothing if no rank has any.
template <class Value, class Read>
std::optional<Raster<Value>> reduce_tile(Communicator& comm, const TileOwners& owners, std::int64_t round,
                                         Box owned, Read read) {
  const auto read_for = [&](int rank) {
    const Box tile = owners.tile(rank, round);
    return tile.empty() ? std::nullopt : read(storage_tiling.tile_of({tile.west, tile.north}));
  };
  if (comm.size() == 1) return read_for(0);
  std::optional<Raster<Value>> sum;
  agree_on_errors(comm, [&] { sum = read_for(comm.rank()); });
  for (int first = 1; first < comm.size(); first += peers_per_exchange) {
    std::vector<Bytes> outgoing(comm.size());
    agree_on_errors(comm, [&] {
      for (int ahead = first; ahead < std::min(first + peers_per_exchange, comm.size()); ++ahead) {
        const int peer = (comm.rank() + ahead) % comm.size();
        if (const auto values = read_for(peer)) outgoing[peer] = to_bytes(values->values());
      }
    });
    for (const Bytes& message : comm.all_to_all_bytes(std::move(outgoing))) {
      if (message.empty()) continue;
      if (!sum) sum.emplace(storage_tiling.cells_of(storage_tiling.tile_of({owned.west, owned.north})));
      std::ranges::transform(sum->values(), from_bytes<Value>(message), sum->values().begin(), std::plus<>());
    }
  }
  return sum;
}

/// Returns the part of a tile's sums that lies in a box.
template <class Value>
Raster<Value> cropped(std::optional<Raster<Value>> sums, Box box) {
  if (sums && sums->box() == box) return std::move(*sums);
  Raster<Value> part(box);
  if (sums) part.paste(*sums);
  return part;
}

}  // namespace

void reduce_tiles(Communicator& comm, StoredTally& own, const DataMask& data_mask, int layers, int threads,
                  const std::function<void(const TileSums&, double)>& take) {
  const TileOwners owners(data_mask.grid(), comm.size());
  for (std::int64_t round = 0; round < owners.rounds(); ++round) {
    Box owned = owners.tile(comm.rank(), round);
    if (!data_mask.any_mapped(owned)) owned = {};
    if (sum_over_ranks(comm, owned.area()) == 0) continue;
    TileSums sums{{}, std::vector<Raster<std::uint64_t>>(layers)};
    std::atomic<bool> any = false;
    const auto reduce_into = [&]<class Value>(Raster<Value>& sum, auto read) {
      std::optional<Raster<Value>> found = reduce_tile<Value>(comm, owners, round, owned, read);
      if (found) any = true;
      sum = cropped(std::move(found), owned);
    };
    // Only a lone rank sends no messages, and so may use its threads.
    parallel_for(comm.size() == 1 ? threads : 1, layers + 1, [&](std::int64_t layer) {
      if (layer == layers) return reduce_into(sums.counts, [&](Cell tile) { return own.counts(tile); });
      reduce_into(sums.layers[layer], [&](Cell tile) { return own.layer(static_cast<int>(layer), tile); });
    });
    sums.are_zero = !any;
    take(sums, static_cast<double>(round) / static_cast<double>(owners.rounds()));
  }
}

void ErrorSums::add(const TileSums& sums, const Estimator& estimator) {
  if (sums.are_zero) return;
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
  reduce_tiles(comm, own, data_mask, 1 + std::max(estimator.layers.weight, estimator.layers.squares), 1,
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
