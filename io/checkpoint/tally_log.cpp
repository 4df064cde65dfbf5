#include "io/checkpoint/tally_log.hpp"

#include <fstream>
#include <numeric>

#include "base/byte_planes.hpp"
#include "base/errors.hpp"
#include "base/hash.hpp"
#include "base/threads.hpp"
#include "io/tables/deflate.hpp"

namespace burnscape {
namespace {

static_assert(std::endian::native == std::endian::little, "the logs' format is little-endian");

/// Readers take a range of ignition numbers at a time, and short entries let them skip the rest.
constexpr std::size_t records_per_entry = 4096;
constexpr std::size_t scars_per_entry = 1024;

/// A tile of `planes` holds a layer's sums, or as layer -1 the counts, in as many byte planes as its largest
/// needs. Version 1 of the checkpoint has `counts` and `layer` in its place, which hold whole rows.
enum class Kind : std::int16_t { counts, records, arrival, layer, planes, scars };

/// An entry is an EntryHeader followed by `bytes` of content: records, or a raster compressed by zlib.
struct EntryHeader {
  Kind kind = Kind::counts;
  std::int16_t number =
      0;  ///< The number of the accumulator layer, the kind of record, or the count of scars.
  std::int32_t stage_end = 0;
  Box box;          ///< The cells of a raster.
  Range ignitions;  ///< The ignitions of the records, the one whose arrival times these are, or the scars'
                    ///< seasons.
  std::uint64_t bytes = 0;
  std::uint64_t seal = 0;  ///< The digest of this header and the content.
};
static_assert(sizeof(EntryHeader) == 56);
static_assert(sizeof(FireRecord) == 32 && sizeof(AssetHit) == 16 && sizeof(EmberRecord) == 32 &&
              sizeof(AreaRecord) == 24 && sizeof(CourseRecord) == 24 && sizeof(SeasonScar) == 144 &&
              sizeof(ValueRecord) == 16 && sizeof(DistrictRecord) == 24 && sizeof(FootprintRecord) == 144 &&
              sizeof(PairRecord) == 32);

std::uint64_t seal_of(EntryHeader header, std::span<const std::byte> content) {
  header.seal = 0;
  return Digest().add_bytes(std::as_bytes(std::span(&header, 1))).add_bytes(content).value();
}

void append(Bytes& log, EntryHeader header, std::span<const std::byte> content) {
  header.bytes = content.size();
  header.seal = seal_of(header, content);
  std::ranges::copy(std::as_bytes(std::span(&header, 1)), std::back_inserter(log));
  log.insert(log.end(), content.begin(), content.end());
}

/// Returns the entry of a tile of sums, or nothing if they are all 0.
template <class Value>
Bytes entry_of(const Raster<Value>& sums, int layer, int stage_end) {
  const Value any_bits =
      std::accumulate(sums.values().begin(), sums.values().end(), Value{0}, std::bit_or<>());
  Bytes entry;
  if (any_bits == 0) return entry;
  const std::vector<std::uint8_t> planes =
      split_into_planes(sums.values(), static_cast<int>((std::bit_width(any_bits) + 7) / 8));
  append(entry, {Kind::planes, static_cast<std::int16_t>(layer), stage_end, sums.box()},
         deflated(std::as_bytes(std::span(planes))));
  return entry;
}

/// Appends an entry for each run of scars that share a storage tile, in order of season.
void append_scars(Bytes& log, std::vector<SeasonScar> scars, int stage_end) {
  const auto tile_of = [](const SeasonScar& scar) {
    return std::pair(scar.storage_tile().row, scar.storage_tile().column);
  };
  std::ranges::sort(scars, {}, [&](const SeasonScar& scar) { return std::pair(tile_of(scar), scar.season); });
  for (std::span<const SeasonScar> left = scars; !left.empty();) {
    const std::span<const SeasonScar> in_tile =
        std::ranges::equal_range(left, tile_of(left.front()), {}, tile_of);
    const std::span<const SeasonScar> run = in_tile.first(std::min(in_tile.size(), scars_per_entry));
    append(log,
           {Kind::scars,
            static_cast<std::int16_t>(run.size()),
            stage_end,
            storage_tiling.cells_of(run.front().storage_tile()),
            {run.front().season, run.back().season + 1}},
           deflated(std::as_bytes(run)));
    left = left.subspan(run.size());
  }
}

struct Entry {
  EntryHeader header;
  const TallyLog* log;
  std::uint64_t offset;  ///< The position of the content in the file.

