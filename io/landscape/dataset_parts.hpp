#pragma once

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// A dataset that a file holds: the file itself, a member of a zip archive, or a netCDF variable.
struct Part {
  std::string name;  ///< Empty for the file itself.
  std::shared_ptr<GDALDataset> dataset;
};

/// Opens every dataset of a kind, GDAL_OF_RASTER or GDAL_OF_VECTOR, that a file holds. There is at least one.
std::vector<Part> open_parts(const InputFile& file, unsigned kind);

}  // namespace burnscape
