#include "io/results/shared_geotiffs.hpp"

#include <deque>

#include <fmt/format.h>
#include <tiffio.h>

#include "base/memo.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "io/results/overviews.hpp"
#include "io/tables/deflate.hpp"

namespace burnscape {
namespace {

/// A TileNote comes before each tile's bytes in a message to the root. Level 0 is the raster itself.
struct TileNote {
  int band = 0;
  int level = 0;
  Cell tile;
  bool is_packed =
      true;  ///< If not, the bytes are the tile's values, from which the root makes higher levels.
  ValueRange range;
  std::size_t bytes = 0;
};

void add_tile(Bytes& message, TileNote note, std::span<const std::byte> content) {
  note.bytes = content.size();
  for (const std::span<const std::byte> bytes : {std::as_bytes(std::span<const TileNote>(&note, 1)), content})
    message.insert(message.end(), bytes.begin(), bytes.end());
}

/// A TilePacker compresses tiles as a GeoTiff stores them. Threads may share it.
template <class Value>
class TilePacker {
 public:
  Bytes pack(const Raster<Value>& values) {
    const Box whole =
        storage_tiling.cells_of(storage_tiling.tile_of({values.box().west, values.box().north}));
    const std::span<const Value> all = values.values();
    if (values.box() == whole && std::equal(all.begin() + 1, all.end(), all.begin()))
      return uniform(all.front());
    Raster<Value> padded(whole, no_data<Value>);
    padded.paste(values);
    return pack_whole(std::move(padded));
  }
  Bytes uniform(Value value) {
    return *uniform_.find(value,
                          [&] { return pack_whole(Raster<Value>(storage_tiling.cells_of(Cell{}), value)); });
  }

 private:
  static Bytes pack_whole(Raster<Value> tile) {
    // TIFF's predictor 2 stores the differences along each row.
    const std::span<Value> all = tile.values();
    for (auto row = all.begin(); std::is_integral_v<Value> && row != all.end(); row += storage_tiling.side)
      std::adjacent_difference(row, row + storage_tiling.side, row);
    return deflated(std::as_bytes(all));
  }

  Memo<Value, Bytes> uniform_{8};
};

/// A RawTiff takes compressed tiles, in any order. GDAL lays the file out, and libtiff appends the tiles, for
/// which GDAL has no call.
template <class Value>
class RawTiff {
 public:
  RawTiff(const RasterFile& file, const Grid& grid) : path_(file.path) {
    GeoTiff<Value> empty(path_, grid,
                         {.bands = static_cast<int>(file.bands.size()), .sparse = true, .is_layout = true});
    for (const auto& [key, value] : file.metadata) empty.set_metadata(key.c_str(), value.c_str());
    for (int band = 1; const auto& [name, unit] : file.bands) empty.describe(name, unit, band++);
    empty.close();
    // Each level has a handle of its own, as one that changed directory would rewrite its list of tiles.
    for (int level = 0; level <= overview_count(grid.box()); ++level) {
      TIFF* tiff = levels_.emplace_back(TIFFOpen(path_.c_str(), "r+m"), &TIFFClose).get();
      require(tiff != nullptr && TIFFSetDirectory(tiff, level) == 1);
    }
  }

  void append(int band, int level, Cell tile, std::span<const std::byte> packed) {
    const Box box = storage_tiling.cells_of(tile);
    TIFF* tiff = levels_[level].get();
    append(tiff, TIFFComputeTile(tiff, box.west, box.north, 0, band), packed);
  }

  /// Not every reader can open a file that lacks tiles, so those without data are written too.
  void close(std::span<const std::byte> blank) {
    for (const auto& level : levels_) {
      for (std::uint32_t tile = 0; tile < TIFFNumberOfTiles(level.get()); ++tile) {
        if (TIFFGetStrileByteCount(level.get(), tile) == 0) append(level.get(), tile, blank);
      }
      require(TIFFFlush(level.get()) == 1);
    }
    levels_.clear();
  }

 private:
  void append(TIFF* tiff, std::uint32_t tile, std::span<const std::byte> packed) {
    // libtiff does not change the bytes.
    require(TIFFWriteRawTile(tiff, tile, const_cast<std::byte*>(packed.data()), std::ssize(packed)) >= 0);
  }
  void require(bool succeeded) const {
    if (!succeeded) throw RunError(fmt::format("cannot write {} ({})", path_.string(), std::strerror(errno)));
  }

