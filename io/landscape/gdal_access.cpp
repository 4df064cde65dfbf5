#include "io/landscape/gdal_access.hpp"

#include <cpl_http.h>
#include <cmath>
#include <mutex>
#include <set>

namespace burnscape {
std::string wkt_of(const OGRSpatialReference& crs) {
  char* exported = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2_2019", nullptr};
  crs.exportToWkt(&exported, options.data());
  return take_string(exported);
}

std::string take_string(char* owned) {
  std::string text = owned != nullptr ? owned : "";
  CPLFree(owned);
  return text;
}

void prepare_gdal() {
  static std::once_flag once;
  std::call_once(once, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    // GDAL 3.9 and later would warp a large read as one piece, and a cell would depend on the box read.
    CPLSetConfigOption("GDAL_VRT_WARP_USE_DATASET_RASTERIO", "NO");
    // Conda lets PROJ download datum grids, with which a place would depend on the network.
    OSRSetPROJEnableNetwork(0);
    GDALAllRegister();
  });
}

void confine_gdal() {
  prepare_gdal();
  const std::set<std::string> readable{"GTiff", "LCP", "AAIGrid", "ESRI Shapefile", "GPKG", "GeoJSON"};
  GDALDriverManager& drivers = *GetGDALDriverManager();
  for (int index = drivers.GetDriverCount() - 1; index >= 0; --index) {
    GDALDriver& driver = *drivers.GetDriver(index);
    if (readable.contains(driver.GetDescription())) continue;
    // From 3.9 a plug-in, such as netCDF's, is loaded on first use, and would bring its own way to open
    // files.
    if (driver.GetMetadataItem("IS_NON_LOADED_PLUGIN") != nullptr) drivers.DeregisterDriver(&driver);
    driver.pfnOpen = nullptr;
    driver.pfnOpenWithDriverArg = nullptr;
  }
  // An .aux.xml can name any file as an overview.
  CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
  CPLHTTPSetFetchCallback(
      [](const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*, void*) {
        auto* refusal = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
        refusal->nStatus = 1;
        return refusal;
      },
      nullptr);
}

void limit_raster_cache(std::size_t bytes) {
  prepare_gdal();
  GDALSetCacheMax64(static_cast<GIntBig>(bytes));
}

std::string gdal_error() {
  std::string message = CPLGetLastErrorMsg();
  std::ranges::replace(message, '\n', ' ');
  return message.empty() ? "no reason given" : message;
}

GDALDatasetUniquePtr open_dataset(const InputFile& file, unsigned kind) {
  prepare_gdal();
  require_file(file);
  return open_within(file, file.path, kind);
}

GDALDatasetUniquePtr open_within(const InputFile& file, const std::string& path, unsigned kind) {
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), kind | GDAL_OF_VERBOSE_ERROR));
  if (!dataset) {
    refuse_file(file, " cannot be opened as a ", kind == GDAL_OF_RASTER ? "raster" : "vector file", " (",
                gdal_error(), "); if it is truncated or damaged, copy or export it again");
  }
  return dataset;
}

Raster<double> read_box(GDALRasterBand& band, Box box, const InputFile& file) {
  Raster<double> values(box);
  if (band.RasterIO(GF_Read, box.west, box.north, box.width(), box.height(), values.values().data(),
                    box.width(), box.height(), GDT_Float64, 0, 0, nullptr) != CE_None) {
    refuse_file(file, " is truncated or damaged (", gdal_error(), "); copy or export it again");
  }
  return values;
}

std::optional<double> no_data_of(GDALRasterBand& band) {
  int declared = 0;
  const double value = band.GetNoDataValue(&declared);
  if (declared == 0) return std::nullopt;
  return GDALAdjustValueToDataType(band.GetRasterDataType(), value, nullptr, nullptr);
}

