#include "io/landscape/barriers.hpp"

namespace burnscape {

Barriers::Barriers(const InputFile& file, Grid grid, Observer& observer)
    : grid_(std::move(grid)),
      layers_(layers_on_grid(file, grid_, observer)),
      tiles_(cached_tiles, [this](Cell tile, int /*layer*/) { return build(tile); }) {
  if (layers_.empty())
    throw FileError(file, " holds no shapes; give lines or polygons, as in a GeoPackage or a shapefile");
  for (LayerOnGrid& layer : layers_) {
    layer.restrict_to(grid_);
    if (layer.next()) return;
  }
  observer.warn(file.path + " has no barrier on the landscape; check its CRS");
}

Raster<std::uint8_t> Barriers::build(Cell tile) {
  const Box box = storage_tiling.cells_of(tile);
  const std::scoped_lock lock(reading_);
  std::vector<std::unique_ptr<OGRGeometry>> owned;
  std::vector<OGRGeometry*> shapes;
  for (LayerOnGrid& layer : layers_) {
    layer.restrict_to(grid_.part(box));
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      if (const OGRGeometry* shape = feature->GetGeometryRef())
        shapes.push_back(owned.emplace_back(shape->getLinearGeometry()).get());
    }
  }
  return rasterise(shapes, grid_, box);
}

Raster<std::uint8_t> Barriers::read(Box box) {
  Raster<std::uint8_t> barred(box);
  for_each_cell(storage_tiling.tiles_over(box), [&](Cell tile) { barred.paste(*tiles_.get(tile)); });
  return barred;
}

}  // namespace burnscape
