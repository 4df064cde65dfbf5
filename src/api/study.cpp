#include "api/study.hpp"

#include <fmt/ranges.h>

#include "base/hash.hpp"
#include "io/case/resolved_case.hpp"
#include "io/landscape/band_names.hpp"

namespace burnscape {
namespace {

/// A study holds up to three landscapes: the case's own, the last from files, and the last with arrays.
std::shared_ptr<const RasterLandscape> held_if_small(std::unique_ptr<RasterLandscape> landscape,
                                                     const Resources& resources) {
  if (sizeof(LandCell) * landscape->grid().box().area() <= resources.memory.room() / 8)
    landscape->hold(resources.backend.threads());
  return landscape;
}

bool has_same_terrain(const LandscapeSource& one, const LandscapeSource& other) {
  const Grid& grid = one.grid();
  bool is_same = grid.box() == other.grid().box() && grid.cell_m == other.grid().cell_m &&
                 grid.north_west == other.grid().north_west;
  const auto terrain_of = [](const LandCell& cell) {
    return std::tuple(cell.ground == Ground::no_data, cell.elevation_m, cell.north);
  };
  for_each_cell(storage_tiling.tiles_over(grid.box()), [&](Cell place) {
    const Box tile = intersection(storage_tiling.cells_of(place), grid.box());
    is_same = is_same && std::ranges::equal(one.read(tile).values(), other.read(tile).values(), {},
                                            terrain_of, terrain_of);
  });
  return is_same;
}

/// Returns a hash of all that decides a case's solved fields, over ground that has the digest `ground`.
std::uint64_t wind_id_of(const Inputs& inputs, std::uint64_t ground) {
  const Case& settings = inputs.settings;
  const Grid& mesh = inputs.wind.mesh;
  Digest digest;
  digest.add(ground).add(inputs.raster_digest).add(inputs.purpose == Purpose::wind);
  digest.add(settings_digest(
      {.landscape = {.is_fbp = settings.landscape.is_fbp, .custom_fuels = settings.landscape.custom_fuels},
       .wind = settings.wind}));
  digest.add(settings.weather.wind_height_m)
      .add(mesh.cell_m)
      .add(mesh.north_west.x)
      .add(mesh.north_west.y)
      .add_text(mesh.crs_wkt);
  for (const FieldRecipe& field : inputs.wind.fields) {
    digest.add(field.open_wind_ms.x).add(field.open_wind_ms.y).add(field.kind);
    if (field.surface) digest.add_bytes(std::as_bytes(std::span(&*field.surface, 1)));
  }
  inputs.wind.add_stations_to(digest);
  for (const auto& [number, rasters] : inputs.wind.rasters) digest.add(number);
  return digest.value();
}

}  // namespace

std::shared_ptr<Study::Opened> Study::landscape_of(Context& context, const Case& settings) {
  const LandscapeSettings& landscape = settings.landscape;
  const Case deciding{.landscape = landscape, .north = settings.north};
  const std::string keys =
      resolved_case(deciding) + fmt::format("{}", fmt::join(landscape.formula_codes, " "));
  std::shared_ptr<Opened> found;
  for (const std::shared_ptr<Opened>& known : {own_, last_}) {
    if (known && known->keys == keys && !known->watch.has_changed()) found = known;
  }
  if (!found) {
    found = std::make_shared<Opened>(Opened{keys, watch_inputs(deciding)});
    for (const InputFile& table :
         {landscape.fuel_map.file, landscape.custom_fuels_file.value_or(InputFile{})})
      found->watch.add(table.path);
    RecordingObserver opening;
    found->landscape.cells = held_if_small(
        std::make_unique<RasterLandscape>(landscape, settings.north, opening), context.resources);
    found->warnings = opening.warnings();
  }
  for (const std::string& warning : found->warnings) context.observer.warn(warning);
  return found;
}

std::shared_ptr<const RasterLandscape> Study::own_landscape(Context& context) {
  if (own_ && !own_->watch.has_changed()) return own_->landscape.cells;
  LoadedCase loaded;
  try {
    loaded = load_case(context, source_, std::nullopt);
  } catch (const ExpectedError&) {
    // A study's case may leave its ignitions or its duration to each run.
    loaded = load_case(context, source_, Purpose::wind);
  }
  own_ = landscape_of(context, loaded.settings);
  own_->watch.add(source_.path);

  return own_->landscape.cells;
}

Inputs Study::open(Context& context, const std::vector<std::string>& overrides, const LayerArrays& arrays,
                   std::optional<Purpose> purpose) {
  CaseText source = source_;
  source.overrides.insert(source.overrides.end(), overrides.begin(), overrides.end());
  LoadedCase loaded = load_case(context, source, purpose);
  Case& settings = loaded.settings;
  WindSettings& wind = settings.wind;
  if (keeps_wind_ && wind.model == WindModel::terrain && !wind.stations && !wind.grids) wind.superpose = true;
  last_ = landscape_of(context, settings);

  KeptLandscape changed;
  if (std::ranges::any_of(arrays, &std::optional<LayerArray>::has_value))
    changed.cells =
        held_if_small(std::make_unique<RasterLandscape>(*last_->landscape.cells, arrays, context.observer),
                      context.resources);
  for (const Layer kind : all_layers) {
    if (!arrays(kind)) continue;
    if (settings.landscape.is_fbp && kind > Layer::fuel)
      throw FileError(array_name(kind), " acts only under Rothermel's system; leave it out");
    settings.landscape.layers(kind) = {array_name(kind)};
  }
  Inputs inputs =
      open_inputs_on(changed.cells ? changed : last_->landscape, context, std::move(loaded), false);
  if (inputs.wind.has_mesh()) keep_wind(context, inputs, arrays(Layer::elevation).has_value());
  return inputs;
}

void Study::keep_wind(Context& context, Inputs& inputs, bool has_own_elevation) {
  std::uint64_t ground = inputs.scan.landscape_digest;
  if (keeps_wind_) {
    const std::shared_ptr<const RasterLandscape> own = own_landscape(context);
    std::optional<LandscapeScan>& scan = own_->landscape.scan;
    if ((own_ == last_ && !has_own_elevation) || has_same_terrain(*own, *inputs.landscape)) {
      if (!scan)
        scan = scan_landscape(context.comm, *own, {}, context.resources.backend.threads(), context.stop,
                              context.observer);
      inputs.kept_wind.ground = own;
      ground = scan->landscape_digest;
      // A checkpoint of these inputs under their own wind must not pass for this one's.
      if (ground != inputs.scan.landscape_digest) inputs.kept_wind.ground_digest = ground;
    }
  }
  // A wind too large to hold goes to the output folder, as it does without a study.
  if (2 * sizeof(Vec2) * inputs.wind.mesh.box().area() * inputs.wind.field_count() > inputs.memory.room() / 8)
    return;
  const std::uint64_t id = wind_id_of(inputs, ground);
  if (std::exchange(wind_id_, id) != id) patches_ = std::make_shared<MemoryWindCache>();
  inputs.kept_wind.is_solved = !patches_->empty();
  inputs.kept_wind.patches = patches_;
}

OutputOptions Study::output_for(const Inputs& inputs, OutputOptions output) {
  if (output.wind_cache == nullptr && inputs.kept_wind.patches &&
      inputs.settings.wind.model == WindModel::terrain)
    output.wind_cache = &solves_;
  return output;
}

}  // namespace burnscape