  std::filesystem::path path_;
  std::vector<std::unique_ptr<TIFF, decltype(&TIFFClose)>> levels_;
};

/// A SharedWriter cuts the bands into blocks, each of which is one tile of some overview with all that lies
/// under it.
template <class Value>
class SharedWriter {
 public:
  SharedWriter(const SharedGeoTiffs<Value>& job, Communicator& comm) : job_(job), comm_(comm) {
    for (int file = 0; file < std::ssize(job.files); ++file) {
      for (int band = 0; band < std::ssize(job.files[file].bands); ++band) bands_.push_back({file, band});
    }
    // Deeper blocks leave the root less to do, but take more memory, and there must be enough for all.
    const std::int64_t groups = job.bands_together ? 1 : std::ssize(bands_);
    depth_ = std::min(levels_, job.bands_together && bands_.size() > 2 ? 1 : 2);
    while (depth_ > 0 &&
           groups * storage_tiling.tiles_over(overview_box(job.grid.box(), depth_)).area() < 2 * workers_)
      --depth_;
    for (std::int64_t group = 0; group < groups; ++group)
      list_blocks(job.bands_together ? Range{0, std::ssize(bands_)} : Range{group, group + 1}, levels_, {});
  }

  std::vector<ValueRange> write() {
    on_root(comm_, [&] {
      for (const RasterFile& file : job_.files) tiffs_.emplace_back(file, job_.grid);
    });
    for (std::int64_t first = 0; first < std::ssize(blocks_); first += workers_) {
      std::vector<Bytes> messages(job_.threads);
      agree_on_errors(comm_, [&] {
        parallel_for(job_.threads, job_.threads, [&](std::int64_t thread) {
          const std::int64_t block = first + thread * comm_.size() + comm_.rank();
          if (block < std::ssize(blocks_)) pack_block(blocks_[block], messages[thread]);
        });
      });
      for (const Bytes& message : messages)
        pass_to_root(comm_, message, [&](std::span<const std::byte> bytes) { take(bytes); });
      job_.advance(
          std::min(1.0, static_cast<double>(first + workers_) / static_cast<double>(blocks_.size())));
    }
    on_root(comm_, [&] {
      for (int band = 0; band < std::ssize(bands_); ++band) finish_overviews(band);
      for (std::size_t file = 0; file < tiffs_.size(); ++file) {
        tiffs_[file].close(packer_.uniform(no_data<Value>));
        std::vector<ValueRange> ranges;
        for (BandState& state : bands_) {
          state.range.gain_is_good = job_.files[state.file].gain_is_good;
          if (std::cmp_equal(state.file, file)) ranges.push_back(state.range);
        }
        store_ranges(job_.files[file].path, ranges);
      }
    });
    std::vector<ValueRange> ranges(bands_.size());
    std::ranges::transform(bands_, ranges.begin(), &BandState::range);
    return ranges;
  }

 private:
  struct Block {
    Range bands;
    Cell tile;
  };
  struct BandState {
    int file = 0;
    int band = 0;                       ///< Its number within the file, from 0.
    std::map<int, Raster<Value>> open;  ///< On the root, the tile of each higher level that is being filled.
    ValueRange range;
  };

  [[nodiscard]] Box box_at(int level, Cell tile) const {
    return intersection(storage_tiling.cells_of(tile), overview_box(job_.grid.box(), level));
  }
  void halve_into(Raster<Value>& coarse, Box box, const Raster<Value>& fine, std::int64_t band) const {
    if (coarse.box().empty()) coarse = Raster<Value>(box, no_data<Value>);
    halve(fine, job_.files[bands_[band].file].averages, coarse);
  }

  /// The order is depth first, so the root has only one unfinished tile on each level.
  void list_blocks(Range bands, int level, Cell tile) {
    if (box_at(level, tile).empty()) return;
    if (level == depth_) return blocks_.push_back({bands, tile});
    for_each_cell(Tiling{2}.cells_of(tile), [&](Cell quarter) { list_blocks(bands, level - 1, quarter); });
  }

