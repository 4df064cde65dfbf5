#include "solvers/spread/gpu_link_store.hpp"

#include "kernels/spread/stencil_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t read_side = gpu_tile_side + 2 * longest_link;
constexpr std::size_t read_cells = read_side * read_side;

}  // namespace

template <class Tick>
GpuLinkStore<Tick>::GpuLinkStore(Gpu& gpu, const SpreadProblems& problems, SumLayers layers,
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
      staging_{GpuMetrics(gpu, Stream::main, read_cells, with_flame_params_),
               GpuMetrics(gpu, Stream::side, read_cells, with_flame_params_)} {}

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
  for (const GpuMetrics& staging : staging_) gpu_.wait(staging.stream());
}

template <class Tick>
void GpuLinkStore<Tick>::build(TileKey key, GpuTileParts<Tick> parts, GpuMetrics& staging) {
  const SpreadProblem longest = problems_[key.scenario];
  const SpreadProblem problem = longest.under(longest.conditions);
  const Box cells = storage_tiling.cells_of(Cell{key.column, key.row});
  staging.load(problem.landscape->read(cells.grown(longest_link)));
  staging.compute(problem);
  const StencilTables tables{stencils_.data(), shapes_.data(), pieces_.data()};
  const std::uint32_t limit =
      std::min<std::uint32_t>(problem.duration_ticks(), std::numeric_limits<Tick>::max() - 1);
  gpu_.launch(BuildLinks<Tick>{staging.metrics(), tables, problem.acceleration, limit, cells, parts,
                               staging.flames()},
              {{0, 0, max_links, gpu_tile_cells}}, staging.stream());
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
