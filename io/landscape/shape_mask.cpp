#include "io/landscape/shape_mask.hpp"

namespace burnscape {

ShapeMask::ShapeMask(const InputFile& file, Grid grid, Coverage coverage, const std::string& where,
                     Observer& observer)
    : grid_(std::move(grid)),
      coverage_(coverage),
      layers_(layers_on_grid(file, grid_, observer)),
      tiles_(cached_tiles, [this](Cell tile, int /*layer*/) { return build(tile); }) {
  if (layers_.empty())
    throw FileError(file, " holds no shapes; give lines or polygons, as in a GeoPackage or a shapefile");
  if (where.empty()) return;
  for (LayerOnGrid& layer : layers_) layer.keep_only(where);
  if (std::ranges::none_of(layers_, [](LayerOnGrid& layer) { return layer.next() != nullptr; }))
    throw FileError(file, " has no feature for which {}; check `where`", where);
}

bool ShapeMask::meets_grid() {
  const std::scoped_lock lock(reading_);
  for (LayerOnGrid& layer : layers_) {
    layer.restrict_to(grid_);
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      const OGRGeometry* shape = feature->GetGeometryRef();
      if (shape != nullptr && !intersection(cells_around(*shape, grid_), grid_.box()).empty()) return true;
    }
  }
  return false;
}

Raster<std::uint8_t> ShapeMask::build(Cell tile) {
  const Box box = storage_tiling.cells_of(tile);
  const std::scoped_lock lock(reading_);
  std::vector<std::unique_ptr<OGRGeometry>> owned;
  std::vector<OGRGeometry*> by_touch;
  std::vector<OGRGeometry*> by_centre;
  for (LayerOnGrid& layer : layers_) {
    layer.restrict_to(grid_.part(box));
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      if (const OGRGeometry* shape = feature->GetGeometryRef())
        (coverage_ == Coverage::centres && shape->getDimension() == 2 ? by_centre : by_touch)
            .push_back(owned.emplace_back(shape->getLinearGeometry()).get());
    }
  }
  if (owned.empty()) return {};
  Raster<std::uint8_t> covered = rasterise(by_touch, grid_, box);
  std::ranges::transform(covered.values(), rasterise(by_centre, grid_, box, Coverage::centres).values(),
                         covered.values().begin(), std::bit_or<>());
  return covered;
}

Raster<std::uint8_t> ShapeMask::read(Box box) {
  Raster<std::uint8_t> covered;
  for_each_cell(storage_tiling.tiles_over(box), [&](Cell place) {
    const std::shared_ptr<const Raster<std::uint8_t>> tile = tiles_.get(place);
    if (!tile->box().empty() && covered.box().empty()) covered = Raster<std::uint8_t>(box);
    covered.paste(*tile);
  });
  return covered;
}

}  // namespace burnscape
