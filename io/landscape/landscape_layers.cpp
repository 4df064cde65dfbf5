#include "io/landscape/landscape_layers.hpp"

#include "io/landscape/band_names.hpp"
#include "io/landscape/layer_units.hpp"
#include "io/landscape/north_field.hpp"
#include "io/landscape/unit_checks.hpp"
#include "io/landscape/working_grid.hpp"

namespace burnscape {
namespace {

/// FlamMap gives the canopy this height where a landscape has cover alone.
constexpr double default_canopy_height_m = 15;

RasterFrame first_frame(const InputBand& band, const LandscapeSettings& settings) {
  return {band.dataset(), band.file(),
          settings.crs.empty() ? OGRSpatialReference() : parse_projected_crs(settings.crs)};
}

}  // namespace

LandscapeLayers::LandscapeLayers(const LandscapeSettings& settings, Observer& observer) {
  // The first raster opened sets the grid.
  open_separate(Layer::fuel, settings, observer);
  if (settings.stack) open_stack(*settings.stack, settings, observer);
  for (std::size_t index = 0; index < layer_count; ++index)
    open_separate(static_cast<Layer>(index), settings, observer);
  if (!readers_(Layer::elevation))
    refuse(settings.setting, ".elevation is missing; name a raster, or write `elevation: 0` for flat ground");
  if (sources_.empty())
    refuse(settings.setting, " has only constants, and so no grid; give fuel or elevation as a raster");
  warn_of_distortion(grid_, observer);
  for (const Source& source : sources_) report_resampling(source, observer);
  if (is_raster(Layer::aspect) && !shares_crs(grid_, source_of(Layer::aspect).frame.crs))
    aspect_crs_ = source_of(Layer::aspect).frame.crs;
  if (is_raster(Layer::slope) && is_raster(Layer::elevation)) check_slope(observer);
  check_canopy_labels(observer);
  assumes_height_ = readers_(Layer::cover) && !readers_(Layer::height);
  if (assumes_height_) {
    readers_(Layer::height) =
        std::make_unique<LayerReader>(Layer::height, LayerSettings{{}, default_canopy_height_m});
    observer.warn(concat(settings.setting,
                         " has canopy cover and no canopy_height, so the trees that shelter the ",
                         "fuel are taken to be ", default_canopy_height_m, " m tall, as in FlamMap"));
  }
}

const LandscapeLayers::Source& LandscapeLayers::source_of(const InputBand& band,
                                                          const LandscapeSettings& settings) {
  const auto known = std::ranges::find(sources_, &band.dataset(), &Source::dataset);
  if (known != sources_.end()) return *known;
  const RasterFrame frame =
      sources_.empty() ? first_frame(band, settings) : frame_beside(grid_, band.dataset(), band.file());
  if (sources_.empty()) grid_ = working_grid(frame, band.file(), settings);
  if (const std::optional<Grid> own = frame.as_grid();
      own && grid_.crs_wkt.empty() && grid_.stated_unit_m == 1)
    grid_.crs_wkt = own->crs_wkt;
  return sources_.emplace_back(Source{band.file(), &band.dataset(), frame});
}

const LandscapeLayers::Source& LandscapeLayers::source_of(Layer kind) const {
  return *std::ranges::find(sources_, &readers_(kind)->band()->dataset(), &Source::dataset);
}

void LandscapeLayers::open_separate(Layer kind, const LandscapeSettings& settings, Observer& observer) {
  const std::optional<LayerSettings>& layer = settings.layers(kind);
  if (!layer || readers_(kind)) return;
  if (layer->file.path.empty()) {
    readers_(kind) = std::make_unique<LayerReader>(kind, *layer);
    return;
  }
  const InputBand band = band_for(kind, layer->file, observer);
  const RasterFrame& frame = source_of(band, settings).frame;
  readers_(kind) = std::make_unique<LayerReader>(
      kind, band, unit_of_band(kind, band, layer->unit, {}, observer), frame, grid_);
}

void LandscapeLayers::open_stack(const InputFile& file, const LandscapeSettings& settings,
                                 Observer& observer) {
  const std::vector<InputBand> stack = chosen_bands_of(file);
  const PerLayer<const InputBand*> bands = assign_bands(stack, settings, observer);
  // In an archive of several rasters the fuel's sets the grid, as it does among separate files.
  source_of(bands(Layer::fuel) != nullptr ? *bands(Layer::fuel) : stack.front(), settings);
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (bands[index] == nullptr) continue;
    const auto kind = static_cast<Layer>(index);
    const InputBand& band = *bands[index];
    readers_(kind) = std::make_unique<LayerReader>(kind, band, unit_of_band(kind, band, {}, stack, observer),
                                                   source_of(band, settings).frame, grid_);
  }
  // A dataset that no reader holds is closed now, and a later one may take its address.
  for (Source& source : sources_) {
    if (std::ranges::none_of(readers_, [&](const auto& reader) {
          return reader && reader->band() != nullptr && &reader->band()->dataset() == source.dataset;
        }))
      source.dataset = nullptr;
  }
}

std::unique_ptr<LayerReader> LandscapeLayers::reopen(Layer kind, const Grid& grid,
                                                     std::optional<LayerUnit> unit) const {
  BandUnit taken = readers_(kind)->unit();
  taken.unit = unit.value_or(taken.unit);
  return std::make_unique<LayerReader>(kind, *readers_(kind)->band(), taken, source_of(kind).frame, grid);
}

