#include "run/landscape_scan.hpp"

#include <ctime>
#include <limits>
#include <mutex>

#include "base/hash.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

struct KeyCount {
  std::int64_t key;
  std::int64_t count;
};

/// An IgnitionCounter counts each ignition once, though one with several cells may be met by several ranks.
class IgnitionCounter {
 public:
  void add(std::int64_t ignition, bool met_once, int times = 1) {
    if (met_once) {
      singles_ += times;
    } else if (repeated_.empty() || repeated_.back().key != ignition) {
      repeated_.push_back({ignition, times});
    }
  }

  void add(const IgnitionCounter& other) {
    singles_ += other.singles_;
    repeated_.insert(repeated_.end(), other.repeated_.begin(), other.repeated_.end());
  }

  /// Returns the count over all ranks, collectively.
  [[nodiscard]] std::int64_t total(Communicator& comm) const {
    std::map<std::int64_t, std::int64_t> all;
    for (const auto& [ignition, times] : all_gather(comm, repeated_)) all[ignition] = times;
    std::int64_t total = sum_over_ranks(comm, singles_);
    for (const auto& [ignition, times] : all) total += times;
    return total;
  }

 private:
  std::int64_t singles_ = 0;
  std::vector<KeyCount> repeated_;
};

/// Returns the sum of the digests of a raster's cells that have data. Each step of a digest waits for the
/// last, so a whole row takes each step together.
std::uint64_t sum_of_digests(const Raster<LandCell>& land) {
  const Box box = land.box();
  std::vector<Digest> digests(box.width());
  std::uint64_t sum = 0;
  for (int row = box.north; row < box.south; ++row) {
    const std::span<const LandCell> cells(&land[{box.west, row}], box.width());
    for (int index = 0; index < box.width(); ++index)
      digests[index] = Digest().add(Cell{box.west + index, row}).add(cells[index].fuel);
    const auto add = [&](auto value_of) {
      for (std::size_t index = 0; index < cells.size(); ++index) digests[index].add(value_of(cells[index]));
    };
    add([](const LandCell& cell) { return cell.elevation_m; });
    add([](const LandCell& cell) { return cell.gradient; });
    add([](const LandCell& cell) { return cell.north; });
    add([](const LandCell& cell) { return Vec2f{cell.canopy.cover, cell.canopy.height_m}; });
    add([](const LandCell& cell) {
      return Vec2f{cell.canopy.base_height_m, cell.canopy.bulk_density_kg_m3};
    });
    for (std::size_t index = 0; index < cells.size(); ++index)
      sum += cells[index].ground != Ground::no_data ? digests[index].value() : 0;
  }
  return sum;
}

std::map<int, std::int64_t> sum_by_code(Communicator& comm, const std::map<int, std::int64_t>& own) {
  std::vector<KeyCount> flat;
  flat.reserve(own.size());
  for (const auto& [code, cells] : own) flat.push_back({code, cells});
  std::map<int, std::int64_t> sums;
  for (const auto& [code, cells] : all_gather(comm, flat)) sums[static_cast<int>(code)] += cells;
  return sums;
}

/// A Scanner holds the findings for one tile or several. Digests are summed, so tiles may come in any order.
class Scanner {
 public:
  void add_cells(const Raster<LandCell>& land) {
    digest_ += sum_of_digests(land);
    // Local copies stay in registers, where members would be stored for every cell.
    std::int64_t mapped = 0;
    float lowest_m = lowest_m_;
    float highest_m = highest_m_;
    CanopyRanges canopy = canopy_;
    for (const LandCell& here : land.values()) {
      if (here.ground == Ground::no_data) continue;
      ++mapped;
      lowest_m = std::min(lowest_m, here.elevation_m);
      highest_m = std::max(highest_m, here.elevation_m);
      canopy.add(here.canopy);
      if (here.ground == Ground::mapped) {
        ++fuel_cells_[here.fuel];
      } else {
        count_unknown(here.fuel, 1);
      }
    }
    mapped_cells_ += mapped;
    std::tie(lowest_m_, highest_m_, canopy_) = std::tuple(lowest_m, highest_m, canopy);
  }

