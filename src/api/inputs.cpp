#include "api/inputs.hpp"

#include <set>

#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/unit_checks.hpp"
#include "io/weather/station_file.hpp"

#include "api/case_layers.hpp"
#include "model/periods.hpp"
#include "run/wind_phase.hpp"
#include "solvers/wind/station_wind.hpp"

namespace burnscape {
namespace {

/// What is known of each storage tile: its facts, and its places in the indexes of the logs and of the
/// outputs.
constexpr std::size_t bytes_per_tile = 400;

/// Returns a watch on the files that are read a tile at a time. All others are read whole, at the start.
InputWatch watch_inputs(const Case& settings) {
  std::vector<std::optional<InputFile>> rasters{settings.landscape.stack, settings.weather.zones};
  for (const std::optional<LayerSettings>& layer : settings.landscape.layers) {
    if (layer) rasters.emplace_back(layer->file);
  }
  std::ranges::copy(settings.weather.moisture_rasters, std::back_inserter(rasters));
  for (const FormulaLayer& layer : settings.fire.layers) rasters.push_back(layer.file);
  if (const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern))
    rasters.push_back(random->density);
  InputWatch watch;
  for (const std::optional<InputFile>& file : rasters) {
    if (file) watch.add(*file, GDAL_OF_RASTER);
  }
  if (settings.landscape.barriers) watch.add(*settings.landscape.barriers, GDAL_OF_VECTOR);
  return watch;
}

void fill_in_defaults(OpenedCase& opened) {
  Case& settings = opened.settings;
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (std::optional<LayerSettings>& layer = settings.landscape.layers[index])
      layer->unit = opened.landscape->layer(static_cast<Layer>(index))->unit().unit;
  }
  const auto has = [&](Layer layer) { return opened.landscape->layer(layer) != nullptr; };
  if (!has(Layer::fuel)) {
    if (opened.purpose != Purpose::wind) {
      refuse(settings.landscape.setting,
             ".fuel is missing; name a raster of fuel models, or a model's number");
    }
    if (settings.wind.vegetation == Vegetation::from_landscape) settings.wind.vegetation = Vegetation::grass;
  }
  const bool has_canopy =
      has(Layer::cover) && has(Layer::height) && has(Layer::base_height) && has(Layer::bulk_density);
  if (!settings.fire.crown) settings.fire.crown = has_canopy ? CrownMethod::finney : CrownMethod::none;
  if (settings.fire.crown != CrownMethod::none && !has_canopy) {
    refuse(settings.fire.setting, ".crown needs canopy_cover, canopy_height, canopy_base_height and ",
           "canopy_bulk_density; add those layers, or set `crown: none`");
  }
  if (settings.fire.spot_probability > 0 && settings.fire.crown == CrownMethod::none) {
    refuse(settings.fire.setting, ".spotting cannot act, as embers come from torching and crowning trees; ",
           has_canopy ? "set fire.crown" : "add the canopy layers", ", or remove it");
  }
}

/// Only a run has more than the weather itself.
void list_scenarios(OpenedCase& opened) {
  Weather weather = opened.settings.weather;
  if (opened.purpose != Purpose::run) weather.scenarios.clear();
  opened.scenarios = ScenarioTable(weather);
}

void read_wind_inputs(OpenedCase& opened, Observer& observer) {
  WindSettings& settings = opened.settings.wind;
  if (settings.model == WindModel::uniform && opened.purpose != Purpose::wind) return;
  const double height_m = opened.settings.weather.wind_height_m;
  WindInputs& inputs = opened.wind_inputs;
  const std::vector<WindRasters> all =
      settings.grids ? wind_rasters_of(*settings.grids, height_m, opened.settings.weather)
                     : std::vector<WindRasters>();
  std::set<int> met;
  if (settings.grids || settings.stations)
    opened.for_each_weather([&](const Conditions& weather) { met.insert(weather.wind_grid); });
  if (settings.grids) {
    for (const int number : met) {
      const WindRasters& wind = opened.wind_rasters[number] = all.at(number);
      for (const InputFile& file : {wind.speed, wind.from}) opened.inputs.add(file, GDAL_OF_RASTER);
    }
    opened.open_wind_grids(*met.begin()).question_unit(observer);
  }
  // Grids that are used as given keep their own pixels where they can.
  const std::optional<Grid> own_mesh =
      settings.model == WindModel::grids && !settings.mesh_m
          ? opened.open_wind_grids(opened.wind_rasters.begin()->first).own_mesh()
          : std::nullopt;
  inputs.mesh = own_mesh ? *own_mesh : wind_mesh_for(opened.grid(), settings);
  if (settings.model == WindModel::terrain) settings.mesh_m = inputs.mesh.cell_m;

  if (settings.stations) {
    opened.stations =
        read_stations(*settings.stations, opened.grid(), opened.settings.weather, met, observer);
    inputs.stations = opened.stations.begin()->second;
  }
  // A mesh that is past the limits even over flat ground is refused before the survey.
  opened.patches = lay_out_patches(inputs.mesh, settings, 0);
}

