#include "io/landscape/aligned_band.hpp"

#include <gdal_utils.h>

namespace burnscape {

/// A ComputedBand gets its blocks from a function. It stores any exception, which must not cross GDAL.
class ComputedBand final : public GDALRasterBand {
 public:
  ComputedBand(AlignedBand::Pixels pixels, Box extent) : pixels_(std::move(pixels)), extent_(extent) {
    eDataType = GDT_Float64;
    nBlockXSize = nBlockYSize = blocks.side;
  }

  double GetNoDataValue(int* is_declared) override {
    if (is_declared != nullptr) *is_declared = 1;
    return std::numeric_limits<double>::quiet_NaN();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr Tiling blocks{128};

  CPLErr IReadBlock(int column, int row, void* memory) override try {
    Raster<double> block(blocks.cells_of(Cell{column, row}));
    block.paste(pixels_(intersection(block.box(), extent_)));
    std::ranges::copy(block.values(), static_cast<double*>(memory));
    return CE_None;
  } catch (...) {
    failure_ = std::current_exception();
    return CE_Failure;
  }

  AlignedBand::Pixels pixels_;
  Box extent_;
  std::exception_ptr failure_;
};

/// Source is the raster to warp. The VRT `placed` georeferences it, as GDAL's versions differ in how a
/// dataset of its own would.
class AlignedBand::Source final : public GDALDataset {
 public:
  Source(Pixels pixels, Box extent) : band(new ComputedBand(std::move(pixels), extent)) {
    nRasterXSize = extent.width();
    nRasterYSize = extent.height();
    SetBand(1, band);
  }

  ComputedBand* band;  ///< The dataset owns it.
  GDALDatasetUniquePtr placed;
};

AlignedBand::AlignedBand(Pixels pixels, const RasterFrame& frame, const Grid& grid, const char* method,
                         InputFile file)
    : file_(std::move(file)), source_(std::make_unique<Source>(std::move(pixels), frame.pixels)) {
  CPLStringList words(CSLTokenizeString("-of VRT -b 1"));
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> translate(
      GDALTranslateOptionsNew(words.List(), nullptr), GDALTranslateOptionsFree);
  source_->placed.reset(GDALDataset::FromHandle(GDALTranslate("", source_.get(), translate.get(), nullptr)));
  if (!source_->placed) throw FileError(file_, " cannot be read ({}); export it as a GeoTIFF", gdal_error());
  const bool reprojects = !shares_crs(grid, frame.crs);
  source_->placed->SetGeoTransform(std::array(frame.transform).data());
  source_->placed->SetSpatialRef(reprojects ? &frame.crs : nullptr);

  const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
  words.Assign(CSLTokenizeString("-of VRT -ot Float64 -dstnodata nan -ovr NONE -novshift"));
  words.AddString("-r").AddString(method).AddString("-ts");
  for (const int cells : {grid.columns, grid.rows}) words.AddString(CPLSPrintf("%d", cells));
  words.AddString("-te");
  for (const double edge : {grid.north_west.x, south_east.y, south_east.x, grid.north_west.y})
    words.AddString(CPLSPrintf("%.17g", edge));
  if (reprojects) words.AddString("-t_srs").AddString(grid.crs_wkt.c_str());
  GDALDatasetH handle = source_->placed.get();
  const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> warp(
      GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree);
  warped_.reset(GDALDataset::FromHandle(GDALWarp("", nullptr, 1, &handle, warp.get(), nullptr)));
  if (!warped_)
    throw FileError(file_, " cannot be resampled to the landscape ({}); check its CRS", gdal_error());
}

/// Each dataset refers to the one made before it. The order of the members closes them in reverse.
AlignedBand::~AlignedBand() = default;

Raster<double> AlignedBand::read(Box box) const try {
  return read_box(*warped_->GetRasterBand(1), box, file_);
} catch (const ExpectedError&) {
  source_->band->rethrow_failure();
  throw;
}

}  // namespace burnscape