  void add_ignitions(const Raster<LandCell>& land, const ScanTargets& targets) {
    const IgnitionSource& ignitions = *targets.ignitions;
    const bool met_once = ignitions.single_cells();
    for (const FeatureCell& ignited : ignitions.cells_within(land.box())) {
      if (land[ignited.cell].ground == Ground::no_data) continue;
      const int zone = targets.zones ? targets.zones(ignitions.origin_of(ignited)) : 0;
      if (zone == no_zone) continue;
      const int scenarios = targets.scenarios != nullptr ? targets.scenarios->count_in(zone) : 1;
      ignition_digest_ += Digest().add(ignited.ignition).add(ignited.cell).add(zone).value();
      ignited_ = true;
      ignitions_.add(ignited.ignition, met_once);
      fires_.add(ignited.ignition, met_once, scenarios);
      if (!is_non_burnable(land[ignited.cell].fuel))
        burnable_fires_.add(ignited.ignition, met_once, scenarios);
    }
  }

  void add_assets(const Raster<LandCell>& land, const FeatureCells& assets) {
    for (const auto& [asset, cell] : assets.cells_within(land.box())) {
      if (!is_non_burnable(land[cell].fuel)) burnable_assets_.add(asset, assets.single_cells());
    }
  }

  void add_targets(const Raster<LandCell>& land, const ScanTargets& targets) {
    if (targets.ignitions != nullptr) add_ignitions(land, targets);
    if (targets.assets != nullptr) add_assets(land, *targets.assets);
  }

  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  [[nodiscard]] ElevationRange elevations() const { return {lowest_m_, highest_m_}; }
  [[nodiscard]] TileFacts facts_of(Box tile) const {
    return {mapped_cells_ > 0, mapped_cells_ == tile.area(), ignited_};
  }

  void add(const Scanner& other) {
    mapped_cells_ += other.mapped_cells_;
    std::ranges::transform(fuel_cells_, other.fuel_cells_, fuel_cells_.begin(), std::plus<>());
    for (const auto& [code, cells] : other.unknown_cells_) count_unknown(code, cells);
    lowest_m_ = std::min(lowest_m_, other.lowest_m_);
    highest_m_ = std::max(highest_m_, other.highest_m_);
    canopy_.add(other.canopy_);
    ignitions_.add(other.ignitions_);
    burnable_assets_.add(other.burnable_assets_);
    fires_.add(other.fires_);
    burnable_fires_.add(other.burnable_fires_);
    digest_ += other.digest_;
    ignition_digest_ += other.ignition_digest_;
  }

  /// Returns the findings of all ranks, collectively.
  [[nodiscard]] LandscapeScan total(Communicator& comm) const {
    std::map<int, std::int64_t> fuel_cells;
    for (int fuel = 0; fuel < fuel_numbers; ++fuel) {
      if (fuel_cells_[fuel] > 0) fuel_cells[fuel] = fuel_cells_[fuel];
    }
    CanopyRanges canopy;
    for (const CanopyRanges& part : all_gather_one(comm, canopy_)) canopy.add(part);
    return {.mapped_cells = sum_over_ranks(comm, mapped_cells_),
            .fuel_cells = sum_by_code(comm, fuel_cells),
            .unknown_cells = sum_by_code(comm, unknown_cells_),
            .lowest_m = std::ranges::min(all_gather_one(comm, lowest_m_)),
            .highest_m = max_over_ranks(comm, highest_m_),
            .canopy = canopy,
            .ignitions = ignitions_.total(comm),
            .fires = fires_.total(comm),
            .burnable_fires = burnable_fires_.total(comm),
            .burnable_assets = burnable_assets_.total(comm),
            .landscape_digest = sum_over_ranks(comm, digest_),
            .ignition_digest = sum_over_ranks(comm, ignition_digest_)};
  }

 private:
  /// A raster with more unknown codes than this is not a fuel map, so further codes are not counted.
  static constexpr std::size_t max_unknown_codes = 10000;

  void count_unknown(int code, std::int64_t cells) {
    if (unknown_cells_.size() < max_unknown_codes || unknown_cells_.contains(code))
      unknown_cells_[code] += cells;
  }

  bool ignited_ = false;
  std::int64_t mapped_cells_ = 0;
  std::array<std::int64_t, fuel_numbers> fuel_cells_{};
  std::map<int, std::int64_t> unknown_cells_;
  float lowest_m_ = std::numeric_limits<float>::max();
  float highest_m_ = std::numeric_limits<float>::lowest();
  CanopyRanges canopy_;
  IgnitionCounter ignitions_;
  IgnitionCounter burnable_assets_;
  IgnitionCounter fires_;
  IgnitionCounter burnable_fires_;
  std::uint64_t digest_ = 0;
  std::uint64_t ignition_digest_ = 0;
};

/// Gives every rank the values of all tiles, of which each has filled in its own. This is collective.
template <class Value>
void share_tiles(Communicator& comm, const TileOwners& owners, std::span<Value> tiles) {
  std::vector<Value> own(owners.rounds());
  for (std::size_t index = comm.rank(); index < tiles.size(); index += comm.size())
    own[index / comm.size()] = tiles[index];
  const std::vector<Value> all = all_gather(comm, own);
  for (std::int64_t index = 0; index < std::ssize(tiles); ++index)
    tiles[index] = all[owners.gathered_at(index)];
}

}  // namespace

