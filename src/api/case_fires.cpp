#include "api/case_fires.hpp"

#include <ctime>

#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/ignition_file.hpp"
#include "io/landscape/ignition_rasters.hpp"
#include "model/flame_breaks.hpp"
#include "plan/coursed_plan.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "plan/listed_fires.hpp"
#include "run/drawn_fires.hpp"
#include "run/fire_draw.hpp"
#include "run/tile_survey.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_arrival_bands = 256;
constexpr std::int64_t max_listed_fires = 100'000'000'000;
/// Every rank holds the IgnitionList, which takes this much for each cell while it is being built.
constexpr std::size_t bytes_per_feature_cell = 190;
/// This is a row and its entries in the indexes of the table, the plan and the outputs.
constexpr std::size_t bytes_per_scenario = sizeof(Scenario) + 60;

ZoneMap open_zones(const InputFile& file, const Grid& grid, const ScenarioTable& scenarios) {
  auto layer = std::make_shared<ResampledLayer>(file, grid, ResampledLayer::Kind::classes);
  return [layer, scenarios, &grid](Cell cell) {
    const double zone = (*layer->tile_around(cell))[cell];
    if (std::isnan(zone)) return no_zone;
    if (zone == std::floor(zone) && std::fabs(zone) <= 2e9 && scenarios.count_in(static_cast<int>(zone)) > 0)
      return static_cast<int>(zone);
    throw FileError(
        layer->file(),
        " has zone {:.10g} at x {:.10g}, y {:.10g}, and no scenario with any weight is for it; add "
        "one, or make that value nodata",
        zone, grid.centre_of(cell).x, grid.centre_of(cell).y);
  };
}

/// A FireSetup holds the steps of `open_fires`, and what they share.
struct FireSetup {
  Context& context;
  const Case& settings;
  const LandscapeSource& landscape;
  const ScenarioTable& scenarios;
  MemoryPlan& memory;
  std::shared_ptr<const Seasons> seasons;
  CaseFires fires;
  std::int64_t named = 0;  ///< The case names so many ignitions, on the map or off it.
  const Grid& grid = landscape.grid();
  const IgnitionSettings& ignitions = settings.ignitions;
  int batch_size =
      settings.fire.method == FireMethod::automaton ? settings.fire.automaton.batch_size : batch_lanes;

  /// Collective. Only the root gets the features' names.
  IgnitionFeatures read_features(const InputFile& file, bool are_assets, const std::string& otherwise) {
    Communicator& comm = context.comm;
    IgnitionFeatures read;
    const Weather& weather = settings.weather;
    const bool one_start = std::ranges::all_of(
        weather.scenarios, [&](const Scenario& row) { return row.start_s == weather.start_s; });
    const FireClock clock{one_start ? weather.start_s : std::nullopt, weather.longest_duration_s(),
                          weather.clock};
    on_root(comm, [&] {
      read = read_ignition_file(file, grid, context.observer, are_assets,
                                are_assets ? std::nullopt : std::optional(clock));
    });
    const std::int64_t cells = broadcast_one(comm, std::ssize(read.ignited));
    hold_memory(memory, bytes_per_feature_cell * cells,
                "the list of " + counted(cells, "cell") + " in " + file.path, otherwise);
    return {broadcast(comm, read.ignited), broadcast_one(comm, read.features), std::move(read.names),
            broadcast(comm, read.delays_s)};
  }

  void place_ignitions() {
    if (const auto* list = std::get_if<IgnitionFile>(&ignitions.pattern)) {
      IgnitionFeatures read = read_features(list->file, false, "ignitions.every, which takes no memory");
      for (FeatureCell& ignited : read.ignited) ignited.ignition = list->together ? 0 : ignited.ignition;
      if (!read.delays_s.empty() && settings.fire.method == FireMethod::automaton)
        throw FileError(list->file,
                        " gives starts, which act only under fire.method: travel-time or level-set");
      fires.ignitions = std::make_unique<IgnitionList>(std::move(read.ignited), batch_size, read.delays_s);
      named = list->together ? std::min<std::int64_t>(read.features, 1) : read.features;
      return;
    }
    if (const auto* blocks = std::get_if<IgnitionGrid>(&ignitions.pattern)) {
      if (blocks->columns > grid.columns || blocks->rows > grid.rows)
        throw InputError(fmt::format("{} is finer than the landscape; use at most {}x{}", ignitions.setting,
                                     grid.columns, grid.rows));
      fires.ignitions = std::make_unique<IgnitionLattice>(grid.box(), *blocks, batch_size);
    } else if (const auto* every = std::get_if<IgnitionsEvery>(&ignitions.pattern)) {
      fires.ignitions = std::make_unique<IgnitionLattice>(grid.box(), *every, batch_size);
    }
    if (fires.ignitions) named = fires.ignitions->ignition_count();
  }

