#include "run/reduction.hpp"

#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// In one exchange a rank sends and receives about this many layers of tiles, which bounds its memory.
constexpr int layers_per_exchange = 32;
constexpr std::int64_t seasons_per_exchange = 1024;
/// The chunks of records that all ranks take in one round hold about this much together.
constexpr double usual_round_bytes = 8e6;
constexpr double max_units_in_chunk = 1 << 18;

/// A TileRound is one round of a reduction, in which each rank owns one tile. Only the ranks that hold sums
/// in a tile send anything to its owner.
class TileRound {
 public:
  TileRound(Communicator& comm, const StoredTally& own, const TileOwners& owners, std::int64_t round,
            int peers_at_once)
      : comm_(comm), owners_(owners), round_(round) {
    struct Route {
      int from;
      int to;
    };
    std::vector<Route> routes;
    for (int ahead = 1; ahead < comm.size(); ++ahead) {
      const int peer = (comm.rank() + ahead) % comm.size();
      if (!owners.tile(peer, round).empty() && own.holds(tile_of(peer)))
        routes.push_back({comm.rank(), peer});
    }
    // Every rank makes the same schedule: a route takes the first exchange in which both its ends have room.
    std::vector<std::vector<Route>> loads;
    for (const Route& route : all_gather(comm, routes)) {
      std::size_t turn = 0;
      while (turn < loads.size() &&
             std::max(loads[turn][route.from].from, loads[turn][route.to].to) >= peers_at_once)
        ++turn;
      if (turn == loads.size()) {
        loads.emplace_back(comm.size(), Route{});
        receivers_.emplace_back();
      }
      ++loads[turn][route.from].from;
      ++loads[turn][route.to].to;
      if (route.from == comm.rank()) receivers_[turn].push_back(route.to);
    }
  }

  [[nodiscard]] Cell tile_of(int rank) const {
    const Box box = owners_.tile(rank, round_);
    return storage_tiling.tile_of({box.west, box.north});
  }

  /// Sends each owner what `read` gives for its tile, and passes `take` what the other ranks have sent here.
  void exchange(const std::function<Bytes(Cell tile)>& read,
                const std::function<void(std::span<const std::byte>)>& take) const {
    for (const std::vector<int>& peers : receivers_) {
      std::vector<Bytes> outgoing(comm_.size());
      agree_on_errors(comm_, [&] {
        for (const int peer : peers) outgoing[peer] = read(tile_of(peer));
      });
      for (const Bytes& message : comm_.all_to_all_bytes(std::move(outgoing))) {
        if (!message.empty()) take(message);
      }
    }
  }

 private:
  Communicator& comm_;
  const TileOwners& owners_;
  std::int64_t round_;
  std::vector<std::vector<int>> receivers_;  ///< The ranks to which this one sends, in each exchange.
};

/// Returns one rank's sums over a whole storage tile.
TileSums read_sums(StoredTally& own, Cell tile, int layers, int threads) {
  const Box box = storage_tiling.cells_of(tile);
  TileSums sums{{}, std::vector<Raster<std::uint64_t>>(layers)};
  parallel_for(threads, layers + 1, [&](std::int64_t layer) {
    const auto keep = [&]<class Value>(std::optional<Raster<Value>> found, Raster<Value>& sum) {
      sum = found ? std::move(*found) : Raster<Value>(box);
    };
    layer == layers ? keep(own.counts(tile), sums.counts)
                    : keep(own.layer(static_cast<int>(layer), tile), sums.layers[layer]);
  });
  return sums;
}

void for_each_raster(auto& sums, auto visit) {
  visit(sums.counts);
  for (auto& layer : sums.layers) visit(layer);
}

/// Adds to each cell the number of seasons whose scars cover it and, in a comparison, the number in which
/// only the base's or only another case's do.
void count_seasons(std::vector<SeasonScar>& scars, PairLayers pairs, TileSums& sums) {
  const auto key_of = [](const SeasonScar& scar) {
    return std::tuple(scar.season, scar.tile.row, scar.tile.column);
  };
  std::ranges::sort(scars, {}, key_of);
  std::vector<ScarRows> burned(1 + pairs.alternatives);
  for (auto next = scars.begin(); next != scars.end();) {
    const SeasonScar& first = *next;
    std::ranges::fill(burned, ScarRows{});
    for (; next != scars.end() && key_of(*next) == key_of(first); ++next)
      std::ranges::transform(burned[next->series], next->rows, burned[next->series].begin(), std::bit_or<>());
    for_each_scarred(first.tile, burned[0], [&](Cell cell) { ++sums.seasons[cell]; });
    for (int other = 0; other < pairs.alternatives; ++other) {
      for_each_scarred(first.tile, without(burned[1 + other], burned[0]),
                       [&](Cell cell) { ++sums.layers[PairLayers::gained(other)][cell]; });
      for_each_scarred(first.tile, without(burned[0], burned[1 + other]),
                       [&](Cell cell) { ++sums.layers[PairLayers::lost(other)][cell]; });
    }
  }
}

