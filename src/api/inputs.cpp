#include "api/inputs.hpp"

#include <set>

#include <fmt/ranges.h>

#include "api/burnscape.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/unit_checks.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

/// Each storage tile has flags in the data mask, and entries in the indexes of the logs and the outputs.
constexpr std::size_t bytes_per_tile = 400;

void fill_in_defaults(Case& settings, Purpose purpose, const RasterLandscape& landscape) {
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (std::optional<LayerSettings>& layer = settings.landscape.layers[index])
      layer->unit = landscape.layer(static_cast<Layer>(index))->unit().unit;
  }
  const auto has = [&](Layer layer) { return landscape.layer(layer) != nullptr; };
  if (!has(Layer::fuel)) {
    if (purpose != Purpose::wind)
      throw InputError(settings.landscape.setting +
                       ".fuel is missing; name a raster of fuel models, or a model's number");
    if (settings.wind.vegetation == Vegetation::from_landscape) settings.wind.vegetation = Vegetation::grass;
  }
  const bool has_canopy =
      has(Layer::cover) && has(Layer::height) && has(Layer::base_height) && has(Layer::bulk_density);
  FireSettings& fire = settings.fire;
  if (!fire.crown)
    fire.crown = has_canopy && !settings.landscape.is_fbp ? CrownMethod::finney : CrownMethod::none;
  if (fire.crown != CrownMethod::none && !has_canopy)
    throw InputError(fire.setting + ".crown needs canopy_cover, canopy_height, canopy_base_height and " +
                     "canopy_bulk_density; add those layers, or set `crown: none`");
  if (settings.spot_probability() > 0 && fire.crown == CrownMethod::none)
    throw InputError(
        (fire.spot_probability > 0 ? fire.setting : settings.history.common.setting + ".classes") +
        ".spotting cannot act, as embers come from torching and crowning trees; " +
        (has_canopy ? "set fire.crown" : "add the canopy layers") + ", or remove it");
}

/// Outside a run the table has one row, the weather section itself.
ScenarioTable scenarios_of(const Weather& weather, Purpose purpose) {
  return purpose == Purpose::run ? ScenarioTable(weather) : ScenarioTable({}, weather.own_scenario());
}

void require_known_fuels(const Inputs& inputs) {
  constexpr std::size_t max_listed = 20;
  const std::map<int, std::int64_t>& unknown = inputs.scan.unknown_cells;
  if (unknown.empty()) return;
  std::vector<std::string> listed;
  for (const auto& [code, cells] : unknown) {
    if (listed.size() < max_listed) listed.push_back(fmt::format("{} ({})", code, counted(cells, "cell")));
  }
  if (unknown.size() > max_listed) listed.emplace_back("and more");
  if (inputs.settings.landscape.is_fbp)
    throw FileError(inputs.landscape->layer(Layer::fuel)->file(),
                    " has unknown fuel codes: {}; give each a row in the lookup table of landscape.fuel_map",
                    fmt::join(listed, ", "));
  throw FileError(
      inputs.landscape->layer(Layer::fuel)->file(),
      " has unknown fuel codes: {}; {}; or define them in landscape.custom_fuels or fire.formulas",
      fmt::join(listed, ", "),
      inputs.settings.landscape.fuel_map.kind != FuelMapKind::none
          ? "give landscape.fuel_map a row for each"
          : "turn them into fuel models with landscape.fuel_map: corine, corine-index, or a CSV of "
            "code,fuel_model");
}

void require_moistures(const Inputs& inputs) {
  const Weather& weather = inputs.settings.weather;
  std::set<const MoistureTable*> tables;
  inputs.for_each_weather([&](const Conditions& now) {
    const bool is_stated = std::ranges::none_of(
        moisture_members, [&](auto member) { return now.moisture.*member == inherited; });
    if (now.moisture_table != nullptr || !weather.moisture.empty() || !is_stated)
      tables.insert(now.moisture_table != nullptr ? now.moisture_table : &weather.moisture);
  });
  for (const auto& [fuel, cells] : inputs.scan.fuel_cells) {
    for (const MoistureTable* table : tables) {
      if (is_non_burnable(fuel) || fuel >= first_formula_fuel || table->contains(fuel) || table->contains(0))
        continue;
      constexpr const char* fix = "add one, or a line for model 0 as the default";
      if (table != &weather.moisture)
        throw InputError(
            fmt::format("{}.classes names a moisture file that has no line for fuel model {}; {}",
                        inputs.settings.history.common.setting, fuel, fix));
      if (!weather.moisture_file)
        throw InputError(
            fmt::format("{} has fuel model {}, for which there is no formula; add weather.moisture",
                        inputs.settings.landscape.setting, fuel));
      throw FileError(*weather.moisture_file, " has no line for fuel model {}; {}", fuel, fix);
    }
  }
}

