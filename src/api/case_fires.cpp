#include "api/case_fires.hpp"

#include <set>

#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/ignition_file.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "plan/listed_fires.hpp"
#include "run/fire_draw.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_arrival_bands = 256;
constexpr std::int64_t max_listed_fires = 100'000'000'000;
/// In an IgnitionList, which every rank holds, while it is being built.
constexpr std::size_t bytes_per_feature_cell = 170;
constexpr std::size_t bytes_per_scenario = 3000;

int batch_size_of(const FireSettings& fire) {
  return fire.method == FireMethod::automaton ? fire.automaton.batch_size : batch_lanes;
}

/// Collective. Only the root gets the assets' names.
IgnitionFeatures read_features(const Invocation& call, OpenedCase& opened, const InputFile& file,
                               bool are_assets, const std::string& otherwise) {
  Communicator& comm = call.world;
  IgnitionFeatures read;
  const Weather& weather = opened.settings.weather;
  const bool one_start = std::ranges::all_of(
      weather.scenarios, [&](const Scenario& row) { return row.start_s == weather.start_s; });
  const FireClock clock{one_start ? weather.start_s : std::nullopt, weather.longest_duration_s(),
                        weather.clock};
  on_root(comm, [&] {
    read = read_ignition_file(file, opened.grid(), call.console, are_assets,
                              are_assets ? std::nullopt : std::optional(clock));
  });
  const std::size_t cells = broadcast_one(comm, read.ignited.size());
  opened.hold(bytes_per_feature_cell * cells,
              concat("the list of ", counted(static_cast<std::int64_t>(cells), "cell"), " in ", file.path),
              otherwise);
  return {broadcast(comm, read.ignited), broadcast_one(comm, read.features), std::move(read.names),
          broadcast(comm, read.delays_s)};
}

void place_ignitions(const Invocation& call, OpenedCase& opened) {
  const IgnitionSettings& settings = opened.settings.ignitions;
  const Box grid = opened.grid().box();
  const int batch_size = batch_size_of(opened.settings.fire);
  CaseFires& fires = opened.fires;
  if (const auto* list = std::get_if<IgnitionFile>(&settings.pattern)) {
    IgnitionFeatures read =
        read_features(call, opened, list->file, false, "ignitions.every, which takes no memory");
    for (FeatureCell& ignited : read.ignited) ignited.ignition = list->together ? 0 : ignited.ignition;
    if (!read.delays_s.empty() && opened.settings.fire.method != FireMethod::travel_time)
      refuse_file(list->file, " gives starts, which act only under fire.method: travel-time");
    fires.ignitions = std::make_unique<IgnitionList>(std::move(read.ignited), batch_size, read.delays_s);
    fires.named = list->together ? std::min<std::int64_t>(read.features, 1) : read.features;
    return;
  }
  if (const auto* blocks = std::get_if<IgnitionGrid>(&settings.pattern)) {
    if (blocks->columns > grid.width() || blocks->rows > grid.height())
      refuse(settings.setting, " is finer than the landscape; use at most ", grid.width(), "x",
             grid.height());
    fires.ignitions = std::make_unique<IgnitionLattice>(grid, *blocks, batch_size);
  } else if (const auto* every = std::get_if<IgnitionsEvery>(&settings.pattern)) {
    fires.ignitions = std::make_unique<IgnitionLattice>(grid, *every, batch_size);
  }
  if (fires.ignitions) fires.named = fires.ignitions->ignition_count();
}

ZoneMap open_zones(const InputFile& file, const OpenedCase& opened) {
  auto layer = std::make_shared<ResampledLayer>(file, opened.grid(), ResampledLayer::Kind::classes);
  return [layer, scenarios = std::make_shared<const ScenarioTable>(opened.scenarios),
          &grid = opened.grid()](Cell cell) {
    const double zone = (*layer->tile_around(cell))[cell];
    if (std::isnan(zone)) return no_zone;
    if (zone == std::floor(zone) && std::fabs(zone) <= 2e9 && scenarios->count_in(static_cast<int>(zone)) > 0)
      return static_cast<int>(zone);
    refuse_file(layer->file(), " has zone ", zone, " at x ", grid.centre_of(cell).x, ", y ",
                grid.centre_of(cell).y,
                ", and no scenario with any weight is for it; add one, or make that value nodata");
  };
}

void read_assets(const Invocation& call, OpenedCase& opened, const InputFile& file) {
  CaseFires& fires = opened.fires;
  IgnitionFeatures read = read_features(call, opened, file, true, "points for the assets");
  if (read.ignited.empty())
    refuse_file(file, " has no asset on the landscape; check its coordinates and its CRS");
  fires.asset_cells = std::make_unique<CellIndex>(std::move(read.ignited));
  fires.products.assets = fires.asset_cells.get();
  if (!call.world.is_root()) return;
  for (std::string& name : read.names) fires.assets.push_back({std::move(name)});
  for (const Ignition& asset : fires.asset_cells->features())
    fires.assets[asset.number].place = asset.origin();
}