  void pack_block(const Block& block, Bytes& message) {
    const std::vector<Raster<Value>> top = pack_tiles(block.bands, depth_, block.tile, message);
    for (int band = static_cast<int>(block.bands.begin); const Raster<Value>& values : top) {
      if (depth_ < levels_)
        add_tile(message, {band++, depth_, block.tile, false}, std::as_bytes(values.values()));
    }
  }

  /// Adds a tile and those under it to a message. Returns its values, or nothing if it has no data.
  std::vector<Raster<Value>> pack_tiles(Range bands, int level, Cell tile, Bytes& message) {
    const Box box = box_at(level, tile);
    if (box.empty()) return {};
    std::vector<Raster<Value>> values = level == 0 ? job_.tiles_at(box, bands) : std::vector<Raster<Value>>();
    for_each_cell(level > 0 ? Tiling{2}.cells_of(tile) : Box{}, [&](Cell quarter) {
      const std::vector<Raster<Value>> fine = pack_tiles(bands, level - 1, quarter, message);
      values.resize(std::max(values.size(), fine.size()));
      for (int index = 0; index < std::ssize(fine); ++index)
        halve_into(values[index], box, fine[index], bands.begin + index);
    });
    for (int band = static_cast<int>(bands.begin); const Raster<Value>& one : values) {
      TileNote note{band++, level, tile};
      if (level == 0) note.range.add(one.values(), no_data<Value>);
      add_tile(message, note, packer_.pack(one));
    }
    return values;
  }

  void take(std::span<const std::byte> message) {
    while (!message.empty()) {
      const TileNote note = from_bytes<TileNote>(message.first(sizeof(TileNote))).front();
      const std::span<const std::byte> content = message.subspan(sizeof note, note.bytes);
      message = message.subspan(sizeof note + note.bytes);
      BandState& state = bands_[note.band];
      for (; !job_.bands_together && finished_bands_ < note.band; ++finished_bands_)
        finish_overviews(finished_bands_);
      if (note.is_packed) {
        state.range.add(note.range);
        tiffs_[state.file].append(state.band, note.level, note.tile, content);
      } else {
        Raster<Value> values(box_at(note.level, note.tile));
        std::ranges::copy(content, std::as_writable_bytes(values.values()).begin());
        pass_up(note.band, note.level, values);
      }
    }
  }

  /// Halves a tile into the one above it. If that is a new one, the last is finished first.
  void pass_up(int band, int level, const Raster<Value>& values) {
    if (level == levels_) return;
    const Box above =
        box_at(level + 1, storage_tiling.tile_of({values.box().west / 2, values.box().north / 2}));
    if (bands_[band].open[level + 1].box() != above) finish_tile(band, level + 1);
    halve_into(bands_[band].open[level + 1], above, values, band);
  }
  void finish_tile(int band, int level) {
    BandState& state = bands_[band];
    const Raster<Value> values = std::exchange(state.open[level], {});
    if (values.box().empty()) return;
    tiffs_[state.file].append(state.band, level,
                              storage_tiling.tile_of({values.box().west, values.box().north}),
                              packer_.pack(values));
    pass_up(band, level, values);
  }
  void finish_overviews(int band) {
    for (int level = depth_ + 1; level <= levels_; ++level) finish_tile(band, level);
  }

  const SharedGeoTiffs<Value>& job_;
  Communicator& comm_;
  std::int64_t workers_ = std::int64_t{comm_.size()} * job_.threads;
  int levels_ = overview_count(job_.grid.box());
  int depth_ = 0;
  std::vector<BandState> bands_;
  std::vector<Block> blocks_;
  TilePacker<Value> packer_;
  std::deque<RawTiff<Value>> tiffs_;

  int finished_bands_ = 0;
};

}  // namespace

template <class Value>
std::vector<ValueRange> SharedGeoTiffs<Value>::write(Communicator& comm) const {
  // Ranks may have different numbers of threads, and must agree on the rounds.
  SharedGeoTiffs agreed = *this;
  agreed.threads = -max_over_ranks(comm, -threads);
  return SharedWriter<Value>(agreed, comm).write();
}

template struct SharedGeoTiffs<float>;
template struct SharedGeoTiffs<std::uint32_t>;

}  // namespace burnscape
