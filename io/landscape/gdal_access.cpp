#include "io/landscape/gdal_access.hpp"

#include <filesystem>
#include <mutex>
#include <set>

#include <cpl_http.h>

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// Returns GDAL's paths to the members of a zip archive that hold data, and not only its metadata.
std::vector<std::string> members_of(const InputFile& archive, unsigned kind) {
  const std::set<std::string> rasters{".tif", ".tiff", ".lcp", ".asc", ".img", ".bil", ".hgt"};
  const std::set<std::string> vectors{".shp", ".gpkg", ".geojson", ".kml", ".gdb", ".gml", ".fgb"};
  const std::string root = "/vsizip/" + fs::absolute(archive.path).string();
  const CPLStringList entries(VSIReadDirRecursive(root.c_str()));
  std::vector<std::string> members;
  for (int index = 0; index < entries.size(); ++index) {
    std::string entry = entries[index];
    if (entry.ends_with('/')) entry.pop_back();
    // macOS adds a file of attributes, named ._NAME, for each member.
    if ((kind == GDAL_OF_RASTER ? rasters : vectors).contains(extension_of({entry})) &&
        !fs::path(entry).filename().string().starts_with("._"))
      members.push_back(fmt::format("{}/{}", root, entry));
  }
  std::ranges::sort(members);
  return members;
}

/// Returns GDAL's paths to the variables of a netCDF file, or to the subdatasets of any other.
std::vector<std::string> subdatasets_of(GDALDataset& dataset) {
  std::vector<std::string> paths;
  CSLConstList listed = dataset.GetMetadata("SUBDATASETS");
  while (const char* path =
             CSLFetchNameValue(listed, fmt::format("SUBDATASET_{}_NAME", paths.size() + 1).c_str()))
    paths.emplace_back(path);
  return paths;
}

GDALDatasetUniquePtr copy_to_memory(const Grid& grid, GDALDataType type, void* values, GDALDataType given) {
  GDALDatasetUniquePtr raster(
      GetGDALDriverManager()->GetDriverByName("MEM")->Create("", grid.columns, grid.rows, 1, type, nullptr));
  if (!raster || raster->GetRasterBand(1)->RasterIO(GF_Write, 0, 0, grid.columns, grid.rows, values,
                                                    grid.columns, grid.rows, given, 0, 0, nullptr) != CE_None)
    throw std::bad_alloc();
  raster->SetGeoTransform(geotransform_of(grid).data());
  return raster;
}

bool gdal_is_shared = false;

}  // namespace

void share_gdal() { gdal_is_shared = true; }

std::string take_string(char* owned) {
  std::string text = owned != nullptr ? owned : "";
  CPLFree(owned);
  return text;
}

void prepare_gdal() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (!gdal_is_shared) CPLSetErrorHandler(CPLQuietErrorHandler);
    // GDAL 3.9 and later would warp a large read as one piece, and a cell would depend on the box read.
    CPLSetConfigOption("GDAL_VRT_WARP_USE_DATASET_RASTERIO", "NO");
    // Conda's PROJ may download datum grids, which would make coordinates depend on the network.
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
    // GDAL 3.9 and later load a plug-in such as netCDF on first use, which would let it open files again.
    if (driver.GetMetadataItem("IS_NON_LOADED_PLUGIN") != nullptr) drivers.DeregisterDriver(&driver);
    driver.pfnOpen = nullptr;
    driver.pfnOpenWithDriverArg = nullptr;
  }
  // This turns off .aux.xml sidecars, which can name any file as an overview.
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
  if (!gdal_is_shared) GDALSetCacheMax64(static_cast<GIntBig>(bytes));
}

std::string gdal_error() {
  std::string message = CPLGetLastErrorMsg();
  std::ranges::replace(message, '\n', ' ');
  return message.empty() ? "no reason given" : message;
}

GDALDatasetUniquePtr open_dataset(const InputFile& file, unsigned kind, const std::string& part) {
  prepare_gdal();
  require_file(file);
  CPLErrorReset();
  const std::string& path = part.empty() ? file.path : part;
  GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), kind | GDAL_OF_VERBOSE_ERROR));
  if (!dataset)
    throw FileError(file,
                    " cannot be opened as a {} ({}); if it is truncated or damaged, copy or export it again",
                    kind == GDAL_OF_RASTER ? "raster" : "vector file", gdal_error());
  return dataset;
}

std::vector<DatasetPart> open_parts(const InputFile& file, unsigned kind) {
  prepare_gdal();
  require_file(file);
  const bool is_archive = is_among(extension_of(file), {".zip", ".kmz"});
  std::vector<std::string> paths;
  if (is_archive) {
    paths = members_of(file, kind);
    if (paths.empty())
      throw FileError(
          file, " is a damaged archive, or holds no {}; download it again, or unpack it and name the file",
          kind == GDAL_OF_RASTER ? "raster" : "vector file");
  } else {
    std::shared_ptr<GDALDataset> whole = open_dataset(file, kind);
    if (kind == GDAL_OF_RASTER && whole->GetRasterCount() == 0) paths = subdatasets_of(*whole);
    if (paths.empty()) return {{"", std::move(whole)}};
  }
  if (constexpr std::size_t max_parts = 200; paths.size() > max_parts)
    throw FileError(file, " holds more than the limit of {} datasets; extract those that you need",
                    max_parts);
  std::vector<DatasetPart> parts;
  for (const std::string& path : paths) {
    const std::string name =
        is_archive ? fs::path(path).stem().string() : path.substr(path.find_last_of(":/") + 1);
    parts.push_back({name, open_dataset(file, kind, path)});
  }
  return parts;
}

Raster<double> read_box(GDALRasterBand& band, Box box, const InputFile& file) {
  Raster<double> values(box);
  if (band.RasterIO(GF_Read, box.west, box.north, box.width(), box.height(), values.values().data(),
                    box.width(), box.height(), GDT_Float64, 0, 0, nullptr) != CE_None)
    throw FileError(file, " is truncated or damaged ({}); copy or export it again", gdal_error());
  return values;
}

GDALDatasetUniquePtr in_memory(const Grid& grid, GDALDataType type, std::span<float> values) {
  return copy_to_memory(grid, type, values.data(), GDT_Float32);
}

GDALDatasetUniquePtr in_memory(const Grid& grid, std::span<const double> values) {
  // GDAL takes one pointer for reading and for writing, and here only reads from it.
  return copy_to_memory(grid, GDT_Float64, const_cast<double*>(values.data()), GDT_Float64);
}

}  // namespace burnscape
