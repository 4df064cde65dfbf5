#include "io/landscape/raster_landscape.hpp"

#include "base/math.hpp"
#include "io/landscape/band_names.hpp"

namespace burnscape {
namespace {

constexpr int bare_ground = 99;

/// Returns the rise per cell in the direction `ahead`, by Horn (1981): the 1-2-1 mean of three central
/// differences. A difference is one-sided where a neighbour is missing.
double rise_per_cell(const Raster<double>& elevation, Cell cell, Cell ahead) {
  if (elevation.box().grown(-1).contains(cell)) {
    const double* middle = &elevation[cell];
    const std::ptrdiff_t width = elevation.box().width();
    const std::ptrdiff_t along = ahead.row * width + ahead.column;
    const std::ptrdiff_t across = ahead.column * width + ahead.row;
    const auto rise = [&](std::ptrdiff_t side) { return middle[side + along] - middle[side - along]; };
    const double whole = (rise(-across) + 2 * rise(0) + rise(across)) / 8;
    if (!std::isnan(whole)) return whole;
  }
  double sum = 0;
  double weights = 0;
  for (int side = -1; side <= 1; ++side) {
    double first = 0;
    double last = 0;
    int first_step = 2;
    int last_step = -2;
    for (int step = -1; step <= 1; ++step) {
      const Cell near{cell.column + step * ahead.column + side * ahead.row,
                      cell.row + step * ahead.row + side * ahead.column};
      if (!elevation.box().contains(near) || std::isnan(elevation[near])) continue;
      last = elevation[near];
      last_step = step;
      if (step < first_step) std::tie(first, first_step) = std::pair(last, step);
    }
    if (last_step <= first_step) continue;
    const double weight = side == 0 ? 2 : 1;
    sum += weight * (last - first) / (last_step - first_step);
    weights += weight;
  }
  return weights > 0 ? sum / weights : 0;
}

/// Returns a layer's value, or 0 where the layer is absent or has a void.
double value_or_zero(const Raster<double>& layer, Cell cell) {
  return layer.box().empty() || std::isnan(layer[cell]) ? 0 : layer[cell];
}

}  // namespace

RasterLandscape::RasterLandscape(const LandscapeSettings& settings, North north, Observer& observer)
    : layers_(settings, observer),
      custom_fuels_(settings.custom_fuels),
      fuel_map_(settings, layer(Layer::fuel) != nullptr ? layer(Layer::fuel)->band() : nullptr, observer) {
  if (settings.fuel_map.kind != FuelMapKind::none && layer(Layer::fuel) == nullptr)
    throw InputError(
        fmt::format("{} has no fuel layer to act on; add landscape.fuel", settings.fuel_map.file.setting));
  if (settings.barriers) barriers_ = std::make_unique<Barriers>(*settings.barriers, grid_, observer);
  const North aspect_north = settings.aspect_north.value_or(north);
  const bool needs_geography = north == North::geographic || aspect_north == North::geographic;
  if (!grid_.crs_wkt.empty()) {
    latitude_deg_ = centre_in_degrees(grid_).y;
    const NorthField geographic =
        needs_geography ? NorthField(grid_, geographic_base(crs_of(grid_))) : NorthField();
    if (north == North::geographic) north_ = geographic;
    if (aspect_north == North::geographic) {
      aspect_north_ = geographic;
    } else if (!layers_.aspect_crs().IsEmpty()) {
      aspect_north_ = NorthField(grid_, layers_.aspect_crs());
    }
  } else if (needs_geography) {
    observer.warn(
        layers_.grid_file().path +
        " states no CRS, so directions are measured from grid north; add a .prj, or set `north: grid`");
  }
}

void RasterLandscape::advise_on_strips(std::size_t cache_bytes, Observer& observer) const {
  std::size_t bytes = 0;
  for (const Layer kind : all_layers) {
    const LayerReader* reader = layers_(kind);
    if (reader == nullptr) continue;
    bytes += reader->strip_bytes();
    if (bytes <= cache_bytes) continue;
    observer.warn(
        reader->file().path +
        " is stored in strips too wide for this memory budget, and will be slow to read; copy the landscape "
        "with `gdal_translate -co TILED=YES -co BIGTIFF=YES`");
    return;
  }
}

bool RasterLandscape::is_void(Box box) const {
  const std::scoped_lock lock(reading_);
  return layers_(Layer::elevation)->is_void(box) ||
         (layers_(Layer::fuel) && layers_(Layer::fuel)->is_void(box));
}

Raster<LandCell> RasterLandscape::read(Box box) const {
  Raster<LandCell> land(box);
  const Box inside = intersection(box, grid_.box());
  if (inside.empty()) return land;
  const bool derives_gradient = !layers_(Layer::slope) || !layers_(Layer::aspect);
  Layers layers{};
  {
    const std::scoped_lock lock(reading_);
    for (const Layer kind : all_layers) {
      const int margin = derives_gradient && kind == Layer::elevation ? 1 : 0;
      if (const LayerReader* reader = layers_(kind))
        layers(kind) = reader->read_stored(intersection(inside.grown(margin), grid_.box()));
    }
  }
  for (const Layer kind : all_layers)
    if (const LayerReader* reader = layers_(kind)) reader->decode(layers(kind));
  for_each_cell(inside, [&](Cell cell) { land[cell] = cell_from(layers, cell); });
  const Raster<std::uint8_t> barred = barriers_ ? barriers_->read(inside) : Raster<std::uint8_t>();
  for_each_cell(barred.box(), [&](Cell cell) {
    if (barred[cell] != 0 && land[cell].ground == Ground::mapped && !is_non_burnable(land[cell].fuel))
      land[cell].fuel = bare_ground;
  });
  return land;
}

LandCell RasterLandscape::cell_from(const Layers& layers, Cell cell) const {
  const double elevation_m = layers(Layer::elevation)[cell];
  const double code = layers_(Layer::fuel) ? layers(Layer::fuel)[cell] : bare_ground;
  LandCell land;
  if (!std::isnan(elevation_m) && !std::isnan(code)) fuel_map_.classify(static_cast<int>(code), land);
  if (land.ground == Ground::no_data) return land;

  const auto value = [&](Layer kind) { return value_or_zero(layers(kind), cell); };
  land.elevation_m = static_cast<float>(elevation_m);
  land.gradient = narrow(gradient_at(layers, cell));
  land.canopy = {static_cast<float>(value(Layer::cover) / 100), static_cast<float>(value(Layer::height)),
                 static_cast<float>(value(Layer::base_height)),
                 static_cast<float>(value(Layer::bulk_density))};
  if (layers_.assumes_height() && land.canopy.cover == 0) land.canopy.height_m = 0;
  land.north = north_.at(cell);
  return land;
}

Vec2 RasterLandscape::gradient_at(const Layers& layers, Cell cell) const {
  const bool has_slope = layers_(Layer::slope) != nullptr;
  const bool has_aspect = layers_(Layer::aspect) != nullptr;
  Vec2 derived;
  if (!has_slope || !has_aspect) {
    const Raster<double>& elevation = layers(Layer::elevation);
    derived = 1 / grid_.cell_m *
              Vec2{rise_per_cell(elevation, cell, {1, 0}), rise_per_cell(elevation, cell, {0, -1})};
  }
  Vec2 uphill = unit(derived);
  if (has_aspect) {
    // As in FlamMap, a cell whose aspect is "flat" faces north, and what little slope it has still acts.
    uphill = -1.0 * math::toward(value_or_zero(layers(Layer::aspect), cell));
    if (!aspect_north_.is_grid_north()) uphill = turn_to_grid(uphill, widen(aspect_north_.at(cell)));
  }
  return (has_slope ? value_or_zero(layers(Layer::slope), cell) : length(derived)) * uphill;
}

}  // namespace burnscape
