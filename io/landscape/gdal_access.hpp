#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <array>
#include <memory>

#include "base/grid.hpp"
#include "base/raster.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {

/// Registers GDAL's drivers and quiets it: its errors are reported in our own messages.
void prepare_gdal();

/// Leaves GDAL only formats that cannot name other files, and no network.
void confine_gdal();
void limit_raster_cache(std::size_t bytes);

/// GDAL's last error on this thread, on one line.
std::string gdal_error();

/// `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR.
GDALDatasetUniquePtr open_dataset(const InputFile& file, unsigned kind);
/// Opens a part of a file, by GDAL's own path to that part.
GDALDatasetUniquePtr open_within(const InputFile& file, const std::string& path, unsigned kind);

/// Refuses a file whose values cannot be read.
Raster<double> read_box(GDALRasterBand& band, Box box, const InputFile& file);

/// As it compares equal to the values that `read_box` gives.
std::optional<double> no_data_of(GDALRasterBand& band);

/// Returns the CRS that a raster states, or an empty one. CF's longitudes with no grid mapping are WGS 84's.
OGRSpatialReference crs_stated_by(GDALDataset& raster);

/// With easting or longitude first, whatever its authority says.
OGRSpatialReference crs_of(const Grid& grid);

std::string wkt_of(const OGRSpatialReference& crs);

std::array<double, 6> geotransform_of(const Grid& grid);

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;
/// Null when there is none.
Transformation transformation(const OGRSpatialReference& from, const OGRSpatialReference& to);

/// True also when either states none.
bool shares_crs(const Grid& grid, const OGRSpatialReference& crs);

/// Transforms a file's longitude and latitude to a grid. `datum` is one that GDAL knows by name, such as
/// NAD27. Refuses the file if the grid has no CRS.
Transformation from_degrees(const Grid& grid, const InputFile& file, const char* datum = "CRS84");

/// Returns the longitude, of all that are whole turns apart, which is nearest to `middle_deg`.
double longitude_near(double middle_deg, double longitude_deg);

/// For an input that states no CRS, and has some point: the CRS of the landscape's file, unless that is in
/// degrees and the point cannot be.
OGRSpatialReference stated_crs_of(const Grid& grid, Vec2 point);
/// From such an input's coordinates to the grid's. Null if they are the same.
Transformation from_stated(const Grid& grid, Vec2 point);
/// Longitude and latitude on the datum of a projected CRS.
OGRSpatialReference geographic_base(const OGRSpatialReference& projected);

/// Copies and frees a string that GDAL has allocated.
std::string take_string(char* owned);

/// A raster of one band of some type, with values for each cell of the grid.
GDALDatasetUniquePtr in_memory(const Grid& grid, GDALDataType type, std::span<float> values);

}  // namespace burnscape