/// Collective. Returns the sums of the tile that this rank owns in a round, over the box `owned`.
TileSums reduce_tile(Communicator& comm, StoredTally& own, const TileRound& round, Box owned,
                     TileContents contents, int threads) {
  const Cell tile = round.tile_of(comm.rank());
  TileSums sums{{}, std::vector<Raster<std::uint64_t>>(contents.layers), true};
  const auto read_own = [&] {
    if (std::exchange(sums.are_zero, false)) sums = read_sums(own, tile, contents.layers, threads);
  };
  agree_on_errors(comm, [&] {
    if (!owned.empty() && own.holds(tile)) read_own();
  });
  const auto pack = [&](Cell other) {
    Bytes message;
    const TileSums held = read_sums(own, other, contents.layers, threads);
    for_each_raster(held, [&](const auto& raster) {
      const std::span<const std::byte> bytes = std::as_bytes(raster.values());
      message.insert(message.end(), bytes.begin(), bytes.end());
    });
    return message;
  };
  round.exchange(pack, [&](std::span<const std::byte> message) {
    read_own();
    for_each_raster(sums, [&]<class Value>(Raster<Value>& sum) {
      const std::size_t bytes = sum.values().size_bytes();
      std::ranges::transform(sum.values(), from_bytes<Value>(message.first(bytes)), sum.values().begin(),
                             std::plus<>());
      message = message.subspan(bytes);
    });
  });
  const auto crop = [&]<class Value>(Raster<Value>& sum) {
    if (sum.box() == owned) return;
    Raster<Value> part(owned);
    part.paste(sum);
    sum = std::move(part);
  };
  for_each_raster(sums, crop);

  if (contents.seasons > 0) sums.seasons = Raster<std::uint32_t>(owned);
  for (std::int64_t first = 0; first < contents.seasons; first += seasons_per_exchange) {
    const Range seasons{first, first + seasons_per_exchange};
    std::vector<SeasonScar> scars;
    agree_on_errors(comm, [&] {
      if (!owned.empty()) scars = own.scars(tile, seasons);
    });
    round.exchange([&](Cell other) { return to_bytes(own.scars(other, seasons)); },
                   [&](std::span<const std::byte> message) {
                     std::ranges::copy(from_bytes<SeasonScar>(message), std::back_inserter(scars));
                   });
    count_seasons(scars, contents.pairs, sums);
  }
  return sums;
}

}  // namespace

void reduce_tiles(Communicator& comm, StoredTally& own, const DataMask& data_mask, TileContents contents,
                  int threads, const std::function<void(const TileSums&, double)>& take) {
  const TileOwners owners(data_mask.grid(), comm.size());
  for (std::int64_t round = 0; round < owners.rounds(); ++round) {
    Box owned = owners.tile(comm.rank(), round);
    if (!data_mask.any_mapped(owned)) owned = {};
    if (sum_over_ranks(comm, owned.area()) == 0) continue;
    const TileRound routes(comm, own, owners, round,
                           std::max(1, layers_per_exchange / (contents.layers + 1)));
    take(reduce_tile(comm, own, routes, owned, contents, threads),
         static_cast<double>(round) / static_cast<double>(owners.rounds()));
  }
}

void ErrorSums::add(const TileSums& sums, const Estimator& estimator) {
  if (sums.are_zero) return;
  double errors = 0;
  double probabilities = 0;
  for_each_cell(sums.counts.box(), [&](Cell cell) {
    if (sums.counts[cell] == 0) return;
    errors += estimator.standard_error(sums, cell);
    probabilities += estimator.probability_at(sums, cell);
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
  reduce_tiles(comm, own, data_mask,
               {1 + std::max(estimator.layers.weight, estimator.layers.squares), estimator.scarred_seasons()},
               1, [&](const TileSums& tile, double /*fraction_done*/) { sums.add(tile, estimator); });
  return sums.ratio(comm);
}

void share_records(Communicator& comm, StoredTally& own, const RecordUnits& units,
                   const std::function<void(Range units, const Records&)>& take) {
  const std::int64_t id_end = max_over_ranks(comm, own.ignition_end());
  const std::int64_t end = std::max(units.count, id_end > 0 ? units.unit_of(id_end - 1) + 1 : 0);
  const auto bytes = static_cast<double>(1 + sum_over_ranks(comm, own.record_bytes()));
  const auto chunk = static_cast<std::int64_t>(
      std::clamp(std::ceil(std::min(1.0, usual_round_bytes / bytes) * static_cast<double>(end) / comm.size()),
                 1.0, max_units_in_chunk));
  for (std::int64_t first = 0; first < end; first += chunk * comm.size()) {
    Records records;
    agree_on_errors(comm, [&] {
      records =
          own.records({units.first_id(first), units.first_id(std::min(end, first + chunk * comm.size()))});
    });
    for_each_list([&]<class Record>(int /*kind*/, std::vector<Record> Records::* list) {
      if (comm.size() == 1) return;
      std::vector<Bytes> outgoing(comm.size());
      for (const Record& record : std::exchange(records.*list, {})) {
        Bytes& message = outgoing[(units.unit_of(record.ignition) - first) / chunk];
        std::ranges::copy(std::as_bytes(std::span(&record, 1)), std::back_inserter(message));
      }
      for (const Bytes& message : comm.all_to_all_bytes(std::move(outgoing)))
        std::ranges::copy(from_bytes<Record>(message), std::back_inserter(records.*list));
    });
    records.sort();
    const std::int64_t begin = std::min(end, first + chunk * comm.rank());
    take({begin, std::min(end, begin + chunk)}, records);
  }
}

void stream_records(Communicator& comm, StoredTally& own, const std::function<void(const Records&)>& take) {
  share_records(comm, own, {}, [&](Range /*units*/, Records records) {
    for_each_list([&](int /*kind*/, auto list) { records.*list = gather_to_root(comm, records.*list); });
    on_root(comm, [&] { take(records); });
  });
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