  [[noreturn]] void reject() const {
    throw RunError("the checkpoint's " + log->path.string() +
                   " is damaged or cut short; restore it, or start afresh with --overwrite");
  }

  [[nodiscard]] Bytes content(std::ifstream& file) const {
    Bytes bytes(header.bytes);
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) ||
        seal_of(header, bytes) != header.seal)
      reject();
    return bytes;
  }

  [[nodiscard]] Bytes content() const {
    std::ifstream file(log->path, std::ios::binary);
    return content(file);
  }

  /// Inflates the content, and returns the part of `room` that it fills.
  template <class Value>
  std::span<Value> inflate_into(std::span<Value> room) const {
    const Bytes packed = content();
    std::size_t bytes = 0;
    if (!room.empty() &&
        CPLZLibInflate(packed.data(), packed.size(), room.data(), room.size_bytes(), &bytes) == nullptr)
      reject();
    return room.first(bytes / sizeof(Value));
  }

  template <class Value>
  [[nodiscard]] Raster<Value> raster() const {
    Raster<Value> result(header.box);
    inflate_into(result.values());
    return result;
  }

  template <class Value>
  void add_to(std::span<Value> sums) const {
    if (header.kind != Kind::planes) {
      std::ranges::transform(sums, raster<Value>().values(), sums.begin(), std::plus<>());
      return;
    }
    std::vector<std::uint8_t> planes(sums.size_bytes());
    add_planes(inflate_into(std::span(planes)), sums);
  }
};

constexpr int scar_layer = -2;

/// Returns the key by which tiles are sorted: their north, their west and their layer. Burn counts are layer
/// -1.
std::tuple<int, int, int> place_of(const Entry& entry) {
  const EntryHeader& header = entry.header;
  return {header.box.north, header.box.west,
          header.kind == Kind::scars    ? scar_layer
          : header.kind == Kind::counts ? -1
                                        : header.number};
}

class LoggedTally final : public StoredTally {
 public:
  LoggedTally(std::vector<TallyLog> logs, int whole_passes) : logs_(std::move(logs)) {
    for (const TallyLog& log : logs_) {
      std::ifstream file(log.path, std::ios::binary);
      for (std::uint64_t offset = 0; offset < log.bytes;) {
        Entry entry{{}, &log, offset + sizeof(EntryHeader)};
        if (!file.read(reinterpret_cast<char*>(&entry.header), sizeof(EntryHeader)) ||
            entry.header.bytes > log.bytes - offset)
          entry.reject();
        // The seal is checked here, because an entry whose header is damaged might never be looked up.
        offset = entry.offset + entry.content(file).size();
        if (entry.header.stage_end > whole_passes) continue;
        const Kind kind = entry.header.kind;
        (kind == Kind::records || kind == Kind::arrival ? others_ : tiles_).push_back(entry);
        if (kind == Kind::records) record_bytes_ += static_cast<std::int64_t>(entry.header.bytes);
        if (kind != Kind::scars) ignition_end_ = std::max(ignition_end_, entry.header.ignitions.end);
      }
    }
    std::ranges::sort(tiles_, {}, place_of);
  }

  [[nodiscard]] bool holds(Cell tile) const override {
    const Box box = storage_tiling.cells_of(tile);
    const auto first =
        std::ranges::lower_bound(tiles_, std::tuple(box.north, box.west, scar_layer), {}, place_of);
    return first != tiles_.end() && first->header.box == box;
  }
  std::optional<CountTiles::Tile> counts(Cell tile) override { return sum_of<std::uint32_t>(-1, tile); }
  std::optional<LayerTiles::Tile> layer(int number, Cell tile) override {
    return sum_of<std::uint64_t>(number, tile);
  }