/// Validates what the landscape scan found. Every rank has the same scan, and so throws the same error.
void check_scan(const Inputs& inputs, Observer& observer) {
  const Case& settings = inputs.settings;
  const bool burns = inputs.purpose != Purpose::wind;
  if (inputs.scan.mapped_cells == 0)
    throw InputError(settings.landscape.setting +
                     " has no cell with both elevation and fuel; check the layers' nodata values");
  if (burns || settings.wind.vegetation == Vegetation::from_landscape) require_known_fuels(inputs);
  if (burns && !settings.landscape.is_fbp) require_moistures(inputs);
  check_canopy_ranges(inputs.landscape->layers(), inputs.scan.canopy,
                      burns && settings.fire.crown != CrownMethod::none, observer);
}

/// Warns of keys that do nothing for this purpose or on this landscape, which the case reader cannot know.
void warn_of_idle_keys(const Inputs& inputs, Observer& observer) {
  if (inputs.purpose == Purpose::wind) return;
  const Case& settings = inputs.settings;
  if (std::fabs(settings.wind.output_height_m - units::standard_wind_height) > 1e-6)
    observer.warn(settings.wind.setting +
                  ".output_height acts only in `burnscape wind`; fires always take the wind at " +
                  (settings.landscape.is_fbp ? "10 m" : "20 ft"));
  if (settings.output.target_error && settings.ignitions.only)
    observer.warn(settings.output.setting +
                  ".target_error does not act with ignitions.only, which burns one fire");
  std::map<std::string, std::vector<int>> absent_by_key;
  for (const auto& [fuel, factor] : settings.fire.rate_factors) {
    if (!inputs.scan.fuel_cells.contains(fuel)) absent_by_key["rate_factors"].push_back(fuel);
  }
  for (int fuel = first_formula_fuel; const int code : settings.landscape.formula_codes) {
    if (!inputs.scan.fuel_cells.contains(fuel++)) absent_by_key["formulas"].push_back(code);
  }
  for (const auto& [key, codes] : absent_by_key)
    observer.warn(fmt::format("{}.{} does not act for {}, which no cell of the landscape has",
                              settings.fire.setting, key, fmt::join(codes, ", ")));
}

}  // namespace

void Inputs::for_each_weather(const std::function<void(const Conditions&)>& visit) const {
  if (purpose != Purpose::run) return visit(first_weather());
  if (seasons) return seasons->climate.for_each_weather(visit);
  if (settings.history.days) {
    for (const WeatherDay& day : settings.history.days->weather) visit(day.weather);
    return;
  }
  for (const Scenario& scenario : scenarios.rows()) {
    for (const Period& period : periods_of(scenario, settings.weather)) visit(period.weather);
  }
}

Conditions Inputs::first_weather(int scenario) const {
  if (seasons) return seasons->climate.typical_weather();
  if (settings.history.days && purpose == Purpose::run) return settings.history.days->weather.front().weather;
  return purpose == Purpose::run ? periods_of(scenarios[scenario], settings.weather).front().weather
                                 : weather_at_start(scenarios[scenario], settings.weather);
}

void Inputs::require_purpose(Purpose needed) const {
  if (purpose != needed) throw InputError(path + " was loaded for another operation; load it for this one");
}

InputWatch watch_inputs(const Case& settings) {
  std::vector<std::optional<InputFile>> rasters{settings.landscape.stack, settings.weather.zones};
  for (const std::optional<LayerSettings>& layer : settings.landscape.layers) {
    if (layer) rasters.emplace_back(layer->file);
  }
  std::ranges::copy(settings.weather.moisture_rasters, std::back_inserter(rasters));
  for (const FormulaLayer& layer : settings.fire.layers) rasters.push_back(layer.file);
  if (const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern))
    rasters.push_back(random->density);
  for (const ValueSettings& value : settings.output.values) rasters.emplace_back(value.file);
  InputWatch watch;
  for (const std::optional<InputFile>& file : rasters) {
    if (file) watch.add(*file, GDAL_OF_RASTER);
  }
  if (settings.landscape.barriers) watch.add(*settings.landscape.barriers, GDAL_OF_VECTOR);
  for (const Treatment& treatment : settings.landscape.treatments) watch.add(treatment.file, GDAL_OF_VECTOR);
  return watch;
}

