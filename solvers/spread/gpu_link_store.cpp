#include "solvers/spread/gpu_link_store.hpp"

#include "kernels/spread/stencil_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t read_side = gpu_tile_side + 2 * longest_link;
constexpr std::size_t read_cells = read_side * read_side;

}  // namespace

template <class Tick>
GpuLinkStore<Tick>::GpuLinkStore(Gpu& gpu, SpreadProblems problems, SumLayers layers,
                                 std::size_t budget_bytes, Tally& tally, std::function<void()> drained)
    : gpu_(gpu),
      problems_(problems),
      layers_(layers.count),
      with_flame_params_(layers.flames >= 0 || problems.front().spots()),
      tally_(tally),
      drained_(std::move(drained)),
      capacity_(budget_bytes / (sizeof(GpuTile<Tick>) + (with_flame_params_ ? sizeof(GpuFlameTile) : 0) +
                                layers_ * sizeof(std::uint64_t) * gpu_tile_cells)),
      stencils_(&gpu, stencil_table().stencils),
      shapes_(&gpu, stencil_table().shapes),
      pieces_(&gpu, stencil_table().pieces),

      staging_{make_staging(Stream::main), make_staging(Stream::side)} {}

template <class Tick>
typename GpuLinkStore<Tick>::StagingBuffers GpuLinkStore<Tick>::make_staging(Stream stream) {
  return {stream,
          gpu_.allocate_pinned(read_cells * sizeof(LandCell)),
          {&gpu_, read_cells},
          {&gpu_, read_cells},
          with_flame_params_ ? Buffer<FlameParameters>(&gpu_, read_cells) : Buffer<FlameParameters>(),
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
    if (with_flame_params_) held.flame_params = {&gpu_, 1};
    if (layers_ > 0) held.layers = {&gpu_, std::size_t{gpu_tile_cells} * layers_};
  }
  for (std::size_t index = 0; index < missing.size(); ++index) {
    build(missing[index], fresh[index].parts(), staging_[index % staging_.size()]);
    tiles_[missing[index]] = std::move(fresh[index]);
  }
  for (const StagingBuffers& staging : staging_) gpu_.wait(staging.stream);
}

template <class Tick>
SurfaceWindView GpuLinkStore<Tick>::upload(SurfaceWindView wind, StagingBuffers& staging) {
  if (wind.mesh.values == nullptr) return wind;
  const std::size_t columns = wind.mesh.box.area();
  if (staging.wind.size() < columns) {
    // With room to spare, as allocating waits for the device.
    staging.wind = Buffer<Vec2f>(&gpu_, 2 * columns);
    staging.pinned_wind = gpu_.allocate_pinned(2 * columns * sizeof(Vec2f));
  }
  std::copy_n(wind.mesh.values, columns, static_cast<Vec2f*>(staging.pinned_wind.get()));
  gpu_.copy(staging.wind.data(), staging.pinned_wind.get(), columns * sizeof(Vec2f), staging.stream);
  wind.mesh.values = staging.wind.data();
  return wind;
}

template <class Tick>
void GpuLinkStore<Tick>::compute_metrics(int scenario, Box around, StagingBuffers& staging) {
  const SpreadProblem& problem = problems_[scenario];
  if (problem.local) {
    gpu_.wait(staging.stream);
    staging.metrics.write(host_metrics_.read(around, scenario).values());
    if (with_flame_params_)
      staging.cell_flames.write(host_metrics_.read_flame_params(around, scenario).values());
    return;
  }
  const Raster<LandCell> land = problem.landscape->read(around);
  const SurfaceWind wind = problem.wind(around);
  gpu_.wait(staging.stream);
  std::ranges::copy(land.values(), static_cast<LandCell*>(staging.pinned_land.get()));
  gpu_.copy(staging.land.data(), staging.pinned_land.get(), land.values().size_bytes(), staging.stream);
  std::ranges::copy(*problem.fuels, static_cast<Fuel*>(staging.pinned_fuels.get()));
  gpu_.copy(staging.fuels.data(), staging.pinned_fuels.get(), fuel_table_bytes, staging.stream);
  FireEnvironment environment = problem.environment(wind);
  environment.fuels = staging.fuels.data();
  environment.wind = upload(environment.wind, staging);
  gpu_.launch(ComputeMetrics{environment,
                             {staging.land.data(), around},
                             problem.cell_per_tick_ms,
                             {staging.metrics.data(), around},
                             {staging.cell_flames.data(), around},
                             problem.spots(),
                             problem.landscape->grid().cell_m},
              {around}, staging.stream);
}

template <class Tick>
void GpuLinkStore<Tick>::build(TileKey key, GpuTileParts<Tick> parts, StagingBuffers& staging) {
  const SpreadProblem& problem = problems_[key.scenario];
  const Box cells = storage_tiling.cells_of(Cell{key.column, key.row});
  const Box around = cells.grown(longest_link);
  compute_metrics(key.scenario, around, staging);
  const StencilTables tables{stencils_.data(), shapes_.data(), pieces_.data()};
  gpu_.launch(BuildLinks<Tick>{{staging.metrics.data(), around},
                               tables,
                               problem.duration_ticks(),
                               cells,
                               parts,
                               {staging.cell_flames.data(), around}},
              {{0, 0, max_links, gpu_tile_cells}}, staging.stream);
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
  for (int layer = 0; layer < layers_; ++layer)
    take(parts.layers + std::int64_t{layer} * gpu_tile_cells, tally_.layers[layer]);
  drained_();
}

template <class Tick>
void GpuLinkStore<Tick>::drain() {
  for (auto& [key, held] : tiles_) drain_tile(key, held.parts());
}

template class GpuLinkStore<std::uint16_t>;
template class GpuLinkStore<std::uint32_t>;

}  // namespace burnscape
