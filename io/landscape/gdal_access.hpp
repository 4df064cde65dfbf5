#pragma once

#include "base/raster.hpp"
#include "io/landscape/projection.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {

/// Registers GDAL's drivers, once, and silences it: burnscape's own messages quote its errors.
void prepare_gdal();
/// Makes `prepare_gdal` and `limit_raster_cache` leave GDAL's error handler and cache as they are, for a
/// process in which others use GDAL too.
void share_gdal();
/// Restricts GDAL to formats that cannot name other files, and denies it the network.
void confine_gdal();
void limit_raster_cache(std::size_t bytes);

/// Returns GDAL's last error on this thread, on one line.
std::string gdal_error();

/// Opens a file as one dataset, or throws FileError. `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR.
/// If `part` is not empty, it is GDAL's own path to the part of the file to open.
GDALDatasetUniquePtr open_dataset(const InputFile& file, unsigned kind, const std::string& part = "");

/// A DatasetPart is a dataset that a file holds: the file itself, a member of a zip, or a netCDF variable.
struct DatasetPart {
  std::string name;  ///< Empty for the file itself.
  std::shared_ptr<GDALDataset> dataset;
};

/// Opens every dataset of a kind that a file holds. Throws FileError if there is none.
std::vector<DatasetPart> open_parts(const InputFile& file, unsigned kind);

/// Reads a box of a band's stored numbers. Throws FileError if the file is damaged.
Raster<double> read_box(GDALRasterBand& band, Box box, const InputFile& file);

/// Copies and frees a string that GDAL has allocated.
std::string take_string(char* owned);

/// Returns a raster in memory, with one band of `type` that holds a value for each cell of the grid.
GDALDatasetUniquePtr in_memory(const Grid& grid, GDALDataType type, std::span<float> values);
GDALDatasetUniquePtr in_memory(const Grid& grid, std::span<const double> values);

}  // namespace burnscape
