#include "solvers/spread/gpu_grounds.hpp"

#include "base/stopwatch.hpp"
#include "base/threads.hpp"
#include "kernels/spread/links.hpp"

namespace burnscape {

GpuGrounds::GpuGrounds(Gpu& gpu, const LandscapeSource& landscape, bool with_land, const BurnOptions& options,
                       std::size_t budget_bytes, Tally& tally)
    : gpu_(gpu),
      landscape_(landscape),
      with_land_(with_land),
      options_(options),
      tally_(tally),
      tiles_(budget_bytes) {}

std::size_t GpuGrounds::tile_bytes() const {
  const Grid& grid = landscape_.grid();
  const Box cells = intersection(TilePlace{}.cells(), grid.box()).grown(longest_link);
  std::size_t bytes =
      gpu_tile_cells * (sizeof(std::uint32_t) + options_.products.layers.count * sizeof(std::uint64_t));
  if (with_land_) bytes += cells.area() * sizeof(LandCell);
  // The three further fields stand for the weights and for what sheltering reads.
  if (wind_) bytes += columns_under(cells, wind_->mesh, grid).area() * (wind_->fields + 3) * sizeof(Vec2f);
  return bytes;
}

GpuGrounds::ReadTile GpuGrounds::read(TilePlace place) const {
  ReadTile tile;
  if (!with_land_) return tile;
  const Grid& grid = landscape_.grid();
  const Raster<LandCell> land = landscape_.read(intersection(place.cells(), grid.box()).grown(longest_link));
  tile.ground.land.box = land.box();
  tile.land = tile.parcel.add(land.values());
  if (!wind_) return tile;

  const Box columns = columns_under(intersection(land.box(), grid.box()), wind_->mesh, grid);
  GroundWind& wind = tile.ground.wind;
  wind.columns = SurfaceWind({}, wind_->mesh, grid).view();
  wind.columns.mesh = {nullptr, columns};
  const WindPieces pieces = wind_->read_pieces(columns);
  wind.piece_count = static_cast<int>(pieces.pieces.size());
  tile.pieces = tile.parcel.add<WindPiece>(pieces.pieces);
  tile.weights = tile.parcel.add<double>(pieces.weights);
  tile.velocities_ms = tile.parcel.add<Vec2f>(pieces.velocities_ms);
  if (!wind_->recipe.exposure_field) return tile;

  const Raster<Vec2f> north = wind_->read_sum(columns, std::array{WindTerm{}}).north;
  const Raster<Vec2f> exposure = wind_->exposure_around(columns);
  wind.north.box = columns;
  wind.exposure.box = exposure.box();
  tile.north = tile.parcel.add(north.values());
  tile.exposure = tile.parcel.add(exposure.values());
  return tile;
}

void GpuGrounds::read_ahead(const TilePlaces& wanted) {
  std::erase_if(read_, [&](const auto& entry) { return !wanted.contains(entry.first); });
  const std::size_t most = std::max<std::size_t>(1, options_.cache_bytes / 4 / tile_bytes());
  std::vector<TilePlace> places;
  for (const TilePlace place : wanted) {
    if (read_.size() + places.size() < most && !tiles_.holds(place) && !read_.contains(place))
      places.push_back(place);
  }
  const Stopwatch watch;
  std::vector<ReadTile> found(places.size());
  parallel_for(options_.threads, std::ssize(places), [&](std::int64_t index) {
    options_.heartbeat(0);
    found[index] = read(places[index]);
  });
  for (std::size_t index = 0; index < places.size(); ++index) read_[places[index]] = std::move(found[index]);
  gpu_.usage.reading_s += watch.seconds();
}

void GpuGrounds::hold(const TilePlaces& wanted) {
  const auto leaving = [this](TilePlace place, SentTile& tile) { drain_tile(place, tile); };
  for (std::size_t missing = tiles_.make_room(wanted, tile_bytes(), leaving).size(); missing > 0;) {
    read_ahead(wanted);
    for (const auto& [place, tile] : std::exchange(read_, {})) {
      send(place, tile);
      --missing;
    }
  }
  for (const TilePlace place : wanted) tiles_.at(place).is_drained = false;
}

void GpuGrounds::send(TilePlace place, const ReadTile& tile) {
  SentTile sent{tile.ground,
                {&gpu_, tile.parcel.bytes()},
                {&gpu_, gpu_tile_cells},
                {&gpu_, std::size_t{gpu_tile_cells} * options_.products.layers.count}};
  const std::byte* parcel = sent.parcel.data();
  GroundWind& wind = sent.ground.wind;
  sent.ground.land.values = tile.land.in(parcel);
  wind.pieces = tile.pieces.in(parcel);
  wind.weights = tile.weights.in(parcel);
  wind.velocities_ms = tile.velocities_ms.in(parcel);
  wind.north.values = tile.north.in(parcel);
  wind.exposure.values = tile.exposure.in(parcel);
  sent.ground.totals = {sent.counts.data(), sent.layers.data()};
  tiles_.add(place, std::move(sent), tile_bytes());
  ++gpu_.usage.ground_tiles;
}

void GpuGrounds::drain_tile(TilePlace place, SentTile& tile) {
  if (std::exchange(tile.is_drained, true)) return;
  const auto take = [&]<class Value>(const void* sums, SumTiles<Value>& into) {
    Raster<Value> found(place.cells());
    gpu_.copy(found.values().data(), sums, found.values().size_bytes());
    gpu_.wait();
    const bool any = std::ranges::max(found.values()) > 0;
    if (any) into.add(found.view());
    return any;
  };
  if (!take(tile.counts.data(), tally_.counts)) return;
  for (int layer = 0; layer < options_.products.layers.count; ++layer)
    take(tile.layers.data() + std::int64_t{layer} * gpu_tile_cells, tally_.layers[layer]);
  tile.counts.clear();
  tile.layers.clear();
  options_.spill_if_full(tally_);
}

void GpuGrounds::drain() {
  tiles_.for_each([this](TilePlace place, SentTile& tile) { drain_tile(place, tile); });
}

}  // namespace burnscape
