#include "solvers/fire/gpu_link_store.hpp"

#include "kernels/fire/stencil_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t read_side = gpu_tile_side + 2 * longest_link;
constexpr std::size_t read_cells = read_side * read_side;

}  // namespace

template <class Tick>
GpuLinkStore<Tick>::GpuLinkStore(Gpu& gpu, FireModels models, SumPlanes planes, std::size_t budget_bytes,
                                 Tally& tally, std::function<void()> drained)
    : gpu_(gpu),
      models_(models),
      planes_(planes.count),
      with_blazes_(planes.flames >= 0 || models.front().spots()),
      tally_(tally),
      drained_(std::move(drained)),
      capacity_(budget_bytes / (sizeof(GpuTile<Tick>) + (with_blazes_ ? sizeof(GpuBlazeTile) : 0) +
                                planes_ * sizeof(std::uint64_t) * gpu_tile_cells)),
      stencils_(&gpu, stencil_table().stencils),
      shapes_(&gpu, stencil_table().shapes),
      pieces_(&gpu, stencil_table().pieces),

      workshops_{make_workshop(Stream::main), make_workshop(Stream::side)} {}

template <class Tick>
typename GpuLinkStore<Tick>::Workshop GpuLinkStore<Tick>::make_workshop(Stream stream) {
  return {stream,
          gpu_.allocate_pinned(read_cells * sizeof(LandCell)),
          {&gpu_, read_cells},
          {&gpu_, read_cells},
          with_blazes_ ? Buffer<Blaze>(&gpu_, read_cells) : Buffer<Blaze>(),
          gpu_.allocate_pinned(fuel_table_bytes),
          {&gpu_, fuel_numbers}};
}

template <class Tick>
void GpuLinkStore<Tick>::hold(const TileSet& wanted) {
  std::vector<TileKey> missing;
  std::ranges::copy_if(wanted, std::back_inserter(missing),
                       [&](TileKey key) { return !tiles_.contains(key); });
  for (auto held = tiles_.begin(); tiles_.size() + missing.size() > capacity_;) {
    const bool stays = wanted.contains(held->first);
    if (!stays) drain_tile(held->first, held->second.parts());
    held = stays ? std::next(held) : tiles_.erase(held);
  }
  // Allocating waits for the device, so all of it comes before any building.
  std::vector<HeldTile> fresh(missing.size());
  for (HeldTile& held : fresh) {
    held.tile = {&gpu_, 1};
    if (with_blazes_) held.blaze = {&gpu_, 1};
    if (planes_ > 0) held.planes = {&gpu_, std::size_t{gpu_tile_cells} * planes_};
  }
  for (std::size_t index = 0; index < missing.size(); ++index) {
    build(missing[index], fresh[index].parts(), workshops_[index % workshops_.size()]);
    tiles_[missing[index]] = std::move(fresh[index]);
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
void GpuLinkStore<Tick>::find_paces(int scenario, Box around, Workshop& workshop) {
  const FireModel& model = models_[scenario];
  if (model.local) {
    gpu_.wait(workshop.stream);
    workshop.paces.write(host_paces_.read(around, scenario).values());
    if (with_blazes_) workshop.blazes.write(host_paces_.read_blazes(around, scenario).values());
    return;
  }
  const Raster<LandCell> land = model.landscape->read(around);
  const SurfaceWind wind = model.wind(around);
  gpu_.wait(workshop.stream);
  std::ranges::copy(land.values(), static_cast<LandCell*>(workshop.pinned_land.get()));
  gpu_.copy(workshop.land.data(), workshop.pinned_land.get(), land.values().size_bytes(), workshop.stream);
  std::ranges::copy(*model.fuels, static_cast<Fuel*>(workshop.pinned_fuels.get()));
  gpu_.copy(workshop.fuels.data(), workshop.pinned_fuels.get(), fuel_table_bytes, workshop.stream);
  FireEnvironment environment = model.environment(wind);
  environment.fuels = workshop.fuels.data();
  environment.wind = upload(environment.wind, workshop);
  gpu_.launch(FindPaces{environment,
                        {workshop.land.data(), around},
                        model.cell_per_tick_ms,
                        {workshop.paces.data(), around},
                        {workshop.blazes.data(), around},
                        model.spots(),
                        model.landscape->grid().cell_m},
              {around}, workshop.stream);
}

template <class Tick>
void GpuLinkStore<Tick>::build(TileKey key, GpuTileParts<Tick> parts, Workshop& workshop) {
  const FireModel& model = models_[key.scenario];
  const Box cells = storage_tiling.cells_of(Cell{key.column, key.row});
  const Box around = cells.grown(longest_link);
  find_paces(key.scenario, around, workshop);
  const StencilTables tables{stencils_.data(), shapes_.data(), pieces_.data()};
  gpu_.launch(BuildLinks<Tick>{{workshop.paces.data(), around},
                               tables,
                               model.duration_ticks(),
                               cells,
                               parts,
                               {workshop.blazes.data(), around}},
              {{0, 0, most_links, gpu_tile_cells}}, workshop.stream);
}

template <class Tick>
void GpuLinkStore<Tick>::drain_tile(TileKey key, GpuTileParts<Tick> parts) {
  const auto take = [&]<class Value>(void* sums, SumTiles<Value>& into) {
    Raster<Value> found(storage_tiling.cells_of(Cell{key.column, key.row}));
    gpu_.copy(found.values().data(), sums, found.values().size_bytes(), Stream::main);
    gpu_.clear(sums, found.values().size_bytes(), Stream::main);
    gpu_.wait(Stream::main);
    const bool any = std::ranges::max(found.values()) > 0;
    if (any) into.add(found.view());
    return any;
  };
  if (!take(parts.tile->counts, tally_.counts)) return;
  for (int plane = 0; plane < planes_; ++plane)
    take(parts.planes + std::int64_t{plane} * gpu_tile_cells, tally_.planes[plane]);
  drained_();
}

template <class Tick>
void GpuLinkStore<Tick>::drain() {
  for (auto& [key, held] : tiles_) drain_tile(key, held.parts());
}

template class GpuLinkStore<std::uint16_t>;
template class GpuLinkStore<std::uint32_t>;

}  // namespace burnscape
