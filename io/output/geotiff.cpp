#include "io/output/geotiff.hpp"

namespace burnscape {
namespace {

template <class Value>
constexpr GDALDataType gdal_type = std::is_same_v<Value, float> ? GDT_Float32 : GDT_UInt32;

[[noreturn]] void cannot_write(const std::filesystem::path& path) {
  give_up("cannot write ", path.string(), " (", gdal_error(), ")");
}

}  // namespace

template <class Value>
GeoTiff<Value>::GeoTiff(const std::filesystem::path& path, const Grid& grid, int bands) : path_(path) {
  constexpr bool is_float = std::is_same_v<Value, float>;
  prepare_gdal();
  CPLStringList options;
  for (const char* option : {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=3", "BIGTIFF=IF_SAFER",
                             "INTERLEAVE=BAND", is_float ? "PREDICTOR=1" : "PREDICTOR=2"}) {
    options.AddString(option);
  }
  dataset_.reset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      path.c_str(), grid.columns, grid.rows, bands, gdal_type<Value>, options.List()));
  if (!dataset_) cannot_write(path_);
  std::array<double, 6> transform = geotransform_of(grid);
  dataset_->SetGeoTransform(transform.data());
  if (!grid.crs_wkt.empty()) dataset_->SetProjection(grid.crs_wkt.c_str());
  dataset_->GetRasterBand(1)->SetNoDataValue(is_float ? double{no_data_value} : double{no_data_count});
}

template <class Value>
void GeoTiff<Value>::describe(const std::string& name, const std::string& unit, int band) {
  dataset_->GetRasterBand(band)->SetDescription(name.c_str());
  if (!unit.empty()) dataset_->GetRasterBand(band)->SetUnitType(unit.c_str());
}

template <class Value>
void GeoTiff<Value>::write(const Raster<Value>& values, int band) {
  const Box box = values.box();
  if (box.empty()) return;
  // GDAL has one signature for reading and writing.
  auto* source = const_cast<Value*>(values.values().data());
  if (dataset_->GetRasterBand(band)->RasterIO(GF_Write, box.west, box.north, box.width(), box.height(),
                                              source, box.width(), box.height(), gdal_type<Value>, 0, 0,
                                              nullptr) != CE_None) {
    cannot_write(path_);
  }
}

template <class Value>
void GeoTiff<Value>::close() {
  CPLErrorReset();
  dataset_.reset();
  if (CPLGetLastErrorType() >= CE_Failure) cannot_write(path_);
}

template class GeoTiff<float>;
template class GeoTiff<std::uint32_t>;

void write_arrival_times(const std::filesystem::path& path, const Grid& grid,
                         const std::vector<ArrivalTimes>& fires) {
  GeoTiff<float> file(path, grid, static_cast<int>(fires.size()));
  for (int band = 1; band <= std::ssize(fires); ++band) file.describe(concat("fire ", band - 1), "min", band);
  // The driver fills what is never written with nodata.
  for (int band = 1; band <= std::ssize(fires); ++band) file.write(fires[band - 1].minutes, band);
  file.close();
}

}  // namespace burnscape
