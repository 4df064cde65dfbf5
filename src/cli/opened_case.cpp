#include "cli/opened_case.hpp"

#include "comm/collectives.hpp"
#include "io/landscape/ignition_file.hpp"
#include "io/wind/station_file.hpp"
#include "io/wind/wind_grids.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "solvers/wind/station_wind.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t most_arrival_bands = 256;

void fill_in_defaults(OpenedCase& opened) {
  Case& settings = opened.settings;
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
}

void read_wind_inputs(OpenedCase& opened, Progress& progress) {
  WindSettings& settings = opened.settings.wind;
  if (settings.model == WindModel::uniform && opened.purpose != Purpose::wind) return;
  const double height_m = opened.settings.weather.wind_height_m;
  WindInputs& inputs = opened.wind_inputs;
  const auto grids =
      settings.grids ? std::make_unique<WindGrids>(*settings.grids, height_m, opened.grid()) : nullptr;
  // Grids that are used as given keep their own pixels where they can.
  const std::optional<Grid> own_mesh =
      settings.model == WindModel::grids && !settings.mesh_m ? grids->own_mesh() : std::nullopt;
  inputs.mesh = own_mesh ? *own_mesh : wind_mesh_for(opened.grid(), settings);
  if (settings.model == WindModel::terrain) settings.mesh_m = inputs.mesh.cell_m;
  if (grids) inputs.given = grids->sample(inputs.mesh, progress);
  if (settings.stations) inputs.stations = read_station_file(*settings.stations, opened.grid(), height_m);
  require_full_reach(inputs, settings);
}

/// Collective. Returns how many ignitions the case names, whether or not they lie on the map.
std::int64_t place_ignitions(Communicator& comm, OpenedCase& opened) {
  const IgnitionSettings& settings = opened.settings.ignitions;
  const Box grid = opened.grid().box();
  const FireSettings& fire = opened.settings.fire;
  const int cluster_size = fire.method == FireMethod::automaton ? fire.automaton.cluster : cluster_lanes;
  if (const auto* list = std::get_if<IgnitionFile>(&settings.pattern)) {
    IgnitionFeatures read;
    on_root(comm, [&] { read = read_ignition_file(list->file, opened.grid()); });
    for (LitCell& lit : read.lit) lit.ignition = list->together ? 0 : lit.ignition;
    opened.ignitions = std::make_unique<IgnitionList>(broadcast(comm, read.lit), cluster_size);
    return broadcast_one(comm, list->together ? std::min<std::int64_t>(read.features, 1) : read.features);
  }
  if (const auto* blocks = std::get_if<IgnitionGrid>(&settings.pattern)) {
    if (blocks->columns > grid.width() || blocks->rows > grid.height()) {
      refuse(settings.setting, " is finer than the landscape; use at most ", grid.width(), "x",
             grid.height());
    }
    opened.ignitions = std::make_unique<IgnitionLattice>(grid, *blocks, cluster_size);
  } else {
    opened.ignitions =
        std::make_unique<IgnitionLattice>(grid, std::get<IgnitionsEvery>(settings.pattern), cluster_size);
  }
  return opened.ignitions->ignition_count();
}

void require_known_fuels(const OpenedCase& opened) {
  constexpr std::size_t most_listed = 20;
  const std::map<int, std::int64_t>& unknown = opened.survey.unknown_cells;
  if (unknown.empty()) return;
  std::vector<std::string> listed;
  for (const auto& [code, cells] : unknown) {
    if (listed.size() < most_listed) listed.push_back(concat(code, " (", counted(cells, "cell"), ")"));
  }
  if (unknown.size() > most_listed) listed.emplace_back("and more");
  const bool mapped = opened.settings.landscape.fuel_map.kind != FuelMapKind::none;
  refuse_file(opened.landscape->layer(Layer::fuel)->file(), " has unknown fuel codes: ", joined(listed), "; ",
              mapped ? "give landscape.fuel_map a row for each"
                     : "turn them into fuel models with landscape.fuel_map: corine, corine-index, or a CSV "
                       "of code,fuel_model");
}

void require_moistures(const OpenedCase& opened) {
  const Weather& weather = opened.settings.weather;
  if (!weather.moisture_file || weather.moisture.contains(0)) return;
  for (const auto& [fuel, cells] : opened.survey.fuel_cells) {
    if (is_non_burnable(fuel) || weather.moisture.contains(fuel)) continue;
    refuse_file(*weather.moisture_file, " has no line for fuel model ", fuel,
                "; add one, or a line for model 0 as the default");
  }
}

void require_fires(const OpenedCase& opened, std::int64_t named, Progress& progress) {
  const Case& settings = opened.settings;
  const Grid& grid = opened.grid();
  const std::int64_t fires = opened.survey.fires;
  if (fires == 0) {
    const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
    refuse(settings.ignitions.setting, " gives ", counted(named, "ignition"),
           ", and no fire; place one on mapped ground, within x ", grid.north_west.x, " to ", south_east.x,
           " and y ", south_east.y, " to ", grid.north_west.y);
  }
  if (settings.output.arrival_time && fires > most_arrival_bands) {
    refuse(settings.output.setting, ".arrival_time writes a band a fire, for up to ", most_arrival_bands,
           ", and this case has ", counted(fires, "fire"), "; use fewer ignitions, or turn it off");
  }
  if (fires < named && std::holds_alternative<IgnitionFile>(settings.ignitions.pattern)) {
    progress.warn(concat(settings.ignitions.setting, ": ", with_thousands(named - fires), " of ",
                         counted(named, "ignition"), " lie off the map or on nodata, and are left out"));
  }
}

}  // namespace

OpenedCase open_case(const Invocation& call, std::optional<Purpose> purpose) {
  call.console.begin("reading the case");
  CaseText source{call.options.case_path, "", call.options.overrides};
  on_root(call.world, [&] { source.text = read_case_text(source.path); });
  source.text = broadcast(call.world, source.text);

  OpenedCase opened;
  agree_on_errors(call.world, [&] {
    opened.purpose = purpose ? *purpose : purpose_of(source);
    opened.settings = read_case(source, opened.purpose, call.console);
    opened.landscape =
        std::make_unique<RasterLandscape>(opened.settings.landscape, opened.settings.north, call.console);
    fill_in_defaults(opened);
    read_wind_inputs(opened, call.console);
  });
  const std::int64_t named = opened.purpose == Purpose::run ? place_ignitions(call.world, opened) : 0;
  opened.survey = survey_landscape(call.world, *opened.landscape, opened.ignitions.get(),
                                   call.backend.threads(), call.console);

  // Every rank has the same survey, and so comes to the same verdict.
  if (opened.survey.mapped_cells == 0) {
    refuse(opened.settings.landscape.setting,
           " has no cell with both elevation and fuel; check the layers' nodata values");
  }
  if (opened.purpose != Purpose::wind || opened.settings.wind.vegetation == Vegetation::from_landscape)
    require_known_fuels(opened);
  if (opened.purpose != Purpose::wind) require_moistures(opened);
  if (opened.purpose == Purpose::run) require_fires(opened, named, call.console);
  return opened;
}

}  // namespace burnscape
