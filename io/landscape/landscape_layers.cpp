#include "io/landscape/landscape_layers.hpp"

#include "io/landscape/working_grid.hpp"
#include "io/text/text_file.hpp"

namespace burnscape {
namespace {

/// An angle cannot be averaged across north, and the mean of a canopy and a clearing would be a low canopy
/// that torches. So slope, aspect and canopy all take one pixel, and stay true to each other.
const char* resampling_of(Layer kind, bool coarsens) {
  if (kind == Layer::elevation) return coarsens ? "average" : "bilinear";
  return kind == Layer::fuel && coarsens ? "mode" : "near";
}

}  // namespace

LandscapeLayers::LandscapeLayers(const LandscapeSettings& settings, Progress& progress) {
  // The first raster opened sets the grid.
  open_separate(Layer::fuel, settings);
  if (settings.stack) open_stack(*settings.stack, settings);
  for (std::size_t index = 0; index < layer_count; ++index)
    open_separate(static_cast<Layer>(index), settings);
  if (!readers_(Layer::elevation))
    refuse(settings.setting, ".elevation is missing; name a raster, or write `elevation: 0` for flat ground");
  if (sources_.empty())
    refuse(settings.setting, " has only constants, and so no grid; give fuel or elevation as a raster");
  for (const Source& source : sources_) {
    if (source.resampled.empty()) continue;
    if (&source != &sources_.front()) require_cover(source);
    progress.warn(concat(source.file.path, " has ", source.frame.description(), ", and is resampled to ",
                         description_of(grid_), ": ", joined(source.resampled)));
  }
}

LandscapeLayers::Source& LandscapeLayers::open(const InputFile& file, const LandscapeSettings& settings) {
  GDALDatasetUniquePtr raster = open_dataset(file, GDAL_OF_RASTER);
  const bool is_first = sources_.empty();
  const RasterFrame frame =
      is_first ? RasterFrame(*raster, file,
                             settings.crs.empty() ? OGRSpatialReference() : parse_projected_crs(settings.crs))
               : frame_beside(grid_, *raster, file);
  if (is_first) grid_ = working_grid(frame, grid_file_ = file, settings);
  if (const std::optional<Grid> own = frame.as_grid();
      own && grid_.crs_wkt.empty() && grid_.stated_unit_m == 1)
    grid_.crs_wkt = own->crs_wkt;
  return sources_.emplace_back(Source{file, std::move(raster), frame});
}

void LandscapeLayers::add(Layer kind, LayerUnit unit, Source& source, int band) {
  GDALRasterBand* values = source.raster->GetRasterBand(band);
  if (!source.frame.coincides_with(grid_)) {
    const char* method = resampling_of(kind, grid_.cell_m > 1.5 * source.frame.pixel_size_in(crs_of(grid_)));
    values = &aligned_.emplace_back(*source.raster, source.frame, band, grid_, method, source.file).band();
    source.resampled.push_back(concat(layer_names[static_cast<std::size_t>(kind)], " (", method, ")"));
    if (kind == Layer::aspect && !shares_crs(grid_, source.frame.crs)) aspect_crs_ = source.frame.crs;
  }
  readers_(kind) = std::make_unique<LayerReader>(kind, LayerSettings{source.file, 0, unit}, values);
}

void LandscapeLayers::open_separate(Layer kind, const LandscapeSettings& settings) {
  const std::optional<LayerSettings>& layer = settings.layers(kind);
  if (!layer || readers_(kind)) return;
  if (layer->file.path.empty()) {
    readers_(kind) = std::make_unique<LayerReader>(kind, *layer, nullptr);
    return;
  }
  Source& source = open(layer->file, settings);
  if (source.raster->GetRasterCount() != 1)
    refuse_file(source.file, " has ", source.raster->GetRasterCount(),
                " bands; name a stack in landscape.file, or extract one band");
  add(kind, layer->unit, source, 1);
}

void LandscapeLayers::open_stack(const InputFile& file, const LandscapeSettings& settings) {
  Source& source = open(file, settings);
  const int bands = source.raster->GetRasterCount();
  if (bands != 1 && bands != 5 && bands < 7)
    refuse_file(file, " has ", bands,
                " bands, and a landscape has 5, 7, or 8 or more; give its layers one by one");
  // In a file of seven, the last two are duff and woody debris.
  for (int band = 1; band <= (bands == 7 ? 5 : std::min<int>(bands, layer_count)); ++band) {
    const auto kind = static_cast<Layer>(band - 1);
    if (!settings.layers(kind))
      add(kind, stacked_unit(kind, *source.raster->GetRasterBand(band), file), source, band);
  }
}

/// Tries a lattice of the cells at which the first raster has data. Exports of one area often differ by a
/// pixel or two.
void LandscapeLayers::require_cover(const Source& source) const {
  constexpr int steps = 40;
  const double slack = 1 + 2 * grid_.cell_m / source.frame.pixel_size_in(crs_of(grid_));
  const Transformation outward =
      shares_crs(grid_, source.frame.crs) ? nullptr : transformation(crs_of(grid_), source.frame.crs);
  std::array<double, 6> inverse{};
  std::ignore = GDALInvGeoTransform(std::array(source.frame.transform).data(), inverse.data());
  const LayerReader& first = *(readers_(Layer::fuel) && readers_(Layer::fuel)->file().path == grid_file_.path
                                   ? readers_(Layer::fuel)
                                   : readers_(Layer::elevation));
  for_each_cell({0, 0, steps + 1, steps + 1}, [&](Cell step) {
    const Cell cell{static_cast<int>((grid_.columns - 1.0) * step.column / steps),
                    static_cast<int>((grid_.rows - 1.0) * step.row / steps)};
    Vec2 point = grid_.centre_of(cell);
    if (outward) outward->Transform(1, &point.x, &point.y);
    Vec2 pixel;
    GDALApplyGeoTransform(inverse.data(), point.x, point.y, &pixel.x, &pixel.y);
    if (pixel.x >= -slack && pixel.y >= -slack && pixel.x <= source.frame.pixels.east + slack &&
        pixel.y <= source.frame.pixels.south + slack)
      return;
    Raster<double> value = first.read_stored(Box::of(cell));
    first.decode(value);
    if (std::isnan(value[cell]) && first.file().path != source.file.path) return;
    refuse_file(source.file, " has ", source.frame.description(), ", which does not cover the ",
                sources_.front().frame.description(), " of ", grid_file_.path,
                "; use a layer that does, or crop that one");
  });
}

}  // namespace burnscape