  void read_assets(const InputFile& file) {
    IgnitionFeatures read = read_features(file, true, "points for the assets");
    if (read.ignited.empty())
      throw FileError(file, " has no asset on the landscape; check its coordinates and its CRS");
    fires.asset_cells = std::make_unique<CellIndex>(read.ignited);
    for (std::string& name : read.names) fires.assets.push_back({std::move(name)});
    for (const Ignition& asset : fires.asset_cells->features()) {
      fires.asset_places.push_back(asset.origin());
      if (context.comm.is_root()) fires.assets[asset.number].place = asset.origin();
    }
    if (settings.output.asset_reach_m > 0) {
      std::ranges::copy(cells_within_reach(file), std::back_inserter(read.ignited));
      fires.asset_cells = std::make_unique<CellIndex>(std::move(read.ignited));
    }
    fires.products.assets = fires.asset_cells.get();
  }

  /// Collective. Returns the cells within reach of those cells of the assets that cannot burn.
  std::vector<FeatureCell> cells_within_reach(const InputFile& file) {
    const double reach = reach_in_cells(settings.output.asset_reach_m, file, grid);
    const CellIndex& assets = *fires.asset_cells;
    const auto find_sites = [&](Box tile) {
      std::vector<FeatureCell> sites = assets.cells_within(tile);
      const Raster<LandCell> land = sites.empty() ? Raster<LandCell>() : landscape.read(tile.grown(1));
      const auto is_site = [&](Cell cell) {
        return land[cell].ground == Ground::mapped && is_non_burnable(land[cell].fuel);
      };
      // A site that its asset's other sites surround reaches nothing that they do not.
      std::erase_if(sites, [&](const FeatureCell& own) {
        return !is_site(own.cell) ||
               std::ranges::count_if(assets.cells_within(Box::of(own.cell).grown(1)),
                                     [&](const FeatureCell& near) {
                                       return near.ignition == own.ignition && is_site(near.cell);
                                     }) == 9;
      });
      return sites;
    };
    DataMask everywhere(grid.box());
    for (TileFacts& tile : everywhere.tiles().values()) tile.any_mapped = true;
    const auto sites =
        survey_tiles(context.comm, everywhere, context.resources.backend.threads(), context.stop, find_sites);
    const int rows = columns_within(reach, 0);
    hold_memory(memory, 3 * sizeof(FeatureCell) * sites.size() * Box::of({}).grown(rows).area(),
                "the ground within reach of " + file.path, "a shorter reach");
    std::vector<FeatureCell> cells;
    for (const auto& site : sites) {
      const auto [asset, centre] = site.value;
      for_each_cell(intersection(Box::of(centre).grown(rows), grid.box()), [&, number = asset,
                                                                            middle = centre](Cell cell) {
        if (std::abs(cell.column - middle.column) <= columns_within(reach, cell.row - middle.row))
          cells.push_back({number, cell});
      });
    }
    return cells;
  }

  void choose_products() {
    if (const auto* random = std::get_if<RandomIgnitions>(&ignitions.pattern);
        random != nullptr && !ignitions.only)
      fires.sampling = settings.has_courses() && random->seasons > 0 ? Sampling::history
                       : random->seasons > 0                         ? Sampling::seasons
                                                                     : Sampling::drawn;
    fires.products.season_scars = fires.sampling == Sampling::history;
    const bool listed = fires.sampling == Sampling::listed && !ignitions.only;
    SumLayers& layers = fires.products.layers;
    if (listed && settings.weather.scenario_file) layers.weight = layers.count++;
    if (listed && settings.output.target_error) layers.squares = layers.count++;
    if (settings.output.assets) layers.sources = layers.count++;
    FlameBreaks& breaks = fires.products.breaks;
    for (const int break_cm : tallied_breaks_cm(settings.output))
      breaks.cm[breaks.count++] = static_cast<std::uint16_t>(break_cm);
    if (breaks.count > 0) layers.flames = std::exchange(layers.count, layers.count + 1 + breaks.count);
    if (!settings.output.intensity_breaks_w_m.empty()) layers.intensity = layers.count++;
  }

