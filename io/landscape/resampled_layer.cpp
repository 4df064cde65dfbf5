#include "io/landscape/resampled_layer.hpp"

namespace burnscape {
ResampledLayer::ResampledLayer(InputFile file, const Grid& grid, Kind kind, int periods)
    : file_(std::move(file)),
      source_(open_dataset(file_, GDAL_OF_RASTER)),
      frame_(frame_beside(grid, *source_, file_)),
      grid_(grid),
      kind_(kind),
      tiles_(cached_tiles, [this](Cell tile, int band) { return build(tile, band); }) {
  if (bands() != 1 && bands() != periods)
    refuse_file(file_, " has ", counted(bands(), "band"), "; give it 1",
                periods > 1 ? ", or one for each of the weather's " + counted(periods, "row") : "");
}

Raster<double> ResampledLayer::build(Cell tile, int band) {
  const std::scoped_lock lock(reading_);
  if (!aligned_ || aligned_band_ != band)
    aligned_ = std::make_unique<AlignedBand>(
        *source_, frame_, band + 1, grid_,
        kind_ == Kind::classes || frame_.coincides_with(grid_) ? "near" : "average", file_);
  aligned_band_ = band;
  GDALRasterBand& values = aligned_->band();
  Raster<double> result = read_box(values, intersection(storage_tiling.cells_of(tile), grid_.box()), file_);
  std::ranges::transform(result.values(), result.values().begin(),
                         [scale = values.GetScale(), offset = values.GetOffset()](double value) {
                           return value * scale + offset;
                         });
  return result;
}

Raster<double> ResampledLayer::read(Box box, int band) {
  Raster<double> values(box);
  for_each_cell(storage_tiling.tiles_over(box),
                [&](Cell tile) { values.paste(*tiles_.get(tile, bands() > 1 ? band : 0)); });
  return values;
}

}  // namespace burnscape
