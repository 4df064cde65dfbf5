#include "io/checkpoint/tally_log.hpp"

#include <cpl_conv.h>

#include <fstream>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "comm/communicator.hpp"

namespace burnscape {
namespace {

static_assert(std::endian::native == std::endian::little, "the logs' format is little-endian");

/// Readers take a window of ignition numbers at a time, and short runs let them pass over the rest.
constexpr std::size_t records_per_entry = 4096;

enum class Kind : std::int16_t { counts, records, arrival, layer };

/// It is followed by `bytes` of content: records, or a raster's rows compressed by zlib.
struct Heading {
  Kind kind = Kind::counts;
  std::int16_t number = 0;  ///< Of the plane, or of the kind of record.
  std::int32_t stage_end = 0;
  Box box;          ///< Of a raster.
  Range ignitions;  ///< Of records, or of the one whose arrival times these are.
  std::uint64_t bytes = 0;
  std::uint64_t seal = 0;
};
static_assert(sizeof(Heading) == 56);

static_assert(sizeof(FireRecord) == 32 && sizeof(AssetHit) == 16 && sizeof(EmberRecord) == 32 &&
              sizeof(AreaRecord) == 24);

std::uint64_t seal_of(Heading heading, std::span<const std::byte> content) {
  heading.seal = 0;
  return Digest().add_bytes(std::as_bytes(std::span(&heading, 1))).add_bytes(content).value();
}

void append(std::vector<char>& log, Heading heading, std::span<const std::byte> content) {
  heading.bytes = content.size();
  heading.seal = seal_of(heading, content);
  for (const std::span<const std::byte> part :
       {std::as_bytes(std::span<const Heading>(&heading, 1)), content}) {
    const auto* start = reinterpret_cast<const char*>(part.data());
    log.insert(log.end(), start, start + part.size());
  }
}

template <class Value>
void append_raster(std::vector<char>& log, Heading heading, const Raster<Value>& raster) {
  heading.box = raster.box();
  std::size_t bytes = 0;
  const std::unique_ptr<void, decltype(&VSIFree)> packed(
      CPLZLibDeflate(raster.values().data(), raster.values().size_bytes(), 1, nullptr, 0, &bytes), VSIFree);
  if (!packed) throw std::bad_alloc();
  append(log, heading, {static_cast<const std::byte*>(packed.get()), bytes});
}

struct Entry {
  Heading heading;
  const TallyLog* log;
  std::uint64_t offset;  ///< Of the content.

  [[noreturn]] void reject() const {
    give_up("the checkpoint's ", log->path.string(),
            " is damaged or cut short; restore it, or start afresh with --overwrite");
  }

  [[nodiscard]] std::vector<std::byte> content(std::ifstream& file) const {
    std::vector<std::byte> bytes(heading.bytes);
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) ||
        seal_of(heading, bytes) != heading.seal)
      reject();
    return bytes;
  }

  [[nodiscard]] std::vector<std::byte> content() const {
    std::ifstream file(log->path, std::ios::binary);
    return content(file);
  }

  template <class Value>
  [[nodiscard]] Raster<Value> raster() const {
    const std::vector<std::byte> packed = content();
    Raster<Value> result(heading.box);
    const std::span<Value> values = result.values();
    if (!values.empty() &&
        CPLZLibInflate(packed.data(), packed.size(), values.data(), values.size_bytes(), nullptr) == nullptr)
      reject();
    return result;
  }
};

template <class Visit>
void for_each_entry(const TallyLog& log, Visit visit) {
  std::ifstream file(log.path, std::ios::binary);
  for (std::uint64_t offset = 0; offset < log.bytes;) {
    Entry entry{{}, &log, offset + sizeof(Heading)};
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char*>(&entry.heading), sizeof(Heading)) ||
        entry.heading.bytes > log.bytes - offset)
      entry.reject();
    visit(entry, file);
    offset = entry.offset + entry.heading.bytes;
  }
}

/// Counts are plane -1.
std::tuple<int, int, int> place_of(const Entry& entry) {
  return {entry.heading.kind == Kind::counts ? -1 : entry.heading.number, entry.heading.box.north,
          entry.heading.box.west};
}

