#include "io/landscape/resampled_layer.hpp"

namespace burnscape {

ResampledLayer::ResampledLayer(InputFile file, const Grid& grid, Kind kind, int periods)
    : file_(std::move(file)),
      bands_(chosen_bands_of(file_)),
      frame_(frame_beside(grid, bands_.front().dataset(), file_)),
      grid_(grid),
      kind_(kind),
      tiles_(cached_tiles, [this](Cell tile, int band) { return build(tile, band); }) {
  if ((bands() != 1 && bands() != periods) || &bands_.front().dataset() != &bands_.back().dataset())
    throw FileError(file_, " has {}; give it 1{}, or choose among {} as in {{file: FILE, layer: NAME}}",
                    counted(bands(), "band"),
                    periods > 1 ? ", or one for each of the weather's " + counted(periods, "row") : "",
                    list_of(bands_));
}

Raster<double> ResampledLayer::build(Cell tile, int band) {
  const std::scoped_lock lock(reading_);
  const InputBand& source = bands_[band];
  // A sum of stored numbers cannot be unpacked, so totals are unpacked before they are summed.
  const bool sums = kind_ == Kind::totals || kind_ == Kind::pixels;
  const auto pixels = [&source, kind = kind_](Box box) {
    if (kind == Kind::pixels) return Raster<double>(box, 1);
    return kind == Kind::totals ? source.unpacked(source.read(box)) : source.read(box);
  };
  if (!aligned_ || aligned_band_ != band)
    aligned_ = std::make_unique<AlignedBand>(pixels, frame_, grid_,
                                             kind_ == Kind::classes || frame_.coincides_with(grid_) ? "near"
                                             : sums                                                 ? "sum"
                                                    : "average",
                                             file_);
  aligned_band_ = band;
  Raster<double> values = aligned_->read(intersection(storage_tiling.cells_of(tile), grid_.box()));
  return sums ? values : source.unpacked(std::move(values));
}

Raster<double> ResampledLayer::read(Box box, int band) {
  Raster<double> values(box);
  for_each_cell(storage_tiling.tiles_over(box),
                [&](Cell tile) { values.paste(*tiles_.get(tile, bands() > 1 ? band : 0)); });
  return values;
}

}  // namespace burnscape