OGRSpatialReference crs_stated_by(GDALDataset& raster) {
  if (const OGRSpatialReference* own = raster.GetSpatialRef()) return *own;
  OGRSpatialReference crs;
  for (const char* axis : {"lon#units", "longitude#units", "x#units"}) {
    const char* unit = raster.GetMetadataItem(axis);
    if (unit != nullptr && std::string_view(unit).starts_with("degree")) crs.SetWellKnownGeogCS("CRS84");
  }
  return crs;
}

OGRSpatialReference crs_of(const Grid& grid) {
  OGRSpatialReference crs;
  if (!grid.crs_wkt.empty()) crs.importFromWkt(grid.crs_wkt.c_str());
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

std::array<double, 6> geotransform_of(const Grid& grid) {
  return {grid.north_west.x, grid.cell_m, 0, grid.north_west.y, 0, -grid.cell_m};
}

Transformation transformation(const OGRSpatialReference& from, const OGRSpatialReference& to) {
  prepare_gdal();
  return Transformation(OGRCreateCoordinateTransformation(&from, &to));
}

bool shares_crs(const Grid& grid, const OGRSpatialReference& crs) {
  if (grid.crs_wkt.empty() || crs.IsEmpty() || crs.IsLocal() != 0 || wkt_of(crs) == grid.crs_wkt) return true;
  // Two spellings of one CRS leave a point where it was.
  const Transformation transform = transformation(crs_of(grid), crs);
  Vec2 moved = grid.north_west;
  return transform && transform->Transform(1, &moved.x, &moved.y) != 0 &&
         length(moved - grid.north_west) < 0.1 * grid.cell_m;
}

Transformation from_degrees(const Grid& grid, const InputFile& file, const char* datum) {
  OGRSpatialReference degrees;
  degrees.SetWellKnownGeogCS(datum);
  degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  Transformation result = grid.crs_wkt.empty() ? nullptr : transformation(degrees, crs_of(grid));
  if (!result)
    refuse_file(
        file,
        " is in degrees, but the landscape states no CRS; give x and y, or add a .prj to the landscape");
  return result;
}

double longitude_near(double middle_deg, double longitude_deg) {
  return longitude_deg + 360 * std::round((middle_deg - longitude_deg) / 360);
}

OGRSpatialReference stated_crs_of(const Grid& grid, Vec2 point) {
  const OGRSpatialReference stated = crs_of({.crs_wkt = grid.stated_crs_wkt});
  const bool cannot_be_degrees =
      stated.IsGeographic() != 0 && (std::fabs(point.x) > 360 || std::fabs(point.y) > 90);
  return stated.IsEmpty() || cannot_be_degrees ? crs_of(grid) : stated;
}

Transformation from_stated(const Grid& grid, Vec2 point) {
  if (!grid.stated_crs_wkt.empty()) return transformation(stated_crs_of(grid, point), crs_of(grid));
  if (grid.stated_unit_m == 1) return nullptr;
  OGRCoordinateTransformationOptions scaling;
  scaling.SetCoordinateOperation(
      concat("+proj=affine +s11=", grid.stated_unit_m, " +s22=", grid.stated_unit_m).c_str(), false);
  return Transformation(OGRCreateCoordinateTransformation(nullptr, nullptr, scaling));
}

OGRSpatialReference geographic_base(const OGRSpatialReference& projected) {
  OGRSpatialReference base;
  base.CopyGeogCSFrom(&projected);
  base.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return base;
}

GDALDatasetUniquePtr in_memory(const Grid& grid, GDALDataType type, std::span<float> values) {
  GDALDatasetUniquePtr raster(
      GetGDALDriverManager()->GetDriverByName("MEM")->Create("", grid.columns, grid.rows, 1, type, nullptr));
  if (!raster ||
      raster->GetRasterBand(1)->RasterIO(GF_Write, 0, 0, grid.columns, grid.rows, values.data(), grid.columns,
                                         grid.rows, GDT_Float32, 0, 0, nullptr) != CE_None)
    throw std::bad_alloc();
  raster->SetGeoTransform(geotransform_of(grid).data());
  return raster;
}

}  // namespace burnscape
