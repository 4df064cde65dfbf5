#include "io/landscape/projection.hpp"

#include <cmath>

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

OGRSpatialReference east_first(OGRSpatialReference crs) {
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

std::string wkt_of(const OGRSpatialReference& crs) {
  char* exported = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2_2019", nullptr};
  crs.exportToWkt(&exported, options.data());
  return take_string(exported);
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
  return east_first(crs);
}

std::array<double, 6> geotransform_of(const Grid& grid) {
  return {grid.north_west.x, grid.cell_m, 0, grid.north_west.y, 0, -grid.cell_m};
}

Transformation transformation(const OGRSpatialReference& from, const OGRSpatialReference& to) {
  prepare_gdal();
  return Transformation(OGRCreateCoordinateTransformation(&from, &to));
}

std::optional<Vec2> transformed(const Transformation& transform, Vec2 point) {
  return transform && transform->Transform(1, &point.x, &point.y) != 0 ? std::optional(point) : std::nullopt;
}

bool shares_crs(const Grid& grid, const OGRSpatialReference& crs) {
  if (grid.crs_wkt.empty() || crs.IsEmpty() || crs.IsLocal() != 0 || wkt_of(crs) == grid.crs_wkt) return true;
  // Two spellings of one CRS leave a point where it was.
  const std::optional<Vec2> moved = transformed(transformation(crs_of(grid), crs), grid.north_west);
  return moved && length(*moved - grid.north_west) < 0.1 * grid.cell_m;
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
      fmt::format("+proj=affine +s11={:.10g} +s22={:.10g}", grid.stated_unit_m, grid.stated_unit_m).c_str(),
      false);
  return Transformation(OGRCreateCoordinateTransformation(nullptr, nullptr, scaling));
}

OGRSpatialReference geographic_base(const OGRSpatialReference& projected) {
  OGRSpatialReference base;
  base.CopyGeogCSFrom(&projected);
  return east_first(base);
}

double distortion_at(const OGRSpatialReference& projected, std::span<const Vec2> points) {
  const OGRSpatialReference base = geographic_base(projected);
  const Transformation to_angles = transformation(projected, base);
  if (!to_angles) return 0;
  const double major_m = base.GetSemiMajor();
  const double eccentricity_squared = base.GetSquaredEccentricity();
  const double radians = base.GetAngularUnits();
  // Returns a map point's geocentric coordinates, which have no seam at a pole or at 180 degrees.
  const auto on_earth = [&](Vec2 point) -> std::array<double, 3> {
    if (to_angles->Transform(1, &point.x, &point.y) == 0) return {NAN, NAN, NAN};
    const Vec2 angle = radians * point;
    const double normal_m = major_m / std::sqrt(1 - eccentricity_squared * std::pow(std::sin(angle.y), 2));
    return {normal_m * std::cos(angle.y) * std::cos(angle.x),
            normal_m * std::cos(angle.y) * std::sin(angle.x),
            normal_m * (1 - eccentricity_squared) * std::sin(angle.y)};
  };
  constexpr double step_m = 100;
  const double step = step_m / projected.GetLinearUnits();
  double worst = 0;
  for (const Vec2 point : points) {
    const auto [here, east, north] =
        std::array{on_earth(point), on_earth(point + Vec2{step, 0}), on_earth(point + Vec2{0, step})};
    // E, F and G make the first fundamental form, whose eigenvalues are the indicatrix's squared axes.
    double e = 0;
    double f = 0;
    double g = 0;
    for (std::size_t axis = 0; axis < here.size(); ++axis) {
      const Vec2 rate{(east[axis] - here[axis]) / step_m, (north[axis] - here[axis]) / step_m};
      e += rate.x * rate.x;
      f += rate.x * rate.y;
      g += rate.y * rate.y;
    }
    for (const double sign : {-1, 1})
      worst = std::fmax(worst, std::fabs(std::sqrt((e + g) / 2 + sign * std::hypot((e - g) / 2, f)) - 1));
  }
  return worst;
}

}  // namespace burnscape