std::int64_t LandscapeScan::tiled_cells() const {
  return std::ranges::count_if(data_mask.tiles().values(), [](TileFacts tile) { return tile.any_mapped; }) *
         storage_tiling.cells_of(Cell{}).area();
}

std::int64_t LandscapeScan::burnable_cells() const {
  std::int64_t total = 0;
  for (const auto& [fuel, cells] : fuel_cells) total += is_non_burnable(fuel) ? 0 : cells;
  return total;
}

LandscapeScan scan_landscape(Communicator& comm, const LandscapeSource& landscape, const ScanTargets& targets,
                             int threads, const StopCondition& stop_condition, Observer& observer) {
  const Box grid = landscape.grid().box();
  const TileOwners owners(grid, comm.size());
  const std::clock_t start = std::clock();
  Scanner sum;
  DataMask data_mask(grid);
  Raster<ElevationRange> elevations(data_mask.tiles().box());
  Raster<std::uint64_t> digests(elevations.box());
  Hillshade hillshade(grid);
  std::mutex mutex;
  const auto scan_tile = [&](std::int64_t round) {
    stop_condition.throw_if_met();
    const Box tile = owners.tile(comm.rank(), round);
    if (tile.empty() || landscape.is_void(tile)) return;
    const Raster<LandCell> land = landscape.read(tile);
    Scanner scanner;
    scanner.add_cells(land);
    scanner.add_targets(land, targets);
    const TileFacts facts = scanner.facts_of(tile);
    const std::vector<Hillshade::Pixel> pixels = hillshade.pixels_of(land);

    const std::scoped_lock lock(mutex);
    sum.add(scanner);
    hillshade.add(pixels);
    data_mask.tiles()[storage_tiling.tile_of({tile.west, tile.north})] = facts;
    elevations[storage_tiling.tile_of({tile.west, tile.north})] = scanner.elevations();
    digests[storage_tiling.tile_of({tile.west, tile.north})] = scanner.digest();
    if (facts.any_mapped && !facts.all_mapped) data_mask.keep_outline(land);
    observer.advance(static_cast<double>(round) / static_cast<double>(owners.rounds()));
  };
  agree_on_errors(comm, [&] { parallel_for(threads, owners.rounds(), scan_tile); });
  const std::clock_t ticks = sum_over_ranks(comm, std::clock() - start);
  share_tiles(comm, owners, data_mask.tiles().values());
  share_tiles(comm, owners, elevations.values());
  share_tiles(comm, owners, digests.values());
  hillshade.add(
      gather_to_root(comm, comm.is_root() ? std::vector<Hillshade::Pixel>() : hillshade.mapped_pixels()));
  LandscapeScan scan = sum.total(comm);
  scan.tile_elevations = std::move(elevations);
  scan.tile_digests = std::move(digests);
  scan.core_seconds = static_cast<double>(ticks) / CLOCKS_PER_SEC;
  scan.data_mask = std::move(data_mask);
  scan.hillshade = std::move(hillshade);
  return scan;
}

LandscapeScan scan_targets(Communicator& comm, LandscapeScan earlier, const LandscapeSource& landscape,
                           const ScanTargets& targets) {
  Scanner sum;
  Raster<TileFacts>& tiles = earlier.data_mask.tiles();
  for_each_cell(tiles.box(), [&](Cell place) {
    const Box tile = intersection(storage_tiling.cells_of(place), landscape.grid().box());
    Box wanted;
    const auto include = [&](const std::vector<FeatureCell>& cells) {
      for (const FeatureCell& one : cells) wanted = hull(wanted, Box::of(one.cell));
    };
    if (targets.ignitions != nullptr) include(targets.ignitions->cells_within(tile));
    if (targets.assets != nullptr) include(targets.assets->cells_within(tile));
    Scanner scanner;
    if (!wanted.empty()) scanner.add_targets(landscape.read(wanted), targets);
    tiles[place].ignited = scanner.facts_of(tile).ignited;
    sum.add(scanner);
  });
  const LandscapeScan found = sum.total(comm);
  earlier.ignitions = found.ignitions;
  earlier.fires = found.fires;
  earlier.burnable_fires = found.burnable_fires;
  earlier.burnable_assets = found.burnable_assets;
  earlier.ignition_digest = found.ignition_digest;
  return earlier;
}

}  // namespace burnscape