class LoggedTally final : public StoredTally {
 public:
  LoggedTally(std::vector<TallyLog> logs, int whole_passes) : logs_(std::move(logs)) {
    for (const TallyLog& log : logs_) {
      for_each_entry(log, [&](const Entry& entry, std::ifstream& /*file*/) {
        if (entry.heading.stage_end > whole_passes) return;
        const Kind kind = entry.heading.kind;
        (kind == Kind::counts || kind == Kind::layer ? tiles_ : others_).push_back(entry);
        if (kind == Kind::records) record_bytes_ += static_cast<std::int64_t>(entry.heading.bytes);
        ignition_end_ = std::max(ignition_end_, entry.heading.ignitions.end);
      });
    }
    std::ranges::sort(tiles_, {}, place_of);
  }

  std::optional<CountTiles::Tile> counts(Cell tile) override { return sum_of<std::uint32_t>(-1, tile); }
  std::optional<LayerTiles::Tile> layer(int number, Cell tile) override {
    return sum_of<std::uint64_t>(number, tile);
  }

  Records records(Range ignitions) override {
    Records found;
    for (const Entry& entry : others_) {
      const Range held = entry.heading.ignitions;
      if (entry.heading.kind != Kind::records || held.end <= ignitions.begin || held.begin >= ignitions.end)
        continue;
      const Bytes content = entry.content();
      for_each_list([&]<class Record>(int kind, std::vector<Record> Records::* list) {
        if (kind != entry.heading.number) return;
        std::ranges::copy_if(from_bytes<Record>(content), std::back_inserter(found.*list),
                             [&](const Record& record) { return ignitions.contains(record.ignition); });
      });
    }
    return found;
  }

  [[nodiscard]] std::int64_t record_bytes() const override { return record_bytes_; }

  std::optional<ArrivalTimes> arrival(std::int64_t ignition) override {
    for (const Entry& entry : others_) {
      if (entry.heading.kind == Kind::arrival && entry.heading.ignitions.begin == ignition)
        return ArrivalTimes{ignition, entry.raster<float>()};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::int64_t ignition_end() const override { return ignition_end_; }

 private:
  template <class Value>
  std::optional<Raster<Value>> sum_of(int layer, Cell tile) {
    const Box box = storage_tiling.cells_of(tile);
    const auto pieces =
        std::ranges::equal_range(tiles_, std::tuple(layer, box.north, box.west), {}, place_of);
    if (pieces.empty()) return std::nullopt;
    SumTiles<Value> sum;
    for (const Entry& piece : pieces) sum.add(piece.raster<Value>().view());
    return std::move(sum.around({box.west, box.north}));
  }

  std::vector<TallyLog> logs_;
  std::int64_t record_bytes_ = 0;
  std::vector<Entry> tiles_;  ///< By plane, and in row-major order.
  std::vector<Entry> others_;
  std::int64_t ignition_end_ = 0;
};

}  // namespace

std::vector<char> log_entries_of(const Tally& tally, int stage_end) {
  std::vector<char> log;
  tally.counts.for_each_tile(
      [&](const CountTiles::Tile& tile) { append_raster(log, {Kind::counts, 0, stage_end}, tile); });
  for (const auto& [number, layer] : tally.layers) {
    const Heading heading{Kind::layer, static_cast<std::int16_t>(number), stage_end};
    layer.for_each_tile([&](const LayerTiles::Tile& tile) { append_raster(log, heading, tile); });
  }
  for (const ArrivalTimes& fire : tally.arrivals)
    append_raster(log, {Kind::arrival, 0, stage_end, {}, {fire.ignition, fire.ignition + 1}}, fire.minutes);

  Records sorted = tally;
  sorted.sort();
  for_each_list([&](int kind, auto list) {
    const std::span all(sorted.*list);
    for (std::size_t first = 0; first < all.size(); first += records_per_entry) {
      const std::span run = all.subspan(first, std::min(records_per_entry, all.size() - first));
      append(log,
             {Kind::records,
              static_cast<std::int16_t>(kind),
              stage_end,
              {},
              {run.front().ignition, run.back().ignition + 1}},
             std::as_bytes(run));
    }
  });
  return log;
}

void verify_log(const TallyLog& log) {
  for_each_entry(log, [](const Entry& entry, std::ifstream& file) { std::ignore = entry.content(file); });
}

std::unique_ptr<StoredTally> open_logs(std::vector<TallyLog> logs, int whole_passes) {
  return std::make_unique<LoggedTally>(std::move(logs), whole_passes);
}

}  // namespace burnscape