void hold_memory(MemoryPlan& memory, std::size_t bytes, const std::string& what,
                 const std::string& otherwise) {
  memory = memory.holding(bytes);
  memory.require(&MemoryPlan::room, min_room_bytes, what, otherwise);
  limit_raster_cache(memory.raster_cache());
}

LoadedCase load_case(Context& context, CaseText source, std::optional<Purpose> purpose) {
  context.observer.begin(Phase::read, "reading the case");
  on_root(context.comm, [&] {
    if (source.text.empty()) source.text = read_case_text(source.path);
  });
  source.text = broadcast(context.comm, source.text);
  LoadedCase loaded{source.path};
  agree_on_errors(context.comm, [&] {
    loaded.purpose = purpose ? *purpose : purpose_of(source);
    loaded.settings = read_case(source, loaded.purpose, context.observer);
  });
  return loaded;
}

Inputs open_inputs(Context& context, LoadedCase loaded, bool note_layers) {
  KeptLandscape none;
  return open_inputs_on(none, context, std::move(loaded), note_layers);
}

Inputs open_inputs_on(KeptLandscape& kept, Context& context, LoadedCase loaded, bool note_layers) {
  Inputs inputs{std::move(loaded), context.resources.memory};
  Case& settings = inputs.settings;
  Observer& observer = context.observer;
  if (inputs.purpose == Purpose::climate) inputs.require_purpose(Purpose::run);
  agree_on_errors(context.comm, [&] {
    inputs.watch = watch_inputs(settings);
    inputs.landscape = kept.cells
                           ? kept.cells
                           : std::make_shared<RasterLandscape>(settings.landscape, settings.north, observer);
    for (const std::string& line : inputs.landscape->layers().description()) {
      if (note_layers) observer.note(line);
    }
    fill_in_defaults(settings, inputs.purpose, *inputs.landscape);
    warn_of_unused_keys(settings, inputs.purpose, observer);
    inputs.scenarios = scenarios_of(settings.weather, inputs.purpose);
    open_fire_codes(inputs, observer);
    if (inputs.purpose != Purpose::wind)
      inputs.local = open_local_sources(settings, inputs.grid(), inputs.memory);
    limit_raster_cache(inputs.memory.raster_cache());
  });
  if (settings.history.is_on && inputs.purpose == Purpose::run) {
    inputs.seasons = open_seasons(context, settings, inputs.landscape.get(), true);
    hold_memory(inputs.memory, bytes_of(*inputs.seasons), "the records of history", "fewer zones");
  }
  agree_on_errors(context.comm, [&] {
    inputs.wind = choose_wind(inputs, observer);
    const Box grid = inputs.grid().box();
    hold_memory(inputs.memory,
                bytes_per_tile * storage_tiling.tiles_over(grid).area() +
                    std::min<std::size_t>(max_outline_bytes, grid.area()) +
                    Hillshade(grid).shades().values().size_bytes(),
                "this landscape", "fewer --threads");
    inputs.landscape->advise_on_strips(inputs.memory.raster_cache(), observer);
  });
  const auto scan = [&](const ScanTargets& targets) -> LandscapeScan& {
    inputs.scan = kept.scan ? scan_targets(context.comm, *kept.scan, *inputs.landscape, targets)
                            : scan_landscape(context.comm, *inputs.landscape, targets,
                                             context.resources.backend.threads(), context.stop, observer);
    if (kept.cells && !kept.scan) kept.scan = inputs.scan;
    check_scan(inputs, observer);
    inputs.raster_digest = scan_local_sources(context, inputs);
    open_conditioning(inputs, observer);
    return inputs.scan;
  };
  if (inputs.purpose == Purpose::run) {
    inputs.fires = open_fires(context, settings, *inputs.landscape, inputs.scenarios, inputs.seasons,
                              inputs.memory, scan, !inputs.is_alternative);
    open_exposure(context, inputs);
  } else {
    scan({.scenarios = &inputs.scenarios});
  }
  measure_treatments(context, inputs);
  if (inputs.wind.has_mesh()) {
    const float relief_m = inputs.scan.highest_m - inputs.scan.lowest_m;
    inputs.wind.patches = lay_out_patches(inputs.wind.mesh, settings.wind, relief_m);
    inputs.raster_digest += scan_wind_files(context, inputs);
  }
  if (settings.wind.diurnal || (inputs.local && inputs.local->conditioned))
    inputs.raster_digest += Digest().add(inputs.sun_path().latitude_deg).value();
  open_observed(context, inputs);
  warn_of_idle_keys(inputs, observer);
  return inputs;
}

}  // namespace burnscape
