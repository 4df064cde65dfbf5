#include "io/landscape/raster_landscape.hpp"

#include "core/math.hpp"

namespace burnscape {
namespace {

constexpr int bare_ground = 99;

std::string describe(const Grid& grid) {
  return concat(grid.columns, " x ", grid.rows, " cells of ", grid.cell_m, " m from (", grid.north_west.x,
                ", ", grid.north_west.y, ") in ", grid.crs_wkt.empty() ? "no CRS" : crs_of(grid).GetName());
}

bool coincide(const Grid& a, const Grid& b) {
  const auto near = [&](int column, int row) {
    return length(a.point_at(column, row) - b.point_at(column, row)) < 0.01 * a.cell_m;
  };
  return a.box() == b.box() && near(0, 0) && near(a.columns, a.rows) && shares_crs(a, crs_of(b));
}

/// Horn's weights (1981), with one-sided differences where a neighbour is missing. `ahead` is the axis.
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

/// Zero where the layer is absent or has a hole.
double value_or_zero(const Raster<double>& layer, Cell cell) {
  return layer.box().empty() || std::isnan(layer[cell]) ? 0 : layer[cell];
}

}  // namespace

RasterLandscape::RasterLandscape(const LandscapeSettings& settings, North north, Progress& progress)
    : custom_fuels_(settings.custom_fuels),
      fuel_map_(settings),
      north_(north),
      aspect_north_(settings.aspect_north.value_or(north)) {
  open_layers(settings);
  if (layer(Layer::elevation) == nullptr) {
    refuse(settings.setting, ".elevation is missing; name a raster, or write `elevation: 0` for flat ground");
  }
  if (datasets_.empty())
    refuse(settings.setting, " has only constants, and so no grid; give fuel or elevation as a raster");
  if (settings.fuel_map.kind != FuelMapKind::none && layer(Layer::fuel) == nullptr) {
    refuse(settings.fuel_map.file.setting, " has no fuel layer to act on; add landscape.fuel");
  }
  if (settings.barriers) barriers_ = std::make_unique<Barriers>(*settings.barriers, grid_, progress);
  const bool needs_geography = north_ == North::geographic || aspect_north_ == North::geographic;
  if (!grid_.crs_wkt.empty()) {
    latitude_deg_ = centre_latitude_deg(grid_);
    if (needs_geography) geographic_north_ = NorthField(grid_);
  } else if (needs_geography) {
    progress.warn(
        grid_file_.path +
        " states no CRS, so directions are measured from grid north; add a .prj, or set `north: grid`");
  }
}

void RasterLandscape::open_layers(const LandscapeSettings& settings) {
  const auto open_separate = [&](Layer kind) {
    const std::optional<LayerSettings>& source = settings.layers(kind);
    if (!source || layers_(kind)) return;
    GDALRasterBand* band = nullptr;
    if (!source->file.path.empty()) {
      GDALDataset& raster = open_on_grid(source->file);
      if (raster.GetRasterCount() != 1) {
        refuse_file(source->file, " has ", raster.GetRasterCount(),
                    " bands; name a stack in landscape.file, or extract one band");
      }
      band = raster.GetRasterBand(1);
    }
    layers_(kind) = std::make_unique<LayerReader>(kind, *source, band);
  };
  // The first raster opened sets the grid.
  open_separate(Layer::fuel);
  if (settings.stack) open_stack(*settings.stack, settings);
  for (std::size_t index = 0; index < layer_count; ++index) open_separate(static_cast<Layer>(index));
}

void RasterLandscape::open_stack(const InputFile& file, const LandscapeSettings& settings) {
  GDALDataset& stack = open_on_grid(file);
  const int bands = stack.GetRasterCount();
  if (bands != 1 && bands != 5 && bands < 7) {
    refuse_file(file, " has ", bands,
                " bands, and a landscape has 5, 7, or 8 or more; give its layers one by one");
  }
  // In a file of seven, the last two are duff and woody debris.
  const int used = bands == 7 ? 5 : std::min<int>(bands, layer_count);
  for (int index = 0; index < used; ++index) {
    if (settings.layers[index]) continue;
    const auto kind = static_cast<Layer>(index);
    GDALRasterBand* band = stack.GetRasterBand(index + 1);
    layers_(kind) =
        std::make_unique<LayerReader>(kind, LayerSettings{file, 0, stacked_unit(kind, *band, file)}, band);
  }
}

GDALDataset& RasterLandscape::open_on_grid(const InputFile& file) {
  GDALDataset& raster = *datasets_.emplace_back(open_dataset(file, GDAL_OF_RASTER));
  const Grid grid = grid_of(raster, file);
  if (datasets_.size() == 1) {
    grid_ = grid;
    grid_file_ = file;
  } else if (!coincide(grid_, grid)) {
    refuse_file(file, " has ", describe(grid), ", but ", grid_file_.path, " has ", describe(grid_),
                "; resample it to that grid with gdalwarp");
  }
  if (grid_.crs_wkt.empty()) grid_.crs_wkt = grid.crs_wkt;
  return raster;
}

void RasterLandscape::advise_on_strips(std::size_t cache_bytes, Progress& progress) const {
  std::size_t bytes = 0;
  for (const auto& reader : layers_) {
    bytes += reader ? reader->strip_bytes() : 0;
    if (bytes <= cache_bytes) continue;
    progress.warn(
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
    for (std::size_t index = 0; index < layer_count; ++index) {
      const int margin = derives_gradient && static_cast<Layer>(index) == Layer::elevation ? 1 : 0;
      if (layers_[index])
        layers[index] = layers_[index]->read_stored(intersection(inside.grown(margin), grid_.box()));
    }
  }
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (layers_[index]) layers_[index]->decode(layers[index]);
  }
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
  const Vec2f geographic_north = geographic_north_.at(cell);
  land.elevation_m = static_cast<float>(elevation_m);
  land.gradient = narrow(gradient_at(layers, cell, widen(geographic_north)));
  land.canopy = {static_cast<float>(value(Layer::cover) / 100), static_cast<float>(value(Layer::height)),
                 static_cast<float>(value(Layer::base_height)),
                 static_cast<float>(value(Layer::bulk_density))};
  if (north_ == North::geographic) land.north = geographic_north;
  return land;
}

Vec2 RasterLandscape::gradient_at(const Layers& layers, Cell cell, Vec2 geographic_north) const {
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
    if (aspect_north_ == North::geographic) uphill = turn_to_grid(uphill, geographic_north);
  }
  return (has_slope ? value_or_zero(layers(Layer::slope), cell) : length(derived)) * uphill;
}

}  // namespace burnscape