  std::vector<SeasonScar> scars(Cell tile, Range seasons) override {
    std::vector<SeasonScar> found;
    for (const Entry& entry : entries_of(scar_layer, tile)) {
      if (!overlap(entry.header.ignitions, seasons)) continue;
      std::vector<SeasonScar> held(entry.header.number);
      std::ranges::copy_if(entry.inflate_into(std::span(held)), std::back_inserter(found),
                           [&](const SeasonScar& scar) { return seasons.contains(scar.season); });
    }
    return found;
  }

  Records records(Range ignitions) override {
    Records found;
    for (const Entry& entry : others_) {
      if (entry.header.kind != Kind::records || !overlap(entry.header.ignitions, ignitions)) continue;
      const Bytes content = entry.content();
      for_each_list([&]<class Record>(int kind, std::vector<Record> Records::* list) {
        if (kind != entry.header.number) return;
        std::ranges::copy_if(from_bytes<Record>(content), std::back_inserter(found.*list),
                             [&](const Record& record) { return ignitions.contains(record.ignition); });
      });
    }
    return found;
  }

  [[nodiscard]] std::int64_t record_bytes() const override { return record_bytes_; }

  std::optional<ArrivalTimes> arrival(std::int64_t ignition) override {
    for (const Entry& entry : others_) {
      if (entry.header.kind == Kind::arrival && entry.header.ignitions.begin == ignition)
        return ArrivalTimes{ignition, entry.raster<float>()};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::int64_t ignition_end() const override { return ignition_end_; }

 private:
  static bool overlap(Range one, Range other) { return one.end > other.begin && one.begin < other.end; }

  [[nodiscard]] std::span<const Entry> entries_of(int layer, Cell tile) const {
    const Box box = storage_tiling.cells_of(tile);
    return std::ranges::equal_range(tiles_, std::tuple(box.north, box.west, layer), {}, place_of);
  }

  template <class Value>
  std::optional<Raster<Value>> sum_of(int layer, Cell tile) {
    const std::span<const Entry> pieces = entries_of(layer, tile);
    if (pieces.empty()) return std::nullopt;
    Raster<Value> sum(storage_tiling.cells_of(tile));
    for (const Entry& piece : pieces) piece.add_to(sum.values());
    return sum;
  }

  std::vector<TallyLog> logs_;
  std::int64_t record_bytes_ = 0;
  std::vector<Entry> tiles_;  ///< These are in row-major order, and then in order of layer.
  std::vector<Entry> others_;
  std::int64_t ignition_end_ = 0;
};

}  // namespace

Bytes log_entries_of(const Tally& tally, int stage_end, int threads) {
  std::vector<std::function<Bytes()>> packers;
  const auto add_tiles = [&](const auto& sums, int layer) {
    sums.for_each_tile([&](const auto& tile) {
      packers.emplace_back([&tile, layer, stage_end] { return entry_of(tile, layer, stage_end); });
    });
  };
  add_tiles(tally.counts, -1);
  for (const auto& [number, layer] : tally.layers) add_tiles(layer, number);
  std::vector<Bytes> entries(packers.size());
  parallel_for(threads, std::ssize(packers), [&](std::int64_t index) { entries[index] = packers[index](); });
  Bytes log;
  for (const Bytes& entry : entries) log.insert(log.end(), entry.begin(), entry.end());
  for (const auto& [fire, minutes] : tally.arrivals)
    append(log, {Kind::arrival, 0, stage_end, minutes.box(), {fire, fire + 1}},
           deflated(std::as_bytes(minutes.values())));

  append_scars(log, tally.scars, stage_end);

  Records sorted = tally;
  sorted.sort();
  for_each_list([&](int kind, auto list) {
    const std::span all(sorted.*list);
    for (std::size_t first = 0; first < all.size(); first += records_per_entry) {
      const std::span run = all.subspan(first, std::min(records_per_entry, all.size() - first));
      const Range ignitions{run.front().ignition, run.back().ignition + 1};
      append(log, {Kind::records, static_cast<std::int16_t>(kind), stage_end, {}, ignitions},
             std::as_bytes(run));
    }
  });
  return log;
}

std::unique_ptr<StoredTally> open_logs(std::vector<TallyLog> logs, int whole_passes) {
  return std::make_unique<LoggedTally>(std::move(logs), whole_passes);
}

}  // namespace burnscape
