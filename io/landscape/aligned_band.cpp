#include "io/landscape/aligned_band.hpp"

#include <gdal_utils.h>

#include "io/text/text_file.hpp"

namespace burnscape {

AlignedBand::AlignedBand(GDALDataset& raster, const RasterFrame& frame, int band, const Grid& grid,
                         const char* method, const InputFile& file) {
  GDALRasterBand& source = *raster.GetRasterBand(band);
  CPLStringList choice(CSLTokenizeString(concat("-of VRT -colorinterp gray -b ", band).c_str()));
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> choosing(
      GDALTranslateOptionsNew(choice.List(), nullptr), GDALTranslateOptionsFree);
  single_.reset(GDALDataset::FromHandle(GDALTranslate("", &raster, choosing.get(), nullptr)));
  if (!single_) refuse_file(file, " cannot be read (", gdal_error(), "); export it as a GeoTIFF");
  const bool reprojects = !shares_crs(grid, frame.crs);
  single_->SetGeoTransform(std::array(frame.transform).data());
  single_->SetSpatialRef(reprojects ? &frame.crs : nullptr);

  const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
  CPLStringList words(CSLTokenizeString(concat("-of VRT -ot Float64 -dstnodata nan -ovr NONE -novshift -r ",
                                               method, " -ts ", grid.columns, " ", grid.rows, " -te")
                                            .c_str()));
  for (const double edge : {grid.north_west.x, south_east.y, south_east.x, grid.north_west.y})
    words.AddString(CPLSPrintf("%.17g", edge));
  if (reprojects) words.AddString("-t_srs").AddString(grid.crs_wkt.c_str());
  if (!no_data_of(source) && GDALDataTypeIsSigned(source.GetRasterDataType()) != 0)
    words.AddString("-srcnodata").AddString("-9999");
  const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
      GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree);
  GDALDatasetH handle = single_.get();
  warped_.reset(GDALDataset::FromHandle(GDALWarp("", nullptr, 1, &handle, options.get(), nullptr)));
  if (!warped_)
    refuse_file(file, " cannot be resampled to the landscape (", gdal_error(), "); check its CRS");
  this->band().SetScale(source.GetScale());
  this->band().SetOffset(source.GetOffset());
}

}  // namespace burnscape