void choose_products(OpenedCase& opened) {
  const Case& settings = opened.settings;
  CaseFires& fires = opened.fires;
  if (const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern);
      random != nullptr && !settings.ignitions.only)
    fires.sampling = random->seasons > 0 ? Sampling::seasons : Sampling::drawn;
  const bool listed = fires.sampling == Sampling::listed && !settings.ignitions.only;
  SumLayers& layers = fires.products.layers;
  if (listed && settings.weather.scenario_file) layers.weight = layers.count++;
  if (listed && settings.output.target_error) layers.squares = layers.count++;
  if (settings.output.assets) layers.sources = layers.count++;
  FlameBreaks& breaks = fires.products.breaks;
  for (const double break_m : settings.output.flame_breaks_m)
    breaks.cm[breaks.count++] = static_cast<std::uint16_t>(std::lround(100 * break_m));
  if (breaks.count > 0) layers.flames = std::exchange(layers.count, layers.count + 1 + breaks.count);
}

void plan_listed(const Invocation& call, OpenedCase& opened) {
  const Case& settings = opened.settings;
  const Grid& grid = opened.grid();
  const LandscapeScan& scan = opened.scan;
  CaseFires& fires = opened.fires;
  const char* zoned = fires.zones ? " and in a zone" : "";
  if (scan.fires == 0) {
    const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
    refuse(settings.ignitions.setting, " gives ", counted(fires.named, "ignition"),
           ", and no fire; place one on mapped ground", zoned, ", within x ", grid.north_west.x, " to ",
           south_east.x, " and y ", south_east.y, " to ", grid.north_west.y);
  }
  if (scan.ignitions < fires.named && std::holds_alternative<IgnitionFile>(settings.ignitions.pattern)) {
    call.console.warn(concat(settings.ignitions.setting, ": ", with_thousands(fires.named - scan.ignitions),
                             " of ", counted(fires.named, "ignition"), " lie off the map",
                             fires.zones ? ", in no zone" : "", " or on nodata, and are left out"));
  }
  if (scan.fires > max_listed_fires)
    refuse(settings.ignitions.setting, " gives ", counted(scan.fires, "fire"), ", and the limit is ",
           with_thousands(max_listed_fires), "; use fewer ignitions or scenarios");
  fires.count = scan.fires;
  // Ignitions on nodata are no fires, but they have their places in the clusters that a checkpoint counts.
  fires.digest = Digest().add(scan.ignition_digest).add(fires.ignitions->fingerprint()).value();
  fires.plan = std::make_unique<ListedFires>(*fires.ignitions, opened.scenarios, fires.zones, scan.data_mask,
                                             settings.seed);
}

std::function<Raster<double>(Box)> open_density(const InputFile& file, const Grid& grid) {
  return [layer = std::make_shared<ResampledLayer>(file, grid, ResampledLayer::Kind::amounts)](Box tile) {
    Raster<double> density = *layer->tile_around({tile.west, tile.north});
    for (double& value : density.values()) {
      if (value < 0 || std::isinf(value))
        refuse_file(layer->file(), " has a density of ", value, "; declare that value as nodata");
      if (std::isnan(value)) value = 0;
    }
    return density;
  };
}

void plan_drawn(const Invocation& call, OpenedCase& opened, const RandomIgnitions& random) {
  const Case& settings = opened.settings;
  CaseFires& fires = opened.fires;
  fires.calendar = SeasonCalendar(random.seasons, random.fires_per_season, settings.seed);
  fires.count = random.seasons > 0 ? fires.calendar.fires_in_first(random.seasons) : random.fires;
  if (fires.count == 0) refuse(settings.ignitions.setting, " brings no fire; use more seasons");
  const std::string what = "the list of " + counted(fires.count, "random fire");
  opened.memory.require(&MemoryPlan::room, min_room_bytes + drawing_bytes_per_fire * fires.count, what,
                        "ignitions.every, which takes no memory");
  FireDraw draw{*opened.landscape,
                opened.scan.data_mask,
                {},
                fires.zones,
                opened.scenarios,
                settings.seed,
                std::min(opened.memory.links(),
                         opened.memory.room() - drawing_bytes_per_fire * fires.count - ResampledLayer::bytes),
                call.stop_condition};
  agree_on_errors(call.world, [&] {
    if (random.density) draw.density = open_density(*random.density, opened.grid());
  });
  std::vector<DrawnFire> drawn = draw_fires(call.world, draw, fires.count);
  if (drawn.empty()) {
    refuse(settings.ignitions.setting, " finds no burnable ground",
           random.density ? " on which ignitions.density is above 0" : "", fires.zones ? " in any zone" : "",
           "; check the layers' values and extents");
  }
  opened.hold(
      (sizeof(DrawnFire) + sizeof(std::int32_t)) * drawn.size() + sizeof(std::int32_t) * random.seasons, what,
      "fewer");
  for (const DrawnFire& fire : drawn)
    opened.scan.data_mask.tiles()[storage_tiling.tile_of(fire.cell)].ignited = true;
  opened.scan.burnable_fires = fires.count;
  fires.digest = Digest().add_bytes(std::as_bytes(std::span(drawn))).value();
  fires.plan = std::make_unique<DrawnFires>(std::move(drawn), fires.calendar, opened.scenarios,
                                            batch_size_of(settings.fire));
}

