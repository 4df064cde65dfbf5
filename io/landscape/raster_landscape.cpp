#include "io/landscape/raster_landscape.hpp"

#include <utility>

#include "base/math.hpp"
#include "base/threads.hpp"
#include "io/landscape/band_names.hpp"

namespace burnscape {
namespace {

constexpr int bare_ground = 99;

/// Returns `rises_per_cell` in the direction `ahead` for a cell that lacks some neighbours. A difference is
/// one-sided where one is missing.
double rise_beside_void(const Raster<double>& elevation, Cell cell, Cell ahead) {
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

/// Returns the rise per cell toward the east and the north, by Horn (1981): the 1-2-1 mean of three central
/// differences.
Vec2 rises_per_cell(const Raster<double>& elevation, Cell cell) {
  Vec2 rises{NAN, NAN};
  if (elevation.box().grown(-1).contains(cell)) {
    const double* middle = &elevation[cell];
    const auto horn = [&](std::ptrdiff_t along, std::ptrdiff_t across) {
      const auto rise = [&](std::ptrdiff_t side) { return middle[side + along] - middle[side - along]; };
      return (rise(-across) + 2 * rise(0) + rise(across)) / 8;
    };
    rises = {horn(1, elevation.box().width()), horn(-elevation.box().width(), -1)};
  }
  if (std::isnan(rises.x)) rises.x = rise_beside_void(elevation, cell, {1, 0});
  if (std::isnan(rises.y)) rises.y = rise_beside_void(elevation, cell, {0, -1});
  return rises;
}

/// Returns a layer's value at an index, or 0 where the layer is absent or has a void.
double value_or_zero(std::span<const double> layer, std::int64_t index) {
  return layer.empty() || std::isnan(layer[index]) ? 0 : layer[index];
}

/// Returns `math::toward`, from a table for the whole degrees in which aspects are nearly always stored.
Vec2 toward_aspect(double aspect_deg) {
  static const Raster<Vec2> table =
      tabulate({0, 0, 361, 1}, [](Cell degrees) { return math::toward(degrees.column); });
  const int whole = static_cast<int>(aspect_deg);
  return whole == aspect_deg ? table.values()[whole] : math::toward(aspect_deg);
}

}  // namespace

RasterLandscape::RasterLandscape(const LandscapeSettings& settings, North north, Observer& observer)
    : layers_(settings, observer),
      custom_fuels_(settings.custom_fuels),
      fuel_map_(settings, layer(Layer::fuel) != nullptr ? layer(Layer::fuel)->band() : nullptr, observer),
      treatments_(std::make_shared<Treatments>(settings, layers_, observer)) {
  if (settings.fuel_map.kind != FuelMapKind::none && layer(Layer::fuel) == nullptr)
    throw InputError(
        fmt::format("{} has no fuel layer to act on; add landscape.fuel", settings.fuel_map.file.setting));
  if (settings.barriers) {
    barriers_ = std::make_unique<ShapeMask>(*settings.barriers, grid_, Coverage::touched, "", observer);
    if (!barriers_->meets_grid())
      observer.warn(settings.barriers->path + " has no barrier on the landscape; check its CRS");
  }
  const North aspect_north = settings.aspect_north.value_or(north);
  const bool needs_geography = north == North::geographic || aspect_north == North::geographic;
  if (!grid_.crs_wkt.empty()) {
    to_degrees_ =
        std::make_shared<Transformation>(transformation(crs_of(grid_), geographic_base(crs_of(grid_))));
    const NorthField geographic =
        needs_geography ? NorthField(grid_, geographic_base(crs_of(grid_))) : NorthField();
    if (north == North::geographic) north_ = geographic;
    if (aspect_north == North::geographic) {
      aspect_north_ = geographic;
    } else if (!layers_.aspect_crs().IsEmpty()) {
      aspect_north_ = NorthField(grid_, layers_.aspect_crs());
    }
    has_one_north_ = aspect_north_ == north_;
  } else if (needs_geography) {
    observer.warn(
        layers_.grid_file().path +
        " states no CRS, so directions are measured from grid north; add a .prj, or set `north: grid`");
  }
}

RasterLandscape::RasterLandscape(const RasterLandscape& other, const LayerArrays& arrays, Observer& observer)
    : layers_(other.layers_.with(arrays, observer)),
      custom_fuels_(other.custom_fuels_),
      fuel_map_(other.fuel_map_),
      treatments_(other.treatments_),
      barriers_(other.barriers_),
      north_(other.north_),
      aspect_north_(other.aspect_north_),
      has_one_north_(other.has_one_north_),
      to_degrees_(other.to_degrees_),
      reading_(other.reading_) {
  if (arrays(Layer::fuel) && std::ranges::count_if(arrays, &std::optional<LayerArray>::has_value) == 1 &&
      !other.held_.box().empty())
    other_fuel_ = &other;
}

bool RasterLandscape::replace_fuel(Raster<LandCell>& land, Box box) const {
  if (barriers_ || treatments_->are_near(box)) return false;
  const Raster<double> codes = read_layer(Layer::fuel, box);
  double last_code = NAN;
  LandCell classified;
  bool has_same_voids = true;
  for_each_cell(box, [&](Cell cell) {
    if (std::exchange(last_code, codes[cell]) != codes[cell]) {
      classified = {};
      if (!std::isnan(last_code)) fuel_map_.classify(static_cast<int>(last_code), classified);
    }
    LandCell& here = land[cell];
    has_same_voids &= (classified.ground == Ground::no_data) == (here.ground == Ground::no_data);
    if (here.ground != Ground::no_data)
      std::tie(here.ground, here.fuel) = std::pair(classified.ground, classified.fuel);
  });
  return has_same_voids;
}

void RasterLandscape::hold(int threads) {
  Raster<LandCell> cells = other_fuel_ != nullptr ? other_fuel_->held_ : Raster<LandCell>(grid_.box());
  const Box tiles = storage_tiling.tiles_over(cells.box());
  parallel_for(threads, tiles.area(), [&](std::int64_t index) {
    const Box tile = intersection(storage_tiling.cells_of(tiles.cell_at(index)), cells.box());
    if (other_fuel_ == nullptr || !replace_fuel(cells, tile)) cells.paste(read(tile));
  });
  held_ = std::move(cells);
}

Raster<LandCell> RasterLandscape::read(Box box) const {
  if (held_.box().empty() && !sample_) return read(box, {});
  Raster<LandCell> land(box);
  if (sample_) {
    for (const Box part : sample_->parts_of(box)) land.paste(read(part, {}));
  } else {
    land.paste(held_);
  }
  return land;
}

Raster<double> RasterLandscape::read_layer(Layer kind, Box box) const {
  const std::scoped_lock lock(*reading_);
  Raster<double> values = layers_(kind)->read_stored(box);
  layers_(kind)->decode(values);
  if (kind != Layer::slope) return values;
  for (double& slope : values.values()) slope = std::atan(slope) / math::degree;
  return values;
}

double RasterLandscape::latitude_at(Vec2 point) const {
  const std::scoped_lock lock(*reading_);
  return in_degrees(*to_degrees_, point).y;
}

std::optional<GlobePosition> RasterLandscape::position() const {
  if (!grid_.crs_wkt.empty()) {
    const Vec2 centre = centre_in_degrees(grid_);
    const Grid middle = grid_.part(Box::of({grid_.columns / 2, grid_.rows / 2}));
    return GlobePosition{
        centre.y, centre.x,
        widen(NorthField(middle, geographic_base(crs_of(grid_))).over(middle.box()).values()[0])};
  }
  for (const Layer kind : all_layers) {
    const InputBand* band = layers_(kind) != nullptr ? layers_(kind)->band() : nullptr;
    if (const auto latitude_deg = band != nullptr ? stated_latitude_deg(*band) : std::nullopt)
      return GlobePosition{*latitude_deg};
  }
  return std::nullopt;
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

std::vector<Box> RasterLandscape::Sample::parts_of(Box box) const {
  std::vector<Box> parts;
  for_each_cell(intersection(tiling.tiles_over(box), kept.box()), [&](Cell tile) {
    if (kept[tile] != 0) parts.push_back(intersection(tiling.cells_of(tile), box));
  });
  return parts;
}

bool RasterLandscape::is_void(Box box) const {
  if (sample_ && sample_->parts_of(box).empty()) return true;
  const std::scoped_lock lock(*reading_);
  return layers_(Layer::elevation)->is_void(box) ||
         (layers_(Layer::fuel) && layers_(Layer::fuel)->is_void(box));
}

void RasterLandscape::count_treated(Box box, std::span<std::int64_t> changed) const {
  if (treatments_->are_near(box)) std::ignore = read(box, changed);
}

Raster<LandCell> RasterLandscape::read(Box box, std::span<std::int64_t> treated) const {
  Raster<LandCell> land(box);
  const Box inside = intersection(box, grid_.box());
  if (inside.empty()) return land;
  const bool derives_gradient = !layers_(Layer::slope) || !layers_(Layer::aspect);
  Layers layers{};
  {
    const std::scoped_lock lock(*reading_);
    for (const Layer kind : all_layers) {
      const int margin = derives_gradient && kind == Layer::elevation ? 1 : 0;
      if (const LayerReader* reader = layers_(kind))
        layers(kind) = reader->read_stored(intersection(inside.grown(margin), grid_.box()));
    }
  }
  for (const Layer kind : all_layers)
    if (const LayerReader* reader = layers_(kind)) reader->decode(layers(kind));
  fill(land, inside, layers);
  treatments_->apply(land, inside, treated);
  const Raster<std::uint8_t> barred = barriers_ ? barriers_->read(inside) : Raster<std::uint8_t>();
  for_each_cell(barred.box(), [&](Cell cell) {
    if (barred[cell] != 0 && land[cell].ground == Ground::mapped && !is_non_burnable(land[cell].fuel))
      land[cell].fuel = bare_ground;
  });
  return land;
}

void RasterLandscape::fill(Raster<LandCell>& land, Box cells, const Layers& layers) const {
  const Raster<Vec2f> north = north_.over(cells);
  const Raster<Vec2f> other_north = has_one_north_ ? Raster<Vec2f>() : aspect_north_.over(cells);
  const std::span<const Vec2f> aspect_north = (has_one_north_ ? north : other_north).values();
  const Raster<double>& elevation = layers(Layer::elevation);
  PerLayer<std::span<const double>> values{};
  for (const Layer kind : all_layers) values(kind) = layers(kind).values();
  const bool has_slope = layers_(Layer::slope) != nullptr;
  const bool has_aspect = layers_(Layer::aspect) != nullptr;
  const bool turns_aspect = has_aspect && !aspect_north_.is_grid_north();
  const bool assumes_height = layers_.assumes_height();
  const double cells_per_m = 1 / grid_.cell_m;
  double last_code = NAN;
  LandCell classified;
  for_each_cell(cells, [&, index = std::int64_t{-1}](Cell cell) mutable {
    ++index;
    const auto value = [&](Layer kind) { return value_or_zero(values(kind), index); };
    const double code = values(Layer::fuel).empty() ? bare_ground : values(Layer::fuel)[index];
    if (std::isnan(elevation[cell]) || std::isnan(code)) return;
    if (std::exchange(last_code, code) != code) fuel_map_.classify(static_cast<int>(code), classified = {});
    if (classified.ground == Ground::no_data) return;

    const Vec2 derived = has_slope && has_aspect ? Vec2{} : cells_per_m * rises_per_cell(elevation, cell);
    // As in FlamMap, a cell whose aspect is "flat" faces north, and what little slope it has still acts.
    Vec2 uphill = has_aspect ? -1.0 * toward_aspect(value(Layer::aspect)) : unit(derived);
    if (turns_aspect) uphill = turn_to_grid(uphill, widen(aspect_north[index]));
    LandCell& here = land[cell];
    here.ground = classified.ground;
    here.fuel = classified.fuel;
    here.elevation_m = static_cast<float>(elevation[cell]);
    here.gradient = narrow((has_slope ? value(Layer::slope) : length(derived)) * uphill);
    here.canopy.cover = static_cast<float>(value(Layer::cover) / 100);
    here.canopy.height_m =
        assumes_height && here.canopy.cover == 0 ? 0 : static_cast<float>(value(Layer::height));
    here.canopy.base_height_m = static_cast<float>(value(Layer::base_height));
    here.canopy.bulk_density_kg_m3 = static_cast<float>(value(Layer::bulk_density));
    here.north = north.values()[index];
  });
}

}  // namespace burnscape