/// Collective. Tries the stations and the user's grids on each patch that has land, and fingerprints the
/// grids.
void check_patches(const Invocation& call, OpenedCase& opened) {
  const WindSettings& settings = opened.settings.wind;
  opened.patches =
      lay_out_patches(opened.wind_inputs.mesh, settings, opened.scan.highest_m - opened.scan.lowest_m);
  const PatchLayout& layout = opened.patches;
  if (!settings.stations && !settings.grids) return;
  opened.memory.require(&MemoryPlan::room, wind_surface_bytes(layout.widest()), "a wind patch",
                        "a smaller wind.patch");
  std::uint64_t digest = 0;
  int with_gaps = -1;
  agree_on_errors(call.world, [&] {
    for (std::int64_t index = call.world.rank(); index < layout.patches().area();
         index += call.world.size()) {
      call.stop_condition.throw_if_met();
      const Cell patch = layout.patches().cell_at(index);
      if (!has_land(layout, patch, opened.wind_inputs.mesh, opened.grid(), opened.scan.data_mask)) continue;
      const WindInputs inputs{opened.wind_inputs.mesh.part(layout.columns_of(patch))};
      for (const auto& [number, stations] : opened.stations)
        require_full_reach({inputs.mesh, stations}, settings);
      for (const auto& [number, rasters] : opened.wind_rasters) {
        const GivenWind given = opened.open_wind_grids(number).sample(inputs.mesh);
        if (given.has_gaps) with_gaps = std::max(with_gaps, number);
        const Digest own = Digest()
                               .add(patch)
                               .add(given.height_m)
                               .add(inputs.mesh.cell_m)
                               .add(inputs.mesh.north_west.x)
                               .add(inputs.mesh.north_west.y)
                               .add_bytes(std::as_bytes(given.velocity_ms.values()));
        digest += own.value() * (2 * number + 1);
      }
    }
  });
  opened.raster_digest += sum_over_ranks(call.world, digest);
  if (with_gaps = max_over_ranks(call.world, with_gaps); with_gaps >= 0)
    call.console.warn(opened.wind_rasters.at(with_gaps).speed.path +
                      " has pixels with no data, which take the wind of their neighbours");
}

void require_known_fuels(const OpenedCase& opened) {
  constexpr std::size_t max_listed = 20;
  const std::map<int, std::int64_t>& unknown = opened.scan.unknown_cells;
  if (unknown.empty()) return;
  std::vector<std::string> listed;
  for (const auto& [code, cells] : unknown) {
    if (listed.size() < max_listed) listed.push_back(concat(code, " (", counted(cells, "cell"), ")"));
  }
  if (unknown.size() > max_listed) listed.emplace_back("and more");
  const bool mapped = opened.settings.landscape.fuel_map.kind != FuelMapKind::none;
  refuse_file(opened.landscape->layer(Layer::fuel)->file(), " has unknown fuel codes: ", joined(listed), "; ",
              mapped ? "give landscape.fuel_map a row for each"
                     : "turn them into fuel models with landscape.fuel_map: corine, corine-index, or a CSV "
                       "of code,fuel_model",
              "; or define them in landscape.custom_fuels or fire.formulas");
}

