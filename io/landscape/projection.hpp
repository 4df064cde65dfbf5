#pragma once

#include <memory>
#include <optional>
#include <span>

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include "base/grid.hpp"

/// These functions work with coordinate reference systems (CRS), through GDAL and PROJ.
namespace burnscape {

/// Returns a CRS with easting or longitude as its first axis, whatever its authority says.
OGRSpatialReference east_first(OGRSpatialReference crs);
/// Returns the CRS that a raster states, or an empty one. netCDF longitudes with no grid mapping are WGS 84.
OGRSpatialReference crs_stated_by(GDALDataset& raster);
OGRSpatialReference crs_of(const Grid& grid);
/// Returns the CRS of longitude and latitude on the datum of a projected CRS.
OGRSpatialReference geographic_base(const OGRSpatialReference& projected);
std::string wkt_of(const OGRSpatialReference& crs);
std::array<double, 6> geotransform_of(const Grid& grid);

/// Returns whether a grid is in a CRS. That is taken to be so if either of them states none.
bool shares_crs(const Grid& grid, const OGRSpatialReference& crs);

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;
/// Returns the transformation between two systems, or null if PROJ knows none.
Transformation transformation(const OGRSpatialReference& from, const OGRSpatialReference& to);
/// Returns a point in the target CRS, or nothing if the transformation is null or is undefined there.
std::optional<Vec2> transformed(const Transformation& transform, Vec2 point);

/// Returns the CRS to assume for an input that states none: that of the landscape's file. If that is in
/// degrees and `point`, which is any of the input's, cannot be, it returns the grid's CRS.
OGRSpatialReference stated_crs_of(const Grid& grid, Vec2 point);
/// Returns the transformation to the grid from an input that states no CRS, or null if none is needed.
Transformation from_stated(const Grid& grid, Vec2 point);

/// Adds the multiple of 360 degrees that brings a longitude nearest to `middle_deg`.
double longitude_near(double middle_deg, double longitude_deg);

/// Returns a projection's largest relative error of distance at some points: the most by which an axis of
/// Tissot's indicatrix differs from 1. Points at which the projection is undefined do not count.
double distortion_at(const OGRSpatialReference& projected, std::span<const Vec2> points);

}  // namespace burnscape
