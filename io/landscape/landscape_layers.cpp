#include "io/landscape/landscape_layers.hpp"

#include <fmt/ranges.h>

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
  for (const Layer kind : all_layers) open_separate(kind, settings, observer);
  if (!readers_(Layer::elevation))
    throw InputError(fmt::format(
        "{}.elevation is missing; name a raster, or write `elevation: 0` for flat ground", settings.setting));
  if (sources_.empty())
    throw InputError(fmt::format("{} has only constants, and so no grid; give fuel or elevation as a raster",
                                 settings.setting));
  warn_of_distortion(grid_, observer);
  for (const Source& source : sources_) report_resampling(source, observer);
  if (is_raster(Layer::aspect) && !shares_crs(grid_, source_of(Layer::aspect).frame.crs))
    aspect_crs_ = source_of(Layer::aspect).frame.crs;
  if (is_raster(Layer::slope) && is_raster(Layer::elevation)) check_slope(observer);
  check_canopy_labels(observer);
  assume_missing_height(settings.setting, observer);
}

void LandscapeLayers::assume_missing_height(const std::string& setting, Observer& observer) {
  if (!readers_(Layer::cover) || readers_(Layer::height)) return;
  assumes_height_ = true;
  readers_(Layer::height) =
      std::make_unique<LayerReader>(Layer::height, LayerSettings{{}, default_canopy_height_m});
  observer.warn(
      fmt::format("{} has canopy cover and no canopy_height, so the trees that shelter the fuel are taken "
                  "to be {:.10g} m tall, as in FlamMap",
                  setting, default_canopy_height_m));
}

LandscapeLayers LandscapeLayers::with(const LayerArrays& arrays, Observer& observer) const {
  LandscapeLayers changed = *this;
  for (const Layer kind : all_layers) {
    if (const std::optional<LayerArray>& array = arrays(kind))
      changed.readers_(kind) = reader_of(kind, *array, grid_);
  }
  if (arrays(Layer::height)) changed.assumes_height_ = false;
  changed.assume_missing_height("the landscape", observer);
  return changed;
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
  // In an archive of several rasters the fuel raster sets the grid, as it does among separate files.
  source_of(bands(Layer::fuel) != nullptr ? *bands(Layer::fuel) : stack.front(), settings);
  for (const Layer kind : all_layers) {
    if (bands(kind) == nullptr) continue;
    const InputBand& band = *bands(kind);
    readers_(kind) = std::make_unique<LayerReader>(kind, band, unit_of_band(kind, band, {}, stack, observer),
                                                   source_of(band, settings).frame, grid_);
  }
  // A dataset that no reader holds closes on return. Forget its address, which a later one may reuse.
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

/// Checks the slope's unit against the elevation, at the slope's own pixel size: larger cells are less steep.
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

/// Corrects canopy layers whose labels omit LANDFIRE's packing. A base height in decimetres could pass for
/// one in metres, so it is corrected whenever the height is.
void LandscapeLayers::check_canopy_labels(Observer& observer) {
  const auto repack = [&](Layer kind) {
    observer.warn(fmt::format("{} has values too large for its unit of {}, and is read in LANDFIRE's {}",
                              readers_(kind)->band()->label(), describe_unit(kind, {}),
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
  for (const Layer kind : all_layers) {
    if (is_raster(kind) && &source_of(kind) == &source && readers_(kind)->resampling() != nullptr)
      resampled.push_back(fmt::format("{} ({})", name_of(kind), readers_(kind)->resampling()));
  }
  if (resampled.empty()) return;
  if (&source != &sources_.front()) require_cover(source);
  observer.warn(fmt::format("{} has {}, and is resampled to {}: {}", source.file.path,
                            source.frame.description(), description_of(grid_), fmt::join(resampled, ", ")));
}

/// Throws FileError unless a source covers a lattice of the cells at which the first raster has data. There
/// is some slack, because exports of one area often differ by a pixel or two.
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
    throw FileError(source.file,
                    " has {}, which does not cover the {} of {}; use a layer that does, or crop that one",
                    frame.description(), sources_.front().frame.description(), grid_file().path);
  });
}

std::vector<std::string> LandscapeLayers::description() const {
  std::vector<std::string> lines;
  for (const Layer kind : all_layers) {
    if (readers_(kind)) {
      lines.push_back(readers_(kind)->description());
    } else if (kind == Layer::slope || kind == Layer::aspect) {
      lines.push_back(fmt::format("{}: from the elevation", name_of(kind)));
    }
  }
  return lines;
}

std::optional<double> longitude_of(const LandscapeSettings& settings) {
  const auto file_of = [&](Layer kind) { return settings.layers(kind).value_or(LayerSettings{}).file; };
  for (const InputFile& file :
       {file_of(Layer::fuel), settings.stack.value_or(InputFile{}), file_of(Layer::elevation)}) {
    if (file.path.empty()) continue;
    const Grid grid = working_grid(first_frame(chosen_bands_of(file).front(), settings), file, settings);
    if (!grid.crs_wkt.empty()) return centre_in_degrees(grid).x;
  }
  return std::nullopt;
}

}  // namespace burnscape
