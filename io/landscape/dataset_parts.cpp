#include "io/landscape/dataset_parts.hpp"

#include <filesystem>
#include <set>

namespace burnscape {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_parts = 200;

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
      members.push_back(concat(root, "/", entry));
  }
  std::ranges::sort(members);
  return members;
}

/// Returns GDAL's paths to the variables of a netCDF file, or to the subdatasets of any other.
std::vector<std::string> subdatasets_of(GDALDataset& dataset) {
  std::vector<std::string> paths;
  CSLConstList listed = dataset.GetMetadata("SUBDATASETS");
  while (const char* path =
             CSLFetchNameValue(listed, concat("SUBDATASET_", paths.size() + 1, "_NAME").c_str()))
    paths.emplace_back(path);
  return paths;
}

}  // namespace

std::vector<Part> open_parts(const InputFile& file, unsigned kind) {
  prepare_gdal();
  require_file(file);
  const std::string extension = extension_of(file);
  const bool is_archive = extension == ".zip" || extension == ".kmz";
  std::vector<std::string> paths;
  if (is_archive) {
    paths = members_of(file, kind);
    if (paths.empty())
      refuse_file(file, " is a damaged archive, or holds no ",
                  kind == GDAL_OF_RASTER ? "raster" : "vector file",
                  "; download it again, or unpack it and name the file");
  } else {
    std::shared_ptr<GDALDataset> whole = open_dataset(file, kind);
    if (kind == GDAL_OF_RASTER && whole->GetRasterCount() == 0) paths = subdatasets_of(*whole);
    if (paths.empty()) return {{"", std::move(whole)}};
  }
  if (paths.size() > max_parts)
    refuse_file(file, " holds more than the limit of ", max_parts, " datasets; extract those that you need");
  std::vector<Part> parts;
  for (const std::string& path : paths) {
    const std::string name =
        is_archive ? fs::path(path).stem().string() : path.substr(path.find_last_of(":/") + 1);
    parts.push_back({name, open_within(file, path, kind)});
  }
  return parts;
}

}  // namespace burnscape