/// Larger cells are less steep, so the two are compared at the size of the slope's own pixels.
void LandscapeLayers::check_slope(Observer& observer) {
  const LayerReader& slope = *readers_(Layer::slope);
  const double finer = slope.resampling() == nullptr
                           ? 1
                           : grid_.cell_m / source_of(Layer::slope).frame.pixel_size_in(crs_of(grid_));
  LayerUnit unit;
  if (std::fabs(finer - 1) < 0.01) {
    unit = check_slope_unit(slope, *readers_(Layer::elevation), grid_, observer);
  } else {
    const auto scaled = [&](int cells) {
      return static_cast<int>(std::clamp(std::round(cells * finer), 1.0, 1e9));
    };
    const Grid own{scaled(grid_.columns), scaled(grid_.rows), grid_.cell_m / finer, grid_.north_west,
                   grid_.crs_wkt};
    unit = check_slope_unit(*reopen(Layer::slope, own), *reopen(Layer::elevation, own), own, observer);
  }
  if (unit != slope.unit().unit) readers_(Layer::slope) = reopen(Layer::slope, grid_, unit);
}

/// A base height in decimetres could pass for one in metres, so it follows the verdict on the height.
void LandscapeLayers::check_canopy_labels(Observer& observer) {
  const auto repack = [&](Layer kind) {
    observer.warn(concat(readers_(kind)->band()->label(), " has values too large for its unit of ",
                         describe_unit(kind, {}), ", and is read in LANDFIRE's ",
                         describe_unit(kind, landfire_unit(kind))));
    readers_(kind) = reopen(kind, grid_, landfire_unit(kind));
  };
  for (const Layer kind : {Layer::height, Layer::bulk_density}) {
    if (!is_raster(kind) || !is_packed_despite_label(kind, *readers_(kind), grid_)) continue;
    repack(kind);
    if (kind == Layer::height && is_raster(Layer::base_height) &&
        readers_(Layer::base_height)->unit().source == UnitSource::label &&
        readers_(Layer::base_height)->unit().unit == LayerUnit{})
      repack(Layer::base_height);
  }
}

void LandscapeLayers::report_resampling(const Source& source, Observer& observer) const {
  std::vector<std::string> resampled;
  for (std::size_t index = 0; index < layer_count; ++index) {
    const auto kind = static_cast<Layer>(index);
    if (is_raster(kind) && &source_of(kind) == &source && readers_(kind)->resampling() != nullptr)
      resampled.push_back(concat(name_of(kind), " (", readers_(kind)->resampling(), ")"));
  }
  if (resampled.empty()) return;
  if (&source != &sources_.front()) require_cover(source);
  observer.warn(concat(source.file.path, " has ", source.frame.description(), ", and is resampled to ",
                       description_of(grid_), ": ", joined(resampled)));
}

/// Tries a lattice of the cells at which the first raster has data. Exports of one area often differ by a
/// pixel or two.
void LandscapeLayers::require_cover(const Source& source) const {
  constexpr int steps = 40;
  const RasterFrame& frame = source.frame;
  const double slack = 1 + 2 * grid_.cell_m / frame.pixel_size_in(crs_of(grid_));
  const Transformation outward =
      shares_crs(grid_, frame.crs) ? nullptr : transformation(crs_of(grid_), frame.crs);
  const Layer first_kind =
      is_raster(Layer::fuel) && &source_of(Layer::fuel) == &sources_.front() ? Layer::fuel : Layer::elevation;
  const LayerReader& first = *readers_(first_kind);
  const bool is_own = is_raster(first_kind) && &source_of(first_kind) == &source;
  for_each_cell({0, 0, steps + 1, steps + 1}, [&](Cell step) {
    const Cell cell{static_cast<int>((grid_.columns - 1.0) * step.column / steps),
                    static_cast<int>((grid_.rows - 1.0) * step.row / steps)};
    Vec2 point = grid_.centre_of(cell);
    if (outward) outward->Transform(1, &point.x, &point.y);
    const Vec2 pixel = frame.place_of(point);
    if (pixel.x >= -slack && pixel.y >= -slack && pixel.x <= frame.pixels.east + slack &&
        pixel.y <= frame.pixels.south + slack)
      return;
    if (!is_own && std::isnan(first.read_stored(Box::of(cell))[cell])) return;
    refuse_file(source.file, " has ", frame.description(), ", which does not cover the ",
                sources_.front().frame.description(), " of ", grid_file().path,
                "; use a layer that does, or crop that one");
  });
}

std::vector<std::string> LandscapeLayers::description() const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < layer_count; ++index) {
    const auto kind = static_cast<Layer>(index);
    if (readers_(kind)) {
      lines.push_back(readers_(kind)->description());
    } else if (kind == Layer::slope || kind == Layer::aspect) {
      lines.push_back(concat(name_of(kind), ": from the elevation"));
    }
  }
  return lines;
}

std::optional<double> longitude_of(const LandscapeSettings& settings) {
  std::vector<InputFile> files;
  if (const std::optional<LayerSettings>& fuel = settings.layers(Layer::fuel)) files.push_back(fuel->file);
  if (settings.stack) files.push_back(*settings.stack);
  if (const std::optional<LayerSettings>& ground = settings.layers(Layer::elevation))
    files.push_back(ground->file);
  for (const InputFile& file : files) {
    if (file.path.empty()) continue;
    const Grid grid = working_grid(first_frame(chosen_bands_of(file).front(), settings), file, settings);
    if (!grid.crs_wkt.empty()) return centre_in_degrees(grid).x;
  }
  return std::nullopt;
}

}  // namespace burnscape