void keep_only(OpenedCase& opened, std::int64_t id) {
  CaseFires& fires = opened.fires;
  fires.plan = plan_only(*fires.plan, id);
  const Ignition fire = fires.plan ? fires.plan->batch_at(0).front() : Ignition{};
  if (std::ranges::none_of(fire.cells, [&](Cell cell) {
        return opened.landscape->read(Box::of(cell))[cell].ground != Ground::no_data;
      }))
    refuse(opened.settings.ignitions.setting, " has no fire with the id ", id,
           "; take one from the id column of this case's fires.csv");
  fires.count = 1;
  Raster<TileFacts>& tiles = opened.scan.data_mask.tiles();
  for (TileFacts& tile : tiles.values()) tile.ignited = false;
  for (const Cell cell : fire.cells) tiles[storage_tiling.tile_of(cell)].ignited = true;
}

void warn_of_assets(const OpenedCase& opened, Observer& observer) {
  const std::vector<Asset>& assets = opened.fires.assets;
  const auto placed =
      std::ranges::count_if(assets, [](const Asset& asset) { return asset.place.has_value(); });
  const std::string of_all = " of " + counted(std::ssize(assets), "asset");
  if (placed < std::ssize(assets))
    observer.warn(with_thousands(std::ssize(assets) - placed) + of_all +
                  " lie off the map, and have no probability");
  if (placed > opened.scan.burnable_assets) {
    observer.warn(with_thousands(placed - opened.scan.burnable_assets) + of_all +
                  " lie wholly on ground that cannot burn, so no fire hits them; buffer them to count the "
                  "fires that come near");
  }
}

}  // namespace

Estimator CaseFires::estimator(int passes, std::uint64_t total_weight) const {
  const double share = plan->share(passes);
  const auto whole = static_cast<double>(sampling == Sampling::seasons ? calendar.seasons() : count);
  return {sampling, products.layers,
          sampling == Sampling::listed ? static_cast<double>(total_weight) : std::round(share * whole), share,
          is_weighted() ? double{whole_weight} : 1};
}

void read_fires(const Invocation& call, OpenedCase& opened) {
  const Case& settings = opened.settings;
  std::set<Moisture> moistures;
  for (const Scenario& scenario : opened.scenarios.rows()) moistures.insert(scenario.moisture);
  opened.hold(bytes_per_scenario * opened.scenarios.size() + fuel_table_bytes * moistures.size() +
                  (settings.weather.zones ? ResampledLayer::bytes : 0),
              "this table of scenarios", "fewer of them");
  agree_on_errors(call.world, [&] {
    if (settings.weather.zones) opened.fires.zones = open_zones(*settings.weather.zones, opened);
  });
  place_ignitions(call, opened);
  if (settings.output.assets) read_assets(call, opened, *settings.output.assets);
  choose_products(opened);
}

void plan_fires(const Invocation& call, OpenedCase& opened) {
  const Case& settings = opened.settings;
  CaseFires& fires = opened.fires;
  if (const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern)) {
    plan_drawn(call, opened, *random);
  } else {
    plan_listed(call, opened);
  }
  if (settings.ignitions.only) keep_only(opened, *settings.ignitions.only);
  if (settings.weather.ensemble && !settings.ignitions.only &&
      (fires.sampling != Sampling::listed || opened.scan.ignitions != 1)) {
    refuse(settings.ignitions.setting,
           " must be one incident for weather.ensemble; name a file, and set `together: true` if it has "
           "several features");
  }
  if (settings.keeps_arrivals() && !settings.weather.ensemble && fires.count > max_arrival_bands) {
    refuse(settings.output.setting,
           settings.output.arrival_time ? ".arrival_time writes a band a fire"
                                        : ".isochrones are drawn for each fire",
           ", for up to ", max_arrival_bands, ", and this case has ", counted(fires.count, "fire"),
           "; use fewer ignitions, or turn it off");
  }
  if (!fires.asset_cells) return;
  fires.digest = Digest().add(fires.digest).add(fires.asset_cells->fingerprint()).value();
  warn_of_assets(opened, call.console);
}

}  // namespace burnscape