void require_moistures(const OpenedCase& opened) {
  const Weather& weather = opened.settings.weather;
  bool is_stated = true;
  opened.for_each_weather([&](const Conditions& now) {
    is_stated = is_stated && std::ranges::none_of(moisture_members, [&](auto member) {
                  return now.moisture.*member == inherited;
                });
  });
  if (weather.moisture.contains(0) || (weather.moisture.empty() && is_stated)) return;
  for (const auto& [fuel, cells] : opened.scan.fuel_cells) {
    if (is_non_burnable(fuel) || fuel >= first_formula_fuel || weather.moisture.contains(fuel)) continue;
    if (!weather.moisture_file)
      refuse(opened.settings.landscape.setting, " has fuel model ", fuel,
             ", for which there is no formula; add weather.moisture");
    refuse_file(*weather.moisture_file, " has no line for fuel model ", fuel,
                "; add one, or a line for model 0 as the default");
  }
}

}  // namespace

void OpenedCase::for_each_weather(const std::function<void(const Conditions&)>& visit) const {
  if (purpose != Purpose::run) return visit(first_weather());
  for (const Scenario& scenario : scenarios.rows()) {
    for (const Period& period : periods_of(scenario, settings.weather)) visit(period.weather);
  }
}

Conditions OpenedCase::first_weather(int scenario) const {
  return purpose == Purpose::run ? periods_of(scenarios[scenario], settings.weather).front().weather
                                 : weather_at_start(scenarios[scenario], settings.weather);
}

void OpenedCase::hold(std::size_t bytes, const std::string& what, const std::string& otherwise) {
  memory = memory.holding(bytes);
  memory.require(&MemoryPlan::room, min_room_bytes, what, otherwise);
  limit_raster_cache(memory.raster_cache());
}

OpenedCase open_case(const Invocation& call, std::optional<Purpose> purpose,
                     const std::function<void(Case&)>& adjust) {
  call.console.begin(Phase::read, "reading the case");
  CaseText source{call.options.case_path, "", call.options.overrides};
  on_root(call.world, [&] { source.text = read_case_text(source.path); });
  source.text = broadcast(call.world, source.text);

  OpenedCase opened{.memory = call.memory};
  agree_on_errors(call.world, [&] {
    opened.purpose = purpose ? *purpose : purpose_of(source);
    opened.settings = read_case(source, opened.purpose, call.console);
    if (adjust) adjust(opened.settings);
    opened.inputs = watch_inputs(opened.settings);
    opened.landscape =
        std::make_unique<RasterLandscape>(opened.settings.landscape, opened.settings.north, call.console);
    if (call.options.command != Command::check) {
      for (const std::string& line : opened.landscape->layers().description()) call.console.note(line);
    }
    fill_in_defaults(opened);
    list_scenarios(opened);
    if (opened.purpose != Purpose::wind) open_local_sources(opened);
    read_wind_inputs(opened, call.console);
    const Box grid = opened.grid().box();
    opened.hold(bytes_per_tile * storage_tiling.tiles_over(grid).area() +
                    std::min<std::size_t>(max_outline_bytes, grid.area()) +
                    Hillshade(grid).shades().values().size_bytes(),
                "this landscape", "fewer --threads");
    opened.landscape->advise_on_strips(opened.memory.raster_cache(), call.console);
  });
  if (opened.purpose == Purpose::run) read_fires(call, opened);
  const CaseFires& fires = opened.fires;
  opened.scan =
      scan_landscape(call.world, *opened.landscape,
                     {fires.ignitions.get(), fires.zones, &opened.scenarios, fires.asset_cells.get()},
                     call.backend.threads(), call.stop_condition, call.console);

  // Every rank has the same survey, and so comes to the same verdict.
  if (opened.scan.mapped_cells == 0) {
    refuse(opened.settings.landscape.setting,
           " has no cell with both elevation and fuel; check the layers' nodata values");
  }
  if (opened.purpose != Purpose::wind || opened.settings.wind.vegetation == Vegetation::from_landscape)
    require_known_fuels(opened);
  if (opened.purpose != Purpose::wind) require_moistures(opened);
  check_canopy_ranges(opened.landscape->layers(), opened.scan.canopy,
                      opened.purpose != Purpose::wind && opened.settings.fire.crown != CrownMethod::none,
                      call.console);
  opened.raster_digest = scan_local_sources(call, opened);
  if (opened.purpose == Purpose::run) plan_fires(call, opened);
  if (opened.has_mesh()) check_patches(call, opened);
  return opened;
}

}  // namespace burnscape
