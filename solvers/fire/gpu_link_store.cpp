#include "solvers/fire/gpu_link_store.hpp"

#include "kernels/fire/stencil_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t read_side = gpu_tile_side + 2 * longest_link;
constexpr std::size_t read_cells = read_side * read_side;

}  // namespace

template <class Tick>
GpuLinkStore<Tick>::GpuLinkStore(Gpu& gpu, const FireModel& model, std::size_t budget_bytes,
                                 TakeCounts take_counts)
    : gpu_(gpu),
      model_(model),
      take_counts_(std::move(take_counts)),
      capacity_(budget_bytes / sizeof(GpuTile<Tick>)),
      places_(storage_tiling.tiles_over(model.landscape->grid().box())),
      fuels_(&gpu, model.fuels),

      stencils_(&gpu, stencil_table().stencils),
      shapes_(&gpu, stencil_table().shapes),
      pieces_(&gpu, stencil_table().pieces),
      directory_(&gpu, places_.area()),
      workshops_{make_workshop(Stream::main), make_workshop(Stream::side)} {}

template <class Tick>
typename GpuLinkStore<Tick>::Workshop GpuLinkStore<Tick>::make_workshop(Stream stream) {
  return {
      stream, gpu_.allocate_pinned(read_cells * sizeof(LandCell)), {&gpu_, read_cells}, {&gpu_, read_cells}};
}

template <class Tick>
void GpuLinkStore<Tick>::hold(const TileSet& wanted) {
  std::vector<Cell> missing;
  for (const auto& [row, column] : wanted) {
    if (!tiles_.contains({row, column})) missing.push_back({column, row});
  }
  for (auto held = tiles_.begin(); tiles_.size() + missing.size() > capacity_;) {
    const bool stays = wanted.contains(held->first);
    if (!stays) drain_tile({held->first.second, held->first.first}, held->second.data());
    held = stays ? std::next(held) : tiles_.erase(held);
  }
  // Allocating waits for the device, so all of it comes before any building.
  std::vector<Buffer<GpuTile<Tick>>> fresh;
  fresh.reserve(missing.size());
  for (const Cell place : missing) {
    GpuTile<Tick>* tile = fresh.emplace_back(&gpu_, 1).data();
    directory_.write({&tile, 1}, places_.index_of(place));
  }
  for (std::size_t index = 0; index < missing.size(); ++index) {
    build(missing[index], fresh[index].data(), workshops_[index % workshops_.size()]);
    tiles_[{missing[index].row, missing[index].column}] = std::move(fresh[index]);
  }
  for (const Workshop& workshop : workshops_) gpu_.wait(workshop.stream);
}

template <class Tick>
SurfaceWindView GpuLinkStore<Tick>::upload(SurfaceWindView wind, Workshop& workshop) {
  if (wind.mesh.values == nullptr) return wind;
  const std::size_t columns = wind.mesh.box.area();
  if (workshop.wind.size() < columns) {
    // With room to spare, as allocating waits for the device.
    workshop.wind = Buffer<Vec2f>(&gpu_, 2 * columns);
    workshop.pinned_wind = gpu_.allocate_pinned(2 * columns * sizeof(Vec2f));
  }
  std::copy_n(wind.mesh.values, columns, static_cast<Vec2f*>(workshop.pinned_wind.get()));
  gpu_.copy(workshop.wind.data(), workshop.pinned_wind.get(), columns * sizeof(Vec2f), workshop.stream);
  wind.mesh.values = workshop.wind.data();
  return wind;
}

template <class Tick>
void GpuLinkStore<Tick>::build(Cell place, GpuTile<Tick>* tile, Workshop& workshop) {
  const Box cells = storage_tiling.cells_of(place);
  const Box around = cells.grown(longest_link);
  const Raster<LandCell> land = model_.landscape->read(around);
  const SurfaceWind wind = model_.wind(around);
  gpu_.wait(workshop.stream);
  std::ranges::copy(land.values(), static_cast<LandCell*>(workshop.pinned_land.get()));
  gpu_.copy(workshop.land.data(), workshop.pinned_land.get(), land.values().size_bytes(), workshop.stream);

  FireEnvironment environment = model_.environment(wind);
  environment.fuels = fuels_.data();
  environment.wind = upload(environment.wind, workshop);
  gpu_.launch(FindPaces{environment,
                        {workshop.land.data(), around},
                        model_.cell_per_tick_ms,
                        {workshop.paces.data(), around}},
              {around}, workshop.stream);
  const StencilTables tables{stencils_.data(), shapes_.data(), pieces_.data()};
  gpu_.launch(BuildLinks<Tick>{{workshop.paces.data(), around}, tables, model_.duration_ticks(), cells, tile},
              {{0, 0, most_links, gpu_tile_cells}}, workshop.stream);
}

template <class Tick>
void GpuLinkStore<Tick>::drain_tile(Cell place, GpuTile<Tick>* tile) {
  CountTiles::Tile found(storage_tiling.cells_of(place));
  gpu_.copy(found.values().data(), tile->counts, sizeof tile->counts, Stream::main);
  gpu_.clear(tile->counts, sizeof tile->counts, Stream::main);
  gpu_.wait(Stream::main);
  if (std::ranges::max(found.values()) > 0) take_counts_(found);
}

template <class Tick>
void GpuLinkStore<Tick>::drain() {
  for (auto& [place, tile] : tiles_) drain_tile({place.second, place.first}, tile.data());
}

template class GpuLinkStore<std::uint16_t>;
template class GpuLinkStore<std::uint32_t>;

}  // namespace burnscape