  void plan_listed(const LandscapeScan& scan) {
    if (scan.fires == 0) {
      const Vec2 south_east = grid.point_at(grid.columns, grid.rows);
      throw InputError(fmt::format(
          "{} gives {}, and no fire; place one on mapped ground{}, within x {:.10g} to {:.10g} and y {:.10g} "
          "to {:.10g}",
          ignitions.setting, counted(named, "ignition"), fires.zones ? " and in a zone" : "",
          grid.north_west.x, south_east.x, south_east.y, grid.north_west.y));
    }
    if (scan.ignitions < named && std::holds_alternative<IgnitionFile>(ignitions.pattern))
      context.observer.warn(fmt::format("{}: {} of {} lie off the map{} or on nodata, and are left out",
                                        ignitions.setting, with_thousands(named - scan.ignitions),
                                        counted(named, "ignition"), fires.zones ? ", in no zone" : ""));
    if (scan.fires > max_listed_fires)
      throw InputError(fmt::format("{} gives {}, and the limit is {}; use fewer ignitions or scenarios",
                                   ignitions.setting, counted(scan.fires, "fire"),
                                   with_thousands(max_listed_fires)));
    fires.count = scan.fires;
    // Ignitions on nodata are not fires, but they take places in the batches that a checkpoint counts.
    fires.digest = Digest().add(scan.ignition_digest).add(fires.ignitions->fingerprint()).value();
    fires.plan = std::make_unique<ListedFires>(*fires.ignitions, scenarios, fires.zones, scan.data_mask,
                                               settings.seed);
  }

  void plan_seasons(LandscapeScan& scan) {
    // One fire is found by its id, with no need to count the others.
    const std::vector<std::int64_t> counts =
        ignitions.only ? std::vector<std::int64_t>(seasons->parts.size(), 1)
                       : count_season_fires(context.comm, seasons->climate, fires.seasons,
                                            context.resources.backend.threads(), context.stop);
    scan.burnable_fires = fires.count = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    if (fires.count == 0) throw InputError(ignitions.setting + " brings no fire; use more seasons");
    for (const std::vector<ZonePart>& parts : seasons->parts) {
      for (const ZonePart& part : parts) {
        if (part.burnable_density > 0) scan.data_mask.tiles()[part.tile].ignited = true;
      }
    }
    fires.digest = fingerprint_of(*seasons);
    fires.plan = std::make_unique<SeasonFires>(seasons, fires.seasons, counts, settings.fire.containment);
  }

  void plan_drawn(LandscapeScan& scan, const RandomIgnitions& random) {
    fires.calendar = SeasonCalendar(random.seasons, random.fires_per_season, settings.seed);
    fires.count = random.seasons > 0 ? fires.calendar.fires_in_first(random.seasons) : random.fires;
    if (fires.count == 0) throw InputError(ignitions.setting + " brings no fire; use more seasons");
    const std::string what = "the list of " + counted(fires.count, "random fire");
    const std::string otherwise = "more ranks, or ignitions.every, which takes no memory";
    const std::size_t drawing_bytes = fires.drawing_bytes =
        drawing_bytes_for(fires.count, context.comm.size());
    memory.require(&MemoryPlan::room, min_room_bytes + drawing_bytes, what, otherwise);
    const std::size_t cache_bytes =
        std::min(memory.links(), memory.room() - drawing_bytes - ResampledLayer::bytes);
    FireDraw draw{landscape,   scan.data_mask, {},
                  fires.zones, scenarios,      settings.seed,
                  cache_bytes, context.stop,   context.resources.backend.threads()};
    agree_on_errors(context.comm, [&] {
      if (random.density) draw.density = open_density(*random.density, grid);
    });
    const FireSlices drawn = draw_fires(context.comm, draw, fires.count);
    if (drawn.count == 0)
      throw InputError(ignitions.setting + " finds no burnable ground" +
                       (random.density ? " on which ignitions.density is above 0" : "") +
                       (fires.zones ? " in any zone" : "") + "; check the layers' values and extents");
    // Stored runs hold this digest, which is that of `add_bytes` over the whole list.
    Digest digest;
    drawn.for_each(context.comm, [&](const DrawnFire& fire) {
      scan.data_mask.tiles()[storage_tiling.tile_of(fire.cell)].ignited = true;
      digest.add(fire.cell).add(std::int64_t{fire.scenario} << 32 | fire.number);
    });
    fires.digest = digest.add(sizeof(DrawnFire) * drawn.count).value();
    scan.burnable_fires = fires.count;
    const auto reserve = [&](std::size_t bytes) {
      hold_memory(memory, bytes + sizeof(std::int32_t) * random.seasons, what, otherwise);
      memory.require(&MemoryPlan::room, drawing_bytes, what, otherwise);
    };
    fires.plan = std::make_unique<DrawnFires>(context.comm, drawn, grid.box(), fires.calendar, scenarios,
                                              batch_size, reserve);
  }

