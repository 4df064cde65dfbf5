#include "io/landscape/raster_frame.hpp"

#include "base/units.hpp"

namespace burnscape {

RasterFrame::RasterFrame(GDALDataset& raster, const InputFile& file, const OGRSpatialReference& otherwise)
    : pixels{0, 0, raster.GetRasterXSize(), raster.GetRasterYSize()} {
  if (raster.GetRasterCount() == 0 || raster.GetGeoTransform(transform.data()) != CE_None ||
      !std::isnormal(transform[1] * transform[5] - transform[2] * transform[4]) ||
      !std::isfinite(transform[0] + transform[3]))
    throw FileError(file, " has no georeferenced band, so its cell size is unknown; export it as a GeoTIFF");
  const OGRSpatialReference own = crs_stated_by(raster);
  const bool is_stated = own.IsProjected() != 0 || own.IsGeographic() != 0;
  crs = is_stated ? own : otherwise;
  crs.StripVertical();
  crs = east_first(crs);
  if (!crs.IsEmpty()) return;
  if (own.IsLocal() != 0) stated_unit_m = own.GetLinearUnits();
  if (const char* lcp_unit = raster.GetMetadataItem("LINEAR_UNIT")) {
    if (lower_case(lcp_unit) == "feet") stated_unit_m = units::foot;
    if (lower_case(lcp_unit) == "kilometers") stated_unit_m = 1000;
  }
  for (double& term : transform) term *= stated_unit_m;
  if (const double size = pixel_size_in(crs); size < 0.05)
    throw FileError(file, " states no CRS, and has cells of {:.10g}, which look like degrees; add a .prj",
                    size);
}

Vec2 RasterFrame::point_at(double column, double row) const {
  return {transform[0] + column * transform[1] + row * transform[2],
          transform[3] + column * transform[4] + row * transform[5]};
}

Vec2 RasterFrame::place_of(Vec2 point) const {
  if (crs.IsGeographic() != 0)
    point.x = longitude_near(point_at(0.5 * pixels.east, 0.5 * pixels.south).x, point.x);
  std::array<double, 6> inverse{};
  std::ignore = GDALInvGeoTransform(std::array(transform).data(), inverse.data());
  Vec2 place;
  GDALApplyGeoTransform(inverse.data(), point.x, point.y, &place.x, &place.y);
  return place;
}

std::optional<Grid> RasterFrame::as_grid() const {
  if (!crs.IsEmpty() && (crs.IsGeographic() != 0 || crs.GetLinearUnits() != 1)) return std::nullopt;
  // Over the whole height, square cells must stay within half a cell of the file's rows.
  const double misfit = std::fabs(transform[1] + transform[5]) / transform[1];
  if (transform[2] != 0 || transform[4] != 0 || transform[1] <= 0 || misfit > 1e-3 ||
      misfit * pixels.south > 0.5)
    return std::nullopt;
  return Grid{pixels.east, pixels.south, transform[1], point_at(0, 0), crs.IsEmpty() ? "" : wkt_of(crs)};
}

bool RasterFrame::coincides_with(const Grid& grid) const {
  const std::optional<Grid> own = as_grid();
  if (!own || pixels != grid.box()) return false;
  const double apart =
      std::max(length(own->north_west - grid.north_west),
               length(own->point_at(grid.columns, grid.rows) - grid.point_at(grid.columns, grid.rows)));
  return apart < 0.01 * grid.cell_m && shares_crs(grid, crs);
}

double RasterFrame::pixel_size_in(const OGRSpatialReference& other) const {
  const Transformation onto = crs.IsEmpty() || other.IsEmpty() ? nullptr : transformation(crs, other);
  const auto at = [&](int columns, int rows) {
    Vec2 point = point_at(0.5 * pixels.east + columns, 0.5 * pixels.south + rows);
    if (onto) onto->Transform(1, &point.x, &point.y);
    return point;
  };
  return std::min(length(at(1, 0) - at(0, 0)), length(at(0, 1) - at(0, 0)));
}

std::string RasterFrame::description() const {
  const Vec2 first = point_at(0, 0);
  const Vec2 last = point_at(pixels.east, pixels.south);
  return fmt::format("{} x {} cells from ({:.10g}, {:.10g}) to ({:.10g}, {:.10g}) in {}", pixels.east,
                     pixels.south, first.x, first.y, last.x, last.y,
                     crs.IsEmpty() ? "no CRS" : crs.GetName());
}

RasterFrame frame_beside(const Grid& grid, GDALDataset& raster, const InputFile& file) {
  std::array<double, 6> stored{};
  raster.GetGeoTransform(stored.data());
  RasterFrame frame(raster, file, stated_crs_of(grid, {stored[0], stored[3]}));
  if (frame.crs.IsEmpty() && frame.stated_unit_m == 1) {
    for (double& term : frame.transform) term *= grid.stated_unit_m;
  }
  return frame;
}

Grid grid_of(GDALDataset& raster, const InputFile& file) {
  const std::optional<Grid> grid = RasterFrame(raster, file).as_grid();
  if (!grid) throw FileError(file, " is not north-up with square cells in metres");
  return *grid;
}

std::string description_of(const Grid& grid) {
  const Vec2 last = grid.point_at(grid.columns, grid.rows);
  return fmt::format("{} x {} cells of {:.10g} m from ({:.10g}, {:.10g}) to ({:.10g}, {:.10g}) in {}",
                     grid.columns, grid.rows, grid.cell_m, grid.north_west.x, grid.north_west.y, last.x,
                     last.y, grid.crs_wkt.empty() ? "no CRS" : crs_of(grid).GetName());
}

}  // namespace burnscape
