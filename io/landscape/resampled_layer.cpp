#include "io/landscape/resampled_layer.hpp"

#include <gdal_utils.h>

namespace burnscape {
namespace {

GDALDatasetUniquePtr warp(GDALDataset& source, const InputFile& file, const Grid& grid,
                          ResampledLayer::Kind kind, int periods) {
  if (periods > 1 && source.GetRasterCount() != 1 && source.GetRasterCount() != periods)
    refuse_file(file, " has ", counted(source.GetRasterCount(), "band"),
                "; give it 1, or one for each of the weather's ", counted(periods, "row"));
  std::array<double, 6> transform{};
  if ((periods == 1 && source.GetRasterCount() != 1) || source.GetGeoTransform(transform.data()) != CE_None)
    refuse_file(file, " must have one georeferenced band; export it as a GeoTIFF");
  const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
  CPLStringList words(CSLTokenizeString("-of VRT -ot Float64 -dstnodata nan -ovr NONE -r"));
  words.AddString(kind == ResampledLayer::Kind::classes ? "near" : "average");
  words.AddString("-te");
  for (const double edge : {grid.north_west.x, south_east.y, south_east.x, grid.north_west.y})
    words.AddString(CPLSPrintf("%.17g", edge));
  words.AddString("-ts").AddString(concat(grid.columns).c_str()).AddString(concat(grid.rows).c_str());
  if (const OGRSpatialReference* crs = source.GetSpatialRef(); crs != nullptr && !shares_crs(grid, *crs))
    words.AddString("-t_srs").AddString(grid.crs_wkt.c_str());
  if (!no_data_of(*source.GetRasterBand(1)) &&
      GDALDataTypeIsSigned(source.GetRasterBand(1)->GetRasterDataType()) != 0)
    words.AddString("-srcnodata").AddString("-9999");
  const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
      GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree);
  GDALDatasetH handle = &source;
  GDALDatasetUniquePtr warped(
      GDALDataset::FromHandle(GDALWarp("", nullptr, 1, &handle, options.get(), nullptr)));
  if (!warped)
    refuse_file(file, " cannot be resampled to the landscape (", gdal_error(), "); do that with gdalwarp");
  return warped;
}

}  // namespace

ResampledLayer::ResampledLayer(InputFile file, const Grid& grid, Kind kind, int periods)
    : file_(std::move(file)),
      source_(open_dataset(file_, GDAL_OF_RASTER)),
      on_grid_(warp(*source_, file_, grid, kind, periods)),
      tiles_(cached_tiles, [this, whole = grid.box()](Cell tile, int band) {
        const std::scoped_lock lock(reading_);
        return read_box(*on_grid_->GetRasterBand(band + 1),
                        intersection(storage_tiling.cells_of(tile), whole), file_);
      }) {}

Raster<double> ResampledLayer::read(Box box, int band) {
  Raster<double> values(box);
  for_each_cell(storage_tiling.tiles_over(box),
                [&](Cell tile) { values.paste(*tiles_.get(tile, bands() > 1 ? band : 0)); });
  return values;
}

}  // namespace burnscape
