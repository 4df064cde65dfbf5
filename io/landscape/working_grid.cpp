#include "io/landscape/working_grid.hpp"

namespace burnscape {
namespace {

/// Boxes of cells, with their margins, must fit in ints.
constexpr double longest_side = 1e9;
/// This is over ten times the cells of the United States at 30 m.
constexpr double max_cells = 2e11;

struct Bounds {
  Vec2 low;
  Vec2 high;
};

Bounds bounds_in(const RasterFrame& frame, const OGRSpatialReference& crs, const InputFile& file) {
  Bounds bounds{frame.point_at(0, 0), frame.point_at(0, 0)};
  for (const Vec2 corner : {frame.point_at(frame.pixels.east, 0), frame.point_at(0, frame.pixels.south),
                            frame.point_at(frame.pixels.east, frame.pixels.south)}) {
    bounds = {{std::min(bounds.low.x, corner.x), std::min(bounds.low.y, corner.y)},
              {std::max(bounds.high.x, corner.x), std::max(bounds.high.y, corner.y)}};
  }
  if (crs.IsEmpty()) return bounds;
  auto& [low, high] = bounds;
  const Transformation onto = transformation(frame.crs, crs);
  if (!onto ||
      onto->TransformBounds(low.x, low.y, high.x, high.y, &low.x, &low.y, &high.x, &high.y, 41) == 0 ||
      !std::isfinite(length(high - low)))
    throw FileError(file, " has {}, which cannot be put in {}; check its CRS, and landscape.crs",
                    frame.description(), crs.GetName());
  return bounds;
}

/// National grids stretch a continent by up to about this much, and their users expect maps on them.
constexpr double max_national_distortion = 0.05;
/// UTM's distortion reaches this limit 1,550 km from its meridian, and a third of it at 900 km.
constexpr double max_distortion = 0.03;

/// Returns a lattice of 3 x 3 points over some bounds.
std::vector<Vec2> lattice_over(Bounds bounds) {
  std::vector<Vec2> points;
  const Vec2 half = 0.5 * (bounds.high - bounds.low);
  for_each_cell({0, 0, 3, 3}, [&](Cell step) {
    points.push_back(bounds.low + Vec2{step.column * half.x, step.row * half.y});
  });
  return points;
}

bool uses_method(const OGRSpatialReference& crs, std::initializer_list<std::string_view> methods) {
  const char* own = crs.GetAttrValue("PROJECTION");
  return own != nullptr &&
         std::ranges::any_of(methods, [&](auto method) { return std::string_view(own).starts_with(method); });
}

bool is_national(const OGRSpatialReference& crs) {
  return uses_method(crs, {"Albers", "Lambert_", "Polyconic"});
}

/// Returns a projection's distortion over some ground if that is too much to burn fires on, and otherwise 0.
double excess_distortion(const OGRSpatialReference& crs, Bounds bounds) {
  const bool national = is_national(crs);
  const double distortion =
      distortion_at(crs, national ? std::vector{0.5 * (bounds.low + bounds.high)} : lattice_over(bounds));
  return distortion > (national ? max_national_distortion : max_distortion) ? distortion : 0;
}

/// Returns the UTM zone of a raster's centre or, if it is too wide or polar, a local equal-area projection.
OGRSpatialReference local_crs(const RasterFrame& frame, const InputFile& file) {
  OGRSpatialReference crs;
  crs.SetWellKnownGeogCS("CRS84");
  const auto [low, high] = bounds_in(frame, crs, file);
  const double width = high.x - low.x + (high.x < low.x ? 360 : 0);
  const Vec2 middle{std::remainder(low.x + width / 2, 360), (low.y + high.y) / 2};
  if (width <= 12 && std::fabs(middle.y) <= 80) {
    crs.importFromEPSG((middle.y >= 0 ? 32601 : 32701) + static_cast<int>((middle.x + 180) / 6) % 60);
  } else {
    crs.SetProjCS("Local equal area");
    crs.SetLAEA(std::round(middle.y), std::round(middle.x), 0, 0);
  }
  return east_first(crs);
}

/// Returns whether a projection distorts the raster's ground too much, and a local one would halve that.
bool distorts(const OGRSpatialReference& crs, Bounds bounds, const RasterFrame& frame,
              const InputFile& file) {
  const double distortion = excess_distortion(crs, bounds);
  if (distortion == 0) return false;
  const OGRSpatialReference local = local_crs(frame, file);
  return distortion > 2 * distortion_at(local, lattice_over(bounds_in(frame, local, file)));
}

/// Returns whether a raster must be reprojected, because distances in its CRS are not those on the ground.
bool needs_projecting(const RasterFrame& frame, const InputFile& file) {
  return frame.crs.IsGeographic() != 0 || uses_method(frame.crs, {"Mercator"}) ||
         (!frame.crs.IsEmpty() &&
          distorts(frame.crs, bounds_in(frame, OGRSpatialReference(), file), frame, file));
}

OGRSpatialReference working_crs(const RasterFrame& frame, const InputFile& file,
                                const LandscapeSettings& settings, bool keeps_projection) {
  if (frame.crs.IsEmpty()) return frame.crs;
  OGRSpatialReference crs = keeps_projection ? frame.crs : east_first(parse_projected_crs(settings.crs));
  if (!keeps_projection && settings.crs.empty()) crs = local_crs(frame, file);
  if (!settings.crs.empty() && distorts(crs, bounds_in(frame, crs, file), frame, file))
    throw InputError(
        fmt::format("{}.crs is {}, in which distances on this ground are {:.10g}% out, so fires would be the "
                    "wrong size; remove the key, to work in {}. A file that states no CRS then needs a .prj",
                    settings.setting, crs.GetName(),
                    std::round(100 * excess_distortion(crs, bounds_in(frame, crs, file))),
                    local_crs(frame, file).GetName()));
  if (crs.GetLinearUnits() != 1) {
    const std::string name = fmt::format("{}, in metres", crs.GetName());
    crs.SetLinearUnitsAndUpdateParameters(SRS_UL_METER, 1);
    crs.SetProjCS(name.c_str());
  }
  return east_first(crs);
}

void require_within_limits(Vec2 size, const InputFile& file) {
  if (std::max(size.x, size.y) <= longest_side && size.x * size.y <= max_cells) return;
  throw FileError(
      file,
      " makes a grid of {:.10g} x {:.10g}, and the limit is {} cells; use a larger landscape.resolution",
      size.x, size.y, with_thousands(std::llround(max_cells)));
}

}  // namespace

OGRSpatialReference parse_projected_crs(const std::string& text) {
  prepare_gdal();
  OGRSpatialReference crs;
  if (crs.SetFromUserInput((parse_number(text) ? "EPSG:" + text : text).c_str(),
                           OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) != OGRERR_NONE ||
      crs.IsProjected() == 0)
    crs.Clear();
  return crs;
}

Grid working_grid(const RasterFrame& frame, const InputFile& file, const LandscapeSettings& settings) {
  const bool keeps_projection =
      frame.crs.IsEmpty() || (settings.crs.empty() && !needs_projecting(frame, file));
  const OGRSpatialReference crs = working_crs(frame, file, settings, keeps_projection);
  if (std::optional<Grid> own = frame.as_grid();
      own && shares_crs(*own, crs) &&
      std::fabs(settings.resolution_m.value_or(own->cell_m) / own->cell_m - 1) < 1e-6) {
    require_within_limits({1.0 * own->columns, 1.0 * own->rows}, file);
    own->stated_unit_m = frame.stated_unit_m;
    return *own;
  }
  auto [low, high] = bounds_in(frame, crs, file);
  // Rounding keeps the last bits of PROJ's arithmetic out of the results.
  const auto rounded = [](double metres, double parts) { return std::round(metres * parts) / parts; };
  const double pixel_m = frame.pixel_size_in(crs);
  const double cell_m =
      settings.resolution_m.value_or(rounded(pixel_m, keeps_projection || pixel_m < 5 ? 1e6 : 1));
  const Vec2 size{std::max(1.0, std::round((high.x - low.x) / cell_m)),
                  std::max(1.0, std::round((high.y - low.y) / cell_m))};
  require_within_limits(size, file);
  return {static_cast<int>(size.x),
          static_cast<int>(size.y),
          cell_m,
          {rounded(low.x, 1e3), rounded(high.y, 1e3)},
          crs.IsEmpty() ? "" : wkt_of(crs),
          frame.crs.IsEmpty() ? "" : wkt_of(frame.crs),
          frame.stated_unit_m};
}

void warn_of_distortion(const Grid& grid, Observer& observer) {
  if (grid.crs_wkt.empty()) return;
  const OGRSpatialReference crs = crs_of(grid);
  const double distortion =
      distortion_at(crs, lattice_over({grid.point_at(0, grid.rows), grid.point_at(grid.columns, 0)}));
  if (distortion <= (is_national(crs) ? max_national_distortion : max_distortion / 3)) return;
  observer.warn(
      fmt::format("distances in {} are up to {:.10g}% out on this ground, and so are the fires; "
                  "landscape.crs can name a projection that suits it better",
                  crs.GetName(), std::round(1000 * distortion) / 10));
}

}  // namespace burnscape
