#include "io/weather/wind_grids.hpp"

#include <numeric>

#include "base/gap_filling.hpp"
#include "base/quantity.hpp"

namespace burnscape {
namespace {

constexpr double fastest_ms = 110;
constexpr std::int64_t max_pixels = 25'000'000;

InputBand band_of(const InputFile& file, std::optional<int> number) {
  const std::vector<InputBand> bands = chosen_bands_of(file);
  if (bands.size() > 1 && !number)
    throw FileError(file, " has {} bands; choose among {}, as in {{file: FILE, layer: NAME}}", bands.size(),
                    list_of(bands));
  return bands.at(bands.size() > 1 ? number.value_or(0) : 0);
}

std::array<double, 6> transform_of(const InputBand& band) {
  std::array<double, 6> transform{};
  if (band.dataset().GetGeoTransform(transform.data()) != CE_None)
    throw FileError(band.file(), " is not georeferenced; export it as a GeoTIFF");
  return transform;
}

bool is_known(Vec2f velocity) { return !std::isnan(velocity.x); }

}  // namespace

WindGrids::WindGrids(WindRasters files, const Grid& landscape)
    : files_(std::move(files)),
      landscape_(landscape),
      speed_(band_of(files_.speed, files_.band)),
      from_(band_of(files_.from, files_.band)),
      transform_(transform_of(speed_)) {
  if (transform_of(from_) != transform_ || from_.gdal().GetXSize() != pixels_.east ||
      from_.gdal().GetYSize() != pixels_.south)
    throw FileError(files_.from, " is not on the grid of {}; export the two alike", files_.speed.path);
  const OGRSpatialReference crs = crs_stated_by(speed_.dataset());
  if (crs.IsEmpty()) {
    if (const Transformation inward = from_stated(landscape, {transform_[0], transform_[3]}))
      to_rasters_.reset(inward->GetInverse());
    return;
  }
  if (shares_crs(landscape, crs)) return;
  to_rasters_ = transformation(crs_of(landscape), crs);
  if (!to_rasters_)
    throw FileError(files_.speed,
                    " is in a CRS that the landscape's cannot be turned into; reproject it with gdalwarp");
}

void WindGrids::question_unit(Observer& observer) const {
  const std::optional<double> own_ms = parse_unit(speed_.unit(), Dimension::speed);
  if (!own_ms || std::fabs(*own_ms / files_.speed_unit_ms - 1) < 1e-4) return;
  observer.warn(
      fmt::format("{} says that it is in {}, and is read in units of {:.10g} m/s, as wind.grids says",
                  speed_.label(), speed_.unit(), files_.speed_unit_ms));
}

std::optional<Grid> WindGrids::own_mesh() const {
  const double pixel_m = transform_[1];
  if (to_rasters_ || transform_[2] != 0 || transform_[4] != 0 || pixel_m <= 0 ||
      std::fabs(pixel_m + transform_[5]) > 1e-6 * pixel_m)
    return std::nullopt;
  const Grid whole{pixels_.east, pixels_.south, pixel_m, {transform_[0], transform_[3]}, landscape_.crs_wkt};
  const Vec2 first = whole.place_of(landscape_.north_west);
  const Vec2 last = whole.place_of(landscape_.point_at(landscape_.columns, landscape_.rows));
  if (first.x < -1 || first.y < -1 || last.x > whole.columns + 1 || last.y > whole.rows + 1)
    return std::nullopt;
  // The landscape's outermost cells interpolate toward the pixel beyond them.
  const Box used =
      intersection({static_cast<int>(std::floor(first.x - 0.5)), static_cast<int>(std::floor(first.y - 0.5)),
                    static_cast<int>(std::ceil(last.x + 0.5)), static_cast<int>(std::ceil(last.y + 0.5))},
                   whole.box());
  if (used.empty()) return std::nullopt;
  return Grid{used.width(), used.height(), pixel_m, whole.point_at(used.west, used.north),
              landscape_.crs_wkt};
}

Raster<Vec2> WindGrids::places_of(const Grid& mesh) const {
  std::array<double, 6> inverse{};
  if (GDALInvGeoTransform(std::array(transform_).data(), inverse.data()) == 0)
    throw FileError(files_.speed, " has pixels of no size; export it again");
  // Forecasts often count longitude from 0 to 360.
  const bool wraps = to_rasters_ && crs_stated_by(speed_.dataset()).IsGeographic() != 0;
  return tabulate(mesh.box(), [&](Cell column) {
    Vec2 point = mesh.centre_of(column);
    if (to_rasters_ && to_rasters_->Transform(1, &point.x, &point.y) == 0) return Vec2{-1e9, -1e9};
    if (wraps) point.x = longitude_near(transform_[0] + 0.5 * pixels_.east * transform_[1], point.x);
    return Vec2{inverse[0] + inverse[1] * point.x + inverse[2] * point.y,
                inverse[3] + inverse[4] * point.x + inverse[5] * point.y};
  });
}

GivenWind WindGrids::read_velocity(Box pixels) const {
  if (pixels.area() > max_pixels)
    throw FileError(files_.speed,
                    " has over {} pixels in one patch of the wind; coarsen it, or use a smaller wind.patch",
                    with_thousands(max_pixels));
  const Raster<double> speeds = speed_.unpacked(speed_.read(pixels));
  const Raster<double> directions = from_.unpacked(from_.read(pixels));
  Raster<Vec2f> velocity = tabulate(pixels, [&](Cell pixel) {
    const double speed_ms = speeds[pixel] * files_.speed_unit_ms;
    if (speed_ms < 0 || speed_ms > fastest_ms)
      throw FileError(files_.speed, " has a speed of {:.10g}; check its unit and its nodata value",
                      speeds[pixel]);
    if (std::fabs(directions[pixel]) > 360)
      throw FileError(files_.from, " has a direction of {:.10g}; use degrees, and declare any nodata value",
                      directions[pixel]);
    return std::isnan(speed_ms + directions[pixel]) ? Vec2f{NAN, NAN}
                                                    : narrow(wind_velocity_ms(speed_ms, directions[pixel]));
  });
  if (std::ranges::none_of(velocity.values(), is_known))
    throw FileError(files_.speed, " has no data over the landscape; use grids that cover it");
  const auto mean_over = [&](Box box) {
    Vec2 sum;
    int count = 0;
    for_each_cell(box, [&](Cell pixel) {
      if (!is_known(velocity[pixel])) return;
      sum = sum + widen(velocity[pixel]);
      ++count;
    });
    return narrow(1.0 / count * sum);
  };
  const bool has_gaps = !fill_gaps(velocity, is_known, mean_over).empty();
  return {std::move(velocity), files_.height_m, has_gaps};
}

GivenWind WindGrids::sample(const Grid& mesh) const {
  const Raster<Vec2> places = places_of(mesh);
  const Vec2 landscape_end = mesh.place_of(landscape_.point_at(landscape_.columns, landscape_.rows));
  Box pixels;
  for_each_cell(mesh.box(), [&](Cell column) {
    const Vec2 place = places[column];
    const bool over_landscape = column.column + 0.5 < landscape_end.x && column.row + 0.5 < landscape_end.y;
    // WindNinja's own mesh stops up to a pixel short of its terrain.
    const bool covered =
        place.x >= -1 && place.y >= -1 && place.x <= pixels_.east + 1 && place.y <= pixels_.south + 1;
    if (covered)
      pixels = hull(pixels, Box::of({static_cast<int>(place.x), static_cast<int>(place.y)}).grown(2));
    if (covered || (!over_landscape && column != Cell{})) return;
    const Vec2 point = mesh.centre_of(column);
    throw FileError(
        files_.speed,
        " does not cover the landscape at x {:.10g}, y {:.10g}; use grids that do, and check their CRS",
        point.x, point.y);
  });
  const GivenWind read = read_velocity(intersection(pixels, pixels_));
  const auto velocity_at = [&](Cell column) {
    return narrow(interpolate(read.velocity_ms.view(), places[column].x - 0.5, places[column].y - 0.5));
  };
  return {tabulate(mesh.box(), velocity_at), read.height_m, read.has_gaps};
}

std::vector<WindRasters> wind_rasters_of(const WindGridFiles& files, double usual_height_m,
                                         Weather& weather) {
  if (files.index) return read_atm_index(*files.index).winds;
  const std::size_t rows = weather.stream ? weather.stream->rows.size() : 1;
  bool changes = false;
  for (const InputFile& file : {files.speed, files.from}) {
    const std::vector<InputBand> bands = chosen_bands_of(file);
    if (bands.size() == 1) continue;
    if (bands.size() != rows || &bands.front().dataset() != &bands.back().dataset())
      throw FileError(file,
                      " has {} bands; give weather.stream a row for each, which says when it holds{}, or "
                      "choose among {} as in {{file: FILE, layer: NAME}}",
                      bands.size(), weather.stream ? fmt::format(" (it has {})", rows) : "", list_of(bands));
    changes = true;
  }
  std::vector<WindRasters> winds(changes ? rows : 1,
                                 {files.speed, files.from, files.speed_unit_ms, usual_height_m});
  if (!changes || !weather.stream) return winds;
  std::vector<int>& grids =
      weather.wind_series.emplace(WindSeries{*weather.stream, std::vector<int>(rows)}).grids;
  std::iota(grids.begin(), grids.end(), 0);
  for (const int row : grids) winds[row].band = row;
  return winds;
}

}  // namespace burnscape