  void keep_only(std::int64_t id, DataMask& data_mask) {
    const Ignition fire = fires.plan->find_fire(context.comm, id).value_or(Ignition{});
    fires.plan = plan_only(fire);
    const auto is_mapped = [&](Cell cell) {
      return landscape.read(Box::of(cell))[cell].ground != Ground::no_data;
    };
    if (std::ranges::none_of(fire.cells, is_mapped))
      throw InputError(
          fmt::format("{} has no fire with the id {}; take one from the id column of this case's fires.csv",
                      ignitions.setting, id));
    fires.count = 1;
    for (TileFacts& tile : data_mask.tiles().values()) tile.ignited = false;
    for (const Cell cell : fire.cells) data_mask.tiles()[storage_tiling.tile_of(cell)].ignited = true;
  }

  void require_few_enough(const LandscapeScan& scan) const {
    const bool is_ensemble = settings.weather.ensemble.has_value();
    if (is_ensemble && !ignitions.only && (fires.sampling != Sampling::listed || scan.ignitions != 1))
      throw InputError(ignitions.setting +
                       " must be one incident for weather.ensemble; name a file, and set " +
                       "`together: true` if it has several features");
    if (settings.keeps_arrivals() && !is_ensemble && fires.count > max_arrival_bands)
      throw InputError(
          fmt::format("{}.{}, for up to {}, and this case has {}; use fewer ignitions, or turn it off",
                      settings.output.setting,
                      settings.output.arrival_time ? "arrival_time writes a band a fire"
                      : settings.output.observed   ? "observed is compared with each fire"
                                                   : "isochrones are drawn for each fire",
                      max_arrival_bands, counted(fires.count, "fire")));
  }
};

void warn_of_assets(const std::vector<Asset>& assets, std::int64_t burnable, Observer& observer) {
  const auto placed =
      std::ranges::count_if(assets, [](const Asset& asset) { return asset.place.has_value(); });
  const std::string of_all = " of " + counted(std::ssize(assets), "asset");
  if (placed < std::ssize(assets))
    observer.warn(with_thousands(std::ssize(assets) - placed) + of_all +
                  " lie off the map, and have no probability");
  if (placed > burnable)
    observer.warn(with_thousands(placed - burnable) + of_all +
                  " lie wholly on ground that cannot burn, so no fire hits them; give them a `reach`, or a "
                  "longer one, to count the "
                  "fires that come near");
}

}  // namespace

Estimator CaseFires::estimator(int passes, std::uint64_t total_weight) const {
  const double share = plan->share(passes);
  const auto whole = static_cast<double>(seasons > 0 ? seasons : count);
  return {sampling, products.layers,
          sampling == Sampling::listed ? static_cast<double>(total_weight) : std::round(share * whole), share,
          is_weighted() ? double{whole_weight} : 1};
}

CaseFires open_fires(Context& context, const Case& settings, const LandscapeSource& landscape,
                     const ScenarioTable& scenarios, std::shared_ptr<const Seasons> seasons,
                     MemoryPlan& memory, const std::function<LandscapeScan&(const ScanTargets&)>& scan,
                     bool plans_fires) {
  hold_memory(memory,
              bytes_per_scenario * scenarios.size() + (settings.weather.zones ? ResampledLayer::bytes : 0),
              "this table of scenarios", "fewer of them");
  FireSetup setup{context, settings, landscape, scenarios, memory, std::move(seasons)};
  CaseFires& fires = setup.fires;
  agree_on_errors(context.comm, [&] {
    if (settings.weather.zones && !setup.seasons)
      fires.zones = open_zones(*settings.weather.zones, landscape.grid(), scenarios);
  });
  if (plans_fires) setup.place_ignitions();
  if (settings.output.assets) setup.read_assets(*settings.output.assets);
  setup.choose_products();

  LandscapeScan& found = scan({fires.ignitions.get(), fires.zones, &scenarios, fires.asset_cells.get()});
  if (!plans_fires) return std::move(fires);
  const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern);
  const std::clock_t start = std::clock();
  if (random == nullptr) {
    setup.plan_listed(found);
  } else {
    fires.seasons = random->seasons;
    setup.seasons ? setup.plan_seasons(found) : setup.plan_drawn(found, *random);
  }
  found.core_seconds +=
      static_cast<double>(sum_over_ranks(context.comm, std::clock() - start)) / CLOCKS_PER_SEC;
  if (settings.history.days)
    fires.plan = std::make_unique<CoursedPlan>(
        std::move(fires.plan), DayDraws(*settings.history.days, settings.seed), scenarios, fires.calendar);
  if (settings.ignitions.only) setup.keep_only(*settings.ignitions.only, found.data_mask);
  setup.require_few_enough(found);
  if (fires.asset_cells)
    fires.digest = Digest().add(fires.digest).add(fires.asset_cells->fingerprint()).value();
  warn_of_assets(fires.assets, found.burnable_assets, context.observer);
  return std::move(fires);
}

}  // namespace burnscape
