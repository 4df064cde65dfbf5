#include "io/landscape/input_watch.hpp"

#include <sys/stat.h>

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// Returns a file's size and its inode's change time. The modification time can survive a copy.
InputWatch::Stamp InputWatch::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void InputWatch::add(const InputFile& file, unsigned kind) {
  if (file.path.empty() || !is_allowed(file.path) ||
      !stamps_.try_emplace(file.path, stamp_of(file.path)).second)
    return;
  // A GeoTIFF or an LCP is one file of values, and listing its sidecars would read its CRS a second time.
  if (extension_of(file).starts_with(".tif") || extension_of(file) == ".lcp") return;
  prepare_gdal();
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(file.path.c_str(), kind));
  const CPLStringList paths(dataset ? dataset->GetFileList() : nullptr);
  for (int index = 0; index < paths.size(); ++index) {
    // A GIS writes statistics (.xml) and pyramids (.ovr) beside any raster it shows, so those are ignored.
    const InputFile part{paths[index]};
    const std::string extension = extension_of(part);
    if (extension == ".vrt") add(part, kind);
    if (extension != ".xml" && extension != ".ovr") add(part.path);
  }
}

bool InputWatch::has_changed() const {
  return std::ranges::any_of(stamps_,
                             [](const auto& known) { return stamp_of(known.first) != known.second; });
}

void InputWatch::require_unchanged() const {
  for (const auto& [path, stamp] : stamps_) {
    if (stamp_of(path) != stamp)
      throw RunError(
          fmt::format("{} changed while it was in use, so nothing made from it since is kept; run again once "
                      "it is in place",
                      path));
  }
}

}  // namespace burnscape
