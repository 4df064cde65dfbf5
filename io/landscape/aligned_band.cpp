#include "io/landscape/aligned_band.hpp"

#include <gdal_utils.h>

#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

/// Runs one of GDAL's utilities, whose options are made and freed by functions of their own.
template <class Options, class Run>
GDALDataset* run_utility(Options* options, void (*free_options)(Options*), Run run) {
  const std::unique_ptr<Options, void (*)(Options*)> owner(options, free_options);
  return GDALDataset::FromHandle(run(options));
}

}  // namespace

/// A band whose blocks come from a function. An exception must not pass through GDAL, so the band keeps it.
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

/// The raster that is warped. A VRT gives it its place, as GDAL's versions differ in how a dataset states
/// that.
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
  source_->placed.reset(
      run_utility(GDALTranslateOptionsNew(words.List(), nullptr), GDALTranslateOptionsFree,
                  [&](auto* options) { return GDALTranslate("", source_.get(), options, nullptr); }));
  if (!source_->placed) refuse_file(file_, " cannot be read (", gdal_error(), "); export it as a GeoTIFF");
  const bool reprojects = !shares_crs(grid, frame.crs);
  source_->placed->SetGeoTransform(std::array(frame.transform).data());
  source_->placed->SetSpatialRef(reprojects ? &frame.crs : nullptr);

  const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
  words.Assign(CSLTokenizeString(concat("-of VRT -ot Float64 -dstnodata nan -ovr NONE -novshift -r ", method,
                                        " -ts ", grid.columns, " ", grid.rows, " -te")
                                     .c_str()));
  for (const double edge : {grid.north_west.x, south_east.y, south_east.x, grid.north_west.y})
    words.AddString(CPLSPrintf("%.17g", edge));
  if (reprojects) words.AddString("-t_srs").AddString(grid.crs_wkt.c_str());
  GDALDatasetH handle = source_->placed.get();
  warped_.reset(
      run_utility(GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree,
                  [&](auto* options) { return GDALWarp("", nullptr, 1, &handle, options, nullptr); }));
  if (!warped_)
    refuse_file(file_, " cannot be resampled to the landscape (", gdal_error(), "); check its CRS");
}

/// Each dataset refers to the one before it, so they close in reverse.
AlignedBand::~AlignedBand() {
  warped_.reset();
  source_->placed.reset();
}

Raster<double> AlignedBand::read(Box box) const try {
  return read_box(*warped_->GetRasterBand(1), box, file_);
} catch (const ExpectedError&) {
  source_->band->rethrow_failure();
  throw;
}

}  // namespace burnscape
